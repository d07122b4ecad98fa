// Run the library itself inside JavaScript. Give the paths of its wheel and of attrs's.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
for (const wheel of process.argv.slice(2)) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "wheel");
}
const legalMoves = pyodide.runPython(`
import json
from ludo_rules import formats, legal_moves, variants

def moves(game, position, roll):
    state = formats.parse_position(position, variants.ALL[game])
    return json.dumps([formats.to_dict(move) for move in legal_moves(state, json.loads(roll))])

moves
`);
const moves = JSON.parse(legalMoves("ghanaian", "red:10,y,y,y green:46,y,y,y turn:red", "3"));
console.log(moves.map((move) => move.target)); // [ 13, 7 ]
