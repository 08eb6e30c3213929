// The strip above the board, which can be read from the back of a room.

import { h, keyed } from "../../../kit.js";
import { TEAMS } from "./facts.js";

/** @param {CaptureRoom} room */
export function scoreboard(room) {
	const element = h("div.capture-scores");
	const refill = keyed(element);

	function show() {
		const { game, seats, result } = room.state;
		const { rounds } = room.options;
		const [blue, red] = TEAMS.map((team, n) => ({
			team,
			names: seats.flatMap((seat, at) => (seat && at % 2 === n ? [seat.name] : [])).join(" & "),
			score: game.scores[n],
			food: game.food[1 - n].length,
			won: result?.outcomes[n] === "win",
		}));
		const side = (/** @type {typeof blue} */ { team, names, score, food, won }) =>
			h(
				"div",
				{ class: `side-of ${team.toLowerCase()}` },
				h("b", {}, score),
				h("bdi", {}, names || team),
				h("strong", {}, team),
				won ? h("small.won", {}, `${team} wins`) : h("small", {}, `${food} left to eat`),
			);
		refill([blue, red, game.round], () => [
			side(blue),
			h(
				"label",
				{},
				h("small", {}, `Round ${game.round} of ${rounds}`),
				h("progress", { value: game.round, max: rounds }),
			),
			side(red),
		]);
	}
	return { element, show };
}
