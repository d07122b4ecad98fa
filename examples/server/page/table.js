// The lobby and the table. Every sentence about the game comes from the server.

const POLL = 400;
const NOTES = { timeout: "out of time", deserted: "only bots were left" };
let view = null, version = 0, deadline = null, firstCommitment = null;
const rolls = [];

async function openLobby() {
  const games = await patiently(() => ask("/rules")), { rules, players, seconds } = $("#create");
  const wish = new URLSearchParams(location.search);
  rules.append(...games.map(({ title, name }) => new Option(title, name, false, name === wish.get("rules"))));
  rules.onchange = () => {
    const { seats, sentences } = games[rules.selectedIndex];
    const wanted = Math.min(seats, players.value || wish.get("players") || 2);
    players.replaceChildren();
    for (let n = 2; n <= seats; n++) players.add(new Option(n, n, false, n === wanted));
    $("#preview").replaceChildren(...sentences.map((text) => element("li", text)));
  };
  rules.onchange();
  $("#create").hidden = false;
  $("#table").hidden = true;
  $("#preview").before($("#alerts"));
  $("#create").onsubmit = acting(async () => {
    const table = { rules: rules.value, players: +players.value, seconds: +seconds.value || null };
    location.href = `/#${(await ask("/games", table)).id}`;
  });
}

function playerLine(color, text) {
  const line = element("li", text, { className: "player" });
  line.style.setProperty("--hue", view.hues[color] ?? "gray");
  return line;
}

function seatLine({ colors, name, place, score }) {
  const who = name ?? `${colors.join(" and ")} ${colors[1] ? "are" : "is"} free`;
  const line = playerLine(colors[0], view.snapshot && score !== null ? `${who}: ${score}` : who);
  return Object.assign(line, { value: place });
}

function draw() {
  const { you, yours, names, seats, rules, seconds, snapshot } = view;
  const isOver = Boolean(snapshot?.is_over), isYourTurn = !isOver && yours.includes(snapshot?.state.turn);
  document.title = isYourTurn ? "● Ludo: your turn" : "Ludo";
  $("#game").textContent = `· ${rules.title}`;
  $("#rules summary").textContent = `Rules: ${rules.title}`;
  $("#rules ul").replaceChildren(...rules.sentences.map((text) => element("li", text)));
  $("#timer").textContent = `A turn has ${inWords(seconds)}. After that, the server plays it for you.`;
  $("#timer").hidden = Boolean(!seconds || snapshot);
  $("#you").textContent = you ? `You are ${names[you]} (${yours.join(" and ")})` : "You are watching";
  $("#status").textContent = view.status;
  $("#seats").replaceChildren(...seats.map(seatLine));
  $("#commitment").textContent = view.commitment;
  $("#seed").textContent = (you && seat.seed) || "none";
  $("#private").href = privateLink(seat.text ?? "");
  $("#again").href = `/?rules=${rules.name}&players=${seats.length}`;
  $("#roll").disabled = !view.may_roll;
  $("#private").parentNode.hidden = !you;
  const elsewhere = remembered().find((text) => text !== seat.text);
  $("#return a").href = privateLink(elsewhere ?? "");
  $("#return").hidden = Boolean(you || !elsewhere || isOver);
  $("#forgetful").hidden = Boolean(hasStorage || !you || isOver);
  $("#join").hidden = Boolean(you || snapshot);
  $("#waiting").hidden = Boolean(!you || snapshot);
  $("#controls").hidden = $("#keys").hidden = !view.may_resign;
  $("#ending").hidden = $("#proof").hidden = !isOver;
  if ($("#table").hidden) {
    $("#table").hidden = false;
    $("#ending").before($("#alerts"));
    $("#join").player.focus();
  }
  const stage = isOver ? "over" : snapshot ? "playing" : "waiting";
  if ($("#table").className !== stage) $("#rules").open = !snapshot;
  $("#table").className = stage;
  drawBoard(view.board);
  if (isYourTurn) focusBoard();

  for (const { player, text, note } of view.lines) {
    const line = playerLine(player, text);
    if (NOTES[note]) line.append(element("small", ` (${NOTES[note]})`));
    $("#log").prepend(line);
  }
  if (view.lines.length) $("#log").scrollTop = 0;
}

function inWords(seconds) {
  const [count, unit] = seconds % 60 ? [seconds, "second"] : [seconds / 60, "minute"];
  return count.toLocaleString("en", { style: "unit", unit, unitDisplay: "long" });
}

function drawClock() {
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  $("#clock").textContent = deadline ? `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")}` : "";
}

// One refresh follows another, so that no entry is shown twice and no old answer is shown last.
let refreshing = Promise.resolve();
const refresh = (query) => (refreshing = refreshing.catch(() => {}).then(() => fetchView(query?.() ?? "")));

async function fetchView(query) {
  const next = await ask(`${path}?since=${version}&${query}`);
  if (!next) return;
  if (next.stamp !== view?.stamp) $("#error").textContent = "";
  view = next;
  document.body.dataset.version = version = view.snapshot?.version ?? 0;
  deadline = view.seconds_left === null ? null : Date.now() + 1000 * view.seconds_left;
  firstCommitment ??= view.commitment;
  rolls.push(...rollsIn(view.entries));
  draw();
  drawClock();
}

async function checkDice() {
  if (!crypto.subtle) return ($("#verdict").textContent = "The dice can be checked only over HTTPS.");
  const [record, { secret }] = await Promise.all([ask(`${path}/record`), ask(`${path}/secret`)]);
  const mine = view.you ? { color: view.you, seed: seat.seed } : {};
  const commitment = seat.commitment ?? firstCommitment;
  const seen = { ...mine, commitment, rolls };
  const fault = await faultInDice(record, secret, seen).catch(() => "the record cannot be read");
  const sources = mine.seed ? "the committed secret and your seed" : "the committed secret";
  $("#verdict").dataset.fair = fault ? "no" : "yes";
  const answer = fault ? `No: ${fault}.` : `Yes: every roll follows from ${sources}.`;
  $("#verdict").textContent = `Were the dice fair? ${answer}`;
}

async function watch() {
  for (let isSeated = false; !$("#verdict").textContent; await sleep(POLL)) {
    try {
      await patiently(async () => {
        if (!isSeated) await findSeat();
        isSeated = true;
        await refresh(() => `seen=${view?.stamp}`);
        if (view.snapshot?.is_over) await checkDice();
      });
    } catch (error) {
      $("#error").textContent = error.message;
      if (error.reason !== "no_such_game") continue;
      $("#error").textContent = "There is no such table. The link may be damaged: ask for it again.";
      return openLobby();
    }
  }
}

async function send(route, body) {
  const before = view.stamp;
  const error = await ask(`${path}/${route}`, body).then(() => null, (error) => error);
  await refresh();
  // If the table has moved on, the player can see what came of a late or unanswered request.
  const isMoot = view.stamp !== before && (error instanceof Outage || error?.reason === "stale_version");
  if (error && !isMoot) throw error;
}

const roll = () => send("requests", { kind: "roll", version });

async function press(button) {
  if (!button || !view.may_resign) return;
  const { action, picks, color, token } = button.dataset, shown = version;
  if (action === "roll") return roll();
  const query = (answers) => answers.map((answer) => `pick=${answer}`).join("&");
  if (picks) {
    await refresh(() => (version === shown ? query(JSON.parse(picks)) : ""));
    if (view.request) await send("requests", view.request);
  } else if (view.yours.includes(color) && view.yours.includes(view.snapshot.state.turn)) {
    const { why_not } = await ask(`${path}/tokens/${token}?color=${color}&${query(view.picks)}`);
    $("#error").textContent = view.may_roll ? "Roll first." : why_not;
  }
}

$("#join").player.value = (!remembered().length && ofBrowser.name) || "";
$("#join").onsubmit = acting(async () => {
  // The token is kept before it is sent, so the seat is this tab's even if the answer is lost.
  const text = [seat.token ?? random(), seat.seed ?? random(), firstCommitment].join("/");
  takeSeat(text);
  const name = (ofBrowser.name = $("#join").player.value);
  await send("seats", { name, seed: seat.seed, token: seat.token }).catch((error) => {
    if (!(error instanceof Outage)) remember(remembered().filter((other) => other !== text));
    throw error;
  });
});
$("#invite").onclick = acting(async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    $("#invite").textContent = "Copied";
  } catch {
    prompt("Copy this invitation:", location.href); // A clipboard needs HTTPS, and permission.
  }
});
$("#bots").onclick = acting(() => send("bots", {}));
$("#roll").onclick = acting(roll);
$("#resign").onclick = acting(() => confirm("Resign?") && send("requests", { kind: "resign" }));
$("#board").onclick = acting((event) => press(clicked(event, view.yours)));
$("#board").onkeydown = (event) => {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (step) return event.preventDefault(), focusNeighbour(step);
  const button = { Enter: event.target, " ": event.target, Escape: $("#board .back") }[event.key];
  if (button && !event.repeat) acting(() => press(button))(event);
};
$("#record").href = `${path}/record`;
$("#secret").href = `${path}/secret`;

onhashchange = () => {
  history.replaceState({ [game]: seat.text }, "");
  location.reload();
};
setInterval(drawClock, 250);
game ? watch() : openLobby();
