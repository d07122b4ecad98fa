// A bot in JavaScript: ludo-rules tournament "run:node examples/my_bot.js" random
const lines = require("node:readline").createInterface({ input: process.stdin });
const say = (answer) => console.log(JSON.stringify(answer));
say({ protocol: 1 });
lines.on("line", (line) => {
  const { id, moves } = JSON.parse(line);
  // Enter a token, or else run with the leader.
  const worth = moves.map((move) => (move.source === -1 ? Infinity : move.source));
  say({ id, move: worth.indexOf(Math.max(...worth)) });
});
