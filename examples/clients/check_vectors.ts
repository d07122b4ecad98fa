// Check one rule of a client against the library's vectors: following events gives the next board.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import type { KnownEvent, State, Vectors } from "./ludo.d.ts";

function follow(state: State, events: KnownEvent[]): State["tokens"] {
  const tokens = structuredClone(state.tokens);
  for (const event of events) {
    if (event.kind === "moved") tokens[event.player][event.token] = event.path.at(-1)!;
    if (event.kind === "placed") tokens[event.player][event.token] = event.target;
    if (event.kind === "captured" || event.kind === "withdrawn") tokens[event.player][event.token] = -1;
  }
  return tokens;
}

const vectors: Vectors = JSON.parse(readFileSync(process.argv[2], "utf8"));
for (const { state, moves } of vectors.cases) {
  for (const next of moves) deepStrictEqual(follow(state, next.events), next.state.tokens);
}
console.log(`${vectors.cases.length} cases pass`);
