// Who this tab is, and how it asks the server.

const FINGER = 22; // Pixels. A tap this far from the middle of a button still hits it.
const DOUBLE_TAP = 500; // Milliseconds.

const $ = (selector) => document.querySelector(selector);
const [, game, linked] = location.hash.match(/^#?([\w-]*)[^/]*(?:\/(.*))?/);
const path = `/games/${game}`;
const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const random = () => hex(crypto.getRandomValues(new Uint8Array(16)));
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// A browser may refuse storage. A seat then lasts as long as its tab, in the tab's history.
let hasStorage = true;
function storage(name) {
  try {
    window[name].probe = "";
    return window[name];
  } catch {
    hasStorage = false;
    return {};
  }
}
const ofBrowser = storage("localStorage"), ofTab = storage("sessionStorage");
const remembered = () => JSON.parse(ofBrowser[`seats ${game}`] ?? "[]");
const remember = (seats) => (ofBrowser[`seats ${game}`] = JSON.stringify([...new Set(seats)]));

// A seat is a token, the player's seed, and the commitment that they saw before they gave it.
const seat = {};
const tokenOf = (text) => text.split("/")[0];
const lockOf = (text) => `seat ${tokenOf(text)}`; // A lock's name may not begin with "-".

// Several people may share a browser, so each tab has a seat of its own and holds a lock on it.
function takeSeat(text) {
  [seat.token, seat.seed, seat.commitment] = text.split("/");
  seat.text = ofTab[game] = text;
  history.replaceState({ [game]: text }, "");
  navigator.locks?.request(lockOf(text), { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  remember([text, ...remembered()]);
}

// Without locks, a closed tab cannot be told from an open one, so no seat counts as left.
async function seatLeft() {
  const locks = await navigator.locks?.query().catch(() => null);
  return locks && remembered().find((text) => !locks.held.some(({ name }) => name === lockOf(text)));
}

// A link with a wrong seed or commitment would make fair dice look false, so it has a checksum.
const checksum = (text) => `${[...text].reduce((sum, c) => (sum * 131 + c.charCodeAt()) % 999983, 0)}`;
const privateLink = (text) => `#${game}/${text}/${checksum(text)}`;

async function seatOfLink() {
  const [, text, sum] = linked.match(/^([\w-]+\/[^/]*\/[0-9a-f]{64})(?:\/(\d+))?$/) ?? [];
  const isWhole = text && (sum === undefined || sum === checksum(text));
  return isWhole && (await ask(path, undefined, tokenOf(text))).you ? text : null;
}

// Take the seat of a private link, or this tab's own, or one whose tab was closed.
async function findSeat() {
  const given = linked && (await seatOfLink());
  const found = given || ofTab[game] || history.state?.[game] || (await seatLeft());
  $("#damaged").hidden = Boolean(!linked || given);
  history.replaceState(null, "", `#${game}`); // The address is for sharing, so it has no token.
  if (found) takeSeat(found);
}

class Outage extends Error {}

async function ask(url, body, token = seat.token) {
  let response, answer;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token ?? ""}` },
      body: JSON.stringify(body),
      cache: "no-store",
      signal: AbortSignal.timeout(15_000),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Outage("The server did not answer. Please try again.");
  }
  if (!response.ok) throw Object.assign(new Error(), answer);
  return answer;
}

// Ask until the server answers, and say so meanwhile.
async function patiently(asking) {
  for (; ; await sleep(500)) {
    let isOut = false;
    try {
      return await asking();
    } catch (error) {
      if (!(isOut = error instanceof Outage)) throw error;
    } finally {
      $("#outage").hidden = !isOut;
    }
  }
}

// The second half of a double tap would press whatever the first half has put under the finger.
let lastTap = null;
addEventListener("click", (tap) => {
  if (!tap.detail || !tap.target.closest("button, a, #board")) return; // A key, or harmless.
  const isNear = lastTap && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < FINGER;
  if (!isNear || tap.timeStamp - lastTap.timeStamp > DOUBLE_TAP) return (lastTap = tap);
  tap.preventDefault();
  tap.stopPropagation();
}, { capture: true });

// Wraps a handler: one runs at a time, and a refusal is shown to the player.
let isBusy = false;
const acting = (handler) => async (event) => {
  event?.preventDefault();
  if (isBusy) return;
  document.body.ariaBusy = isBusy = true;
  $("#error").textContent = "";
  $("#damaged").hidden = true;
  try {
    await handler(event);
  } catch (error) {
    $("#error").textContent = error.message;
  }
  document.body.ariaBusy = isBusy = false;
};

// Whatever a player wrote is only ever set as text.
function element(tag, textContent, more) {
  return Object.assign(document.createElement(tag), { textContent, ...more });
}
