// Where an unseen character can be. One guess is up to five cells out and jumps about with every
// move, but only a few cells fit all the guesses so far, and those move steadily.

import { apart, exactPlace, KILL_POINTS, NOISE, SIGHT } from "./facts.js";

export class Tracker {
	/** By character. Its true cell is always among them. @type {Pos[][]} */
	cells = [];
	/** @type {CaptureGame | undefined} */
	#before;
	#room;
	#open;

	/** @param {CaptureRoom} room */
	constructor(room) {
		this.#room = room;
		this.#open = room.state.game.walls.flatMap((line, row) =>
			[...line].flatMap((symbol, col) => (symbol === "#" ? [] : [/** @type {Pos} */ ([row, col])])),
		);
	}

	/** @param {boolean} jump */
	update(jump) {
		const { game } = this.#room.state;
		const before = jump ? undefined : this.#before;
		this.cells = game.characters.map((_, n) => {
			const exact = exactPlace(this.#room, n);
			return exact ? [[...exact]] : this.#possible(n, game, before);
		});
		this.#before = structuredClone({ ...game, walls: [] });
	}

	/** The possible cell that is nearest to all the others. @param {number} n */
	likeliest(n) {
		const cells = this.cells[n];
		const spreads = cells.map((cell) => cells.reduce((sum, other) => sum + apart(cell, other) ** 2, 0));
		return cells[spreads.indexOf(Math.min(...spreads))];
	}

	/** @param {number} n @param {CaptureGame} game @param {CaptureGame} [before] @returns {Pos[]} */
	#possible(n, game, before) {
		const now = game.characters[n];
		if (now.was_killed) return [[...now.respawn]];
		const { viewer } = this.#room;
		const eye =
			typeof viewer === "number" && viewer % 2 === game.mover % 2 && exactPlace(this.#room, game.mover);
		const near = this.#open.filter((cell) => apart(cell, now.guess) <= NOISE && !hasFoodFor(n, game, cell));
		const unseen = narrowed(near, (cell) => !eye || apart(cell, eye) > SIGHT);
		if (!before || now.deaths !== before.characters[n].deaths) return unseen;
		const steps = movesOf(n, game) - movesOf(n, before);
		const reachable = narrowed(unseen, (cell) => this.cells[n].some((last) => apart(cell, last) <= steps));
		if (steps !== 1 || eatenBy(now) === eatenBy(before.characters[n])) return reachable;
		return narrowed(reachable, (cell) => hasFoodFor(n, before, cell));
	}
}

/** @param {number} n @param {CaptureGame} game */
const movesOf = (n, { round, mover }) => round - 1 + +(mover > n);

/** @param {number} n @param {CaptureGame} game @param {Pos} cell */
const hasFoodFor = (n, { food }, cell) => food[1 - (n % 2)].some((each) => !apart(each, cell));

/** @param {CaptureCharacter} character */
const eatenBy = ({ points, kills }) => points - KILL_POINTS * kills;

/** Those that pass the test, or all if none does. @param {Pos[]} cells @param {(cell: Pos) => boolean} test */
function narrowed(cells, test) {
	const kept = cells.filter(test);
	return kept.length ? kept : cells;
}
