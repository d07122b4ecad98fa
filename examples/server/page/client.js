// Who this tab is, and how it asks the server.

const $ = (selector) => document.querySelector(selector);
const [game, ...linked] = location.hash.slice(1).split("/");
const path = `/games/${encodeURIComponent(game)}`;
const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const random = () => hex(crypto.getRandomValues(new Uint8Array(16)));

// A seat is a token, the player's seed, and the commitment that they saw before they gave it.
const seat = {};
const remembered = () => JSON.parse(localStorage[`seats ${game}`] ?? "[]");
const remember = (seats) => (localStorage[`seats ${game}`] = JSON.stringify([...new Set(seats)]));

// Several people may share a browser, so each tab has a seat of its own and holds a lock on it.
function takeSeat(text) {
  [seat.token, seat.seed = sessionStorage[`${game} seed`], seat.commitment] = text.split("/");
  sessionStorage[game] = text;
  navigator.locks?.request(seat.token, { mode: "shared" }, () => new Promise(() => {}));
  remember([text, ...remembered()]);
}

// Take the seat of a private link, or this tab's own, or one whose tab was closed.
async function findSeat() {
  const held = ((await navigator.locks?.query())?.held ?? []).map((lock) => lock.name);
  const left = remembered().find((text) => !held.includes(text.split("/")[0]));
  const found = linked.join("/") || sessionStorage[game] || left;
  if (found) takeSeat(found);
  history.replaceState(null, "", `#${game}`); // The address is for sharing, so it has no token.
}

class Outage extends Error {}

async function ask(url, body) {
  let response, answer;
  try {
    response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${seat.token ?? ""}` },
      body: JSON.stringify(body),
      cache: "no-store",
      signal: AbortSignal.timeout(15_000),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    $("#outage").hidden = false;
    throw new Outage("The server did not answer. Please try again.");
  }
  $("#outage").hidden = true;
  if (!response.ok) throw Object.assign(new Error(), answer);
  return answer;
}

// Wraps a handler: one runs at a time, and a refusal is shown to the player.
let isBusy = false;
const acting = (handler) => async (event) => {
  event?.preventDefault();
  if (isBusy) return;
  document.body.ariaBusy = isBusy = true;
  $("#error").textContent = "";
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
