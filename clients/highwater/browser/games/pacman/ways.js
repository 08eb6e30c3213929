// Steps and shortest ways through a board.

import { STEPS } from "../../kit/steering.js";
import { FRESH, WALL } from "./maze.js";

/** The cell one step on, unless that is blocked. @param {Maze} maze @param {Pos} from @param {Direction} direction @returns {Pos | undefined} */
export function stepFrom({ board, wrap }, [row, col], direction) {
	const [rows, cols] = [board.length, board[0].length];
	const [y, x] = [row + STEPS[direction][0], col + STEPS[direction][1]];
	/** @type {Pos} */
	const next = wrap ? [(y + rows) % rows, (x + cols) % cols] : [y, x];
	return (board[next[0]]?.[next[1]] ?? WALL) === WALL ? undefined : next;
}

/** @typedef {{pos: Pos, direction?: Direction, before?: Step, length: number, fresh: number}} Step */

/**
 * Of the shortest ways, the one over most new cells. It includes both ends, and is empty if there is none.
 * @param {Maze} maze @param {Pos} from @param {Pos} to
 */
export function shortestWay(maze, from, to) {
	/** @type {Map<string, Step>} */
	const best = new Map([[`${from}`, { pos: from, length: 0, fresh: 0 }]]);
	for (const [key, before] of best) {
		if (key === `${to}`) break;
		for (const direction of /** @type {Direction[]} */ (Object.keys(STEPS))) {
			const pos = stepFrom(maze, before.pos, direction);
			if (!pos) continue;
			const [length, fresh] = [before.length + 1, before.fresh + +(maze.board[pos[0]][pos[1]] === FRESH)];
			const known = best.get(`${pos}`);
			if (!known || (known.length === length && known.fresh < fresh))
				best.set(`${pos}`, { pos, direction, before, length, fresh });
		}
	}
	const steps = [];
	for (let step = best.get(`${to}`); step; step = step.before) steps.push(step);
	return steps.reverse();
}
