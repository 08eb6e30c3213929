// Tapping or clicking a cell to walk there. A route is only the page's plan: it is sent one move at a time.

import { button } from "../../kit/dom.js";
import { SWIPE_PX } from "../../kit/steering.js";
import { WALL } from "./maze.js";
import { shortestWay } from "./ways.js";

/** Between two moves, so that a walk can be followed and stopped however fast the answers come. */
const STEP_MS = 110;
const POLL_MS = 20;
/** A second tap this soon is half of a double tap, and does not take the first back. */
const DOUBLE_TAP_MS = 400;
/** A finger covers several cells, so one that lands on a wall means an open cell this near. */
const NEAR_CELLS = 1.5;

/**
 * @typedef {object} Figure One that is played here.
 * @property {number} id
 * @property {Pos} pos where its next move starts
 * @property {boolean} isNext whether it is the one to move
 * @property {Direction | null} [heading] the way it goes without being told
 * @property {(direction: Direction) => void} send
 * @property {number} seat
 */

export class Routes {
	/** By figure. @type {Map<number, {to: Pos, moves: number}>} */
	#goals = new Map();
	#sentAt = 0;
	#tappedAt = -Infinity;
	#timer = 0;
	#room;
	#game;
	stopButton = Object.assign(
		button("Stop", () => this.cancel(), ".stop"),
		{ hidden: true },
	);

	/**
	 * @param {PublicRoom} room @param {HTMLElement} canvas
	 * @param {object} game
	 * @param {number} game.margin round the board, in cells
	 * @param {() => Maze} game.maze
	 * @param {() => Figure[]} game.figures a tap is for the first
	 * @param {(cell: Pos, figure: number) => boolean} game.isRisky a walk stops short of such a cell
	 * @param {() => void} game.changed
	 */
	constructor(room, canvas, game) {
		this.#room = room;
		this.#game = game;
		if (!room.localSeats.length) return;
		/** @type {PointerEvent | undefined} */
		let down;
		const isTap = (/** @type {PointerEvent} */ { clientX, clientY }) =>
			down && Math.hypot(clientX - down.clientX, clientY - down.clientY) < SWIPE_PX;
		canvas.addEventListener("pointerdown", (event) => {
			down = event.button ? undefined : event;
		});
		canvas.addEventListener("pointermove", (event) => {
			if (!isTap(event)) down = undefined;
		});
		canvas.addEventListener("pointerup", (event) => down && isTap(event) && this.#tap(canvas, down));
		room.onUpdate(() => this.#walk());
		room.signal.addEventListener("abort", () => this.cancel());
	}

	/** Ends the walks of one seat, or of all. @param {number} [seat] */
	cancel(seat) {
		if (seat === undefined) this.#goals.clear();
		else for (const figure of this.#game.figures()) if (figure.seat === seat) this.#goals.delete(figure.id);
		this.#walk();
	}

	/** Ends the walk of the figure that a tap would be for. */
	cancelNext() {
		this.#goals.delete(this.#game.figures()[0]?.id);
		this.#walk();
	}

	/** The cells that each walk has yet to take. */
	get ways() {
		return (this.#goals.size ? this.#game.figures() : []).flatMap(({ id, pos }) => {
			const goal = this.#goals.get(id);
			return goal ? [shortestWay(this.#game.maze(), pos, goal.to).map(({ pos }) => pos)] : [];
		});
	}

	/** @param {HTMLElement} canvas @param {PointerEvent} event */
	#tap(canvas, { clientX, clientY, timeStamp }) {
		const { status, paused } = this.#room.state;
		const [figure] = this.#game.figures();
		if (status !== "playing" || paused || !figure) return;
		const [{ board }, { margin }, box] = [this.#game.maze(), this.#game, canvas.getBoundingClientRect()];
		const unit = box.width / (board[0].length + 2 * margin);
		const [y, x] = [clientY - box.top, clientX - box.left].map((px) => px / unit - margin - 0.5);
		const to = nearestOpen(board, y, x);
		const isAgain = `${to}` === `${this.#goals.get(figure.id)?.to}`;
		if (isAgain && timeStamp - this.#tappedAt < DOUBLE_TAP_MS) return;
		this.#tappedAt = timeStamp;
		if (!to || isAgain) this.#goals.delete(figure.id);
		else this.#goals.set(figure.id, { to, moves: 0 });
		this.#walk();
	}

	#walk() {
		const { status, paused } = this.#room.state;
		if (status !== "playing" || paused) this.#goals.clear();
		for (const figure of this.#goals.size ? this.#game.figures() : []) this.#step(figure);
		clearTimeout(this.#timer);
		if (this.#goals.size) this.#timer = setTimeout(() => this.#walk(), POLL_MS);
		if (this.stopButton.hidden && !this.#goals.size) return;
		this.stopButton.hidden = !this.#goals.size;
		this.#game.changed();
	}

	/** @param {Figure} figure */
	#step({ id, pos, seat, isNext, heading, send }) {
		const goal = this.#goals.get(id);
		if (!goal || !isNext || this.#room.busy(seat)) return;
		const isPaced = this.#room.timing === "turns" && goal.moves > 0;
		if (isPaced && performance.now() - this.#sentAt < STEP_MS) return;
		const [, next] = shortestWay(this.#game.maze(), pos, goal.to);
		// The first move is made whatever the risk, since the player has just seen the board.
		if (!next?.direction || (goal.moves > 0 && this.#game.isRisky(next.pos, id))) this.#goals.delete(id);
		else if (next.direction !== heading) {
			goal.moves++;
			this.#sentAt = performance.now();
			send(next.direction);
		}
	}
}

/** @param {number[][]} board @param {number} y @param {number} x */
function nearestOpen(board, y, x) {
	const away = (/** @type {Pos} */ [row, col]) => Math.hypot(row - y, col - x);
	const around = [-1, 0, 1].flatMap((dy) =>
		[-1, 0, 1].map((dx) => /** @type {Pos} */ ([Math.round(y) + dy, Math.round(x) + dx])),
	);
	return around
		.filter((cell) => (board[cell[0]]?.[cell[1]] ?? WALL) !== WALL && away(cell) <= NEAR_CELLS)
		.sort((a, b) => away(a) - away(b))[0];
}

/** A line to a ring, broken where it goes through a tunnel. @param {Context} ctx @param {Pos[]} cells @param {string} ink */
export function drawRoute(ctx, cells, ink) {
	const last = cells.at(-1);
	if (!last) return;
	ctx.save();
	Object.assign(ctx, { strokeStyle: ink, lineWidth: 0.18, lineCap: "round", lineJoin: "round" });
	ctx.beginPath();
	cells.forEach(([y, x], n) => {
		const [row, col] = cells[n - 1] ?? [y, x];
		ctx[n && Math.abs(y - row) + Math.abs(x - col) === 1 ? "lineTo" : "moveTo"](x, y);
	});
	ctx.moveTo(last[1] + 0.5, last[0]);
	ctx.arc(last[1], last[0], 0.5, 0, 2 * Math.PI);
	ctx.stroke();
	ctx.restore();
}
