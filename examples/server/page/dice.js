// Checks a finished game's dice in the browser, by the algorithm in the manual.

const SEED_ORDER = ["red", "green", "yellow", "blue", "orange", "purple"];
const utf8 = (text) => new TextEncoder().encode(text);

async function die(key, seeds, number) {
  const givers = SEED_ORDER.filter((color) => color in seeds);
  const head = ["ludo-dice-1", ...givers.flatMap((color) => [color, seeds[color]]), `${number}`];
  for (let block = 0; ; block++) {
    const message = [...head, `${block}`].map((text) => `${utf8(text).length}:${text},`).join("");
    const digest = new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8(message)));
    const byte = digest.find((byte) => byte < 252);
    if (byte !== undefined) return (byte % 6) + 1;
  }
}

// Return what is wrong, or null. `seen` is what this page was shown or gave during the game.
async function faultInDice(record, secret, seen) {
  const bytes = Uint8Array.from(secret.match(/../g), (pair) => parseInt(pair, 16));
  const hash = hex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
  if (record.commitment !== seen.commitment) return "the commitment is not the one you were shown";
  if (hash !== seen.commitment) return "the secret does not match the commitment";
  if (seen.seed && record.seeds[seen.color] !== seen.seed) return "your seed is not in the record";
  if (JSON.stringify(rollsIn(record.entries)) !== JSON.stringify(seen.rolls)) {
    return "the record's rolls are not those you were shown";
  }

  const key = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const count = record.initial_state.rules.dice ?? 1;
  for (const [index, { roll }] of seen.rolls.entries()) {
    const due = [];
    while (due.length < count) due.push(await die(key, record.seeds, index * count + due.length + 1));
    due.sort((a, b) => b - a);
    if (`${due}` !== `${roll}`) return `roll ${index + 1} should be ${due.join(" and ")}`;
  }
  return null;
}

function rollsIn(entries) {
  const actions = entries.map(({ action }) => action).filter(({ kind }) => kind === "roll");
  return actions.map(({ player, roll }) => ({ player, roll }));
}
