// A bot for any game. It picks a legal action at random: make `move` choose better.
// Standard output is for answers alone, so log with console.error.
import { createInterface } from "node:readline";

let seed = 0;

/** A whole number below `limit`. The same seed gives the same game. */
function below(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}

/** `turn` has `legal`, `time_left` and `state`, whose `game` is the game's view. */
function move(turn) {
  const action = turn.legal[below(turn.legal.length)] ?? null;
  return { action, note: `${turn.legal.length} to choose from` };
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "start") seed = message.seed;
  if (message.type === "turn") console.log(JSON.stringify(move(message)));
}
