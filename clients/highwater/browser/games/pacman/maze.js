// The board: walls, what is left to eat, who took which cell, and ways through it.

import { colour, disc } from "../../kit/canvas.js";
import { STEPS } from "../../kit/steering.js";

export const [FRESH, WALL, POWER] = [-1, 2, 5];

/** Gives a painter for the walls, which are drawn once and then copied. @param {number[][]} board */
export function wallPainter(board) {
	const layer = new OffscreenCanvas(1, 1);
	const outline = new Path2D();
	const wall = (/** @type {number} */ y, /** @type {number} */ x) => board[y]?.[x] === WALL;
	board.forEach((row, y) => {
		for (let x = 0; x < row.length; x++) {
			if (!wall(y, x)) continue;
			// Thin bars from centre to centre, stroked thickly, join the cells into rounded walls.
			const [right, down] = [+wall(y, x + 1), +wall(y + 1, x)];
			outline.rect(x - 0.16, y - 0.16, 0.32 + right, 0.32 + +(right && down && wall(y + 1, x + 1)));
			outline.rect(x - 0.16, y - 0.16, 0.32, 0.32 + down);
		}
	});
	let painted = "";
	/** @param {Context} ctx @param {string} rim @param {string} body */
	return (ctx, rim, body) => {
		const { width, height } = ctx.canvas;
		if (painted !== width + body) {
			painted = width + body;
			const ink = /** @type {OffscreenCanvasRenderingContext2D} */ (
				Object.assign(layer, { width, height }).getContext("2d")
			);
			ink.setTransform(ctx.getTransform());
			Object.assign(ink, { lineJoin: "round", strokeStyle: rim, lineWidth: 0.46 });
			ink.stroke(outline);
			Object.assign(ink, { strokeStyle: body, fillStyle: body, lineWidth: 0.3 }).stroke(outline);
			ink.fill(outline);
		}
		ctx.save();
		ctx.resetTransform();
		ctx.drawImage(layer, 0, 0);
		ctx.restore();
	};
}

/**
 * Dots, power tiles and taken cells. Seats differ in shape as well as colour, like their chips.
 * @param {Context} ctx @param {PacmanGame} game @param {string} dot @param {number} pulse
 */
export function drawCells(ctx, { board, owners }, dot, pulse) {
	const seats = [colour("seat0"), colour("seat1")];
	for (let y = 0; y < board.length; y++) {
		for (let x = 0; x < board[y].length; x++) {
			const radius = board[y][x] === FRESH ? 0.11 : board[y][x] === POWER ? pulse : 0;
			const owner = owners?.[y][x] ?? -1;
			if (!radius && owner < 0) continue;
			ctx.globalAlpha = radius ? 1 : 0.5;
			if (radius || !owner) disc(ctx, radius ? dot : seats[0], x, y, radius || 0.4);
			else Object.assign(ctx, { fillStyle: seats[1] }).fillRect(x - 0.38, y - 0.38, 0.76, 0.76);
		}
	}
	ctx.globalAlpha = 1;
}

/** The cells of a shortest way, or none. @param {number[][]} board @param {boolean} wrap @param {Pos} from @param {Pos} to */
export function shortestWay(board, wrap, from, to) {
	const [rows, cols] = [board.length, board[0].length];
	const ways = new Map([[`${from}`, { pos: from, before: "" }]]);
	for (const [key, { pos }] of ways) {
		if (key === `${to}`) break;
		for (const [dy, dx] of Object.values(STEPS)) {
			const [y, x] = [pos[0] + dy, pos[1] + dx];
			/** @type {Pos} */
			const next = wrap ? [(y + rows) % rows, (x + cols) % cols] : [y, x];
			const open = (board[next[0]]?.[next[1]] ?? WALL) !== WALL;
			if (open && !ways.has(`${next}`)) ways.set(`${next}`, { pos: next, before: key });
		}
	}
	const cells = [];
	for (let step = ways.get(`${to}`); step; step = ways.get(step.before)) cells.push(step.pos);
	return cells;
}
