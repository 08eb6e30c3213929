// The board: walls, what is left to eat, and who took which cell.

import { colour, disc } from "../../kit/canvas.js";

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
 * @param {Pos[]} eaten cells that the state does not show as visited yet
 */
export function drawCells(ctx, { board, owners }, dot, pulse, eaten) {
	const seats = [colour("seat0"), colour("seat1")];
	for (let y = 0; y < board.length; y++) {
		for (let x = 0; x < board[y].length; x++) {
			const radius = board[y][x] === FRESH ? 0.11 : board[y][x] === POWER ? pulse : 0;
			const owner = owners?.[y][x] ?? -1;
			if (radius ? eaten.some(([row, col]) => row === y && col === x) : owner < 0) continue;
			ctx.globalAlpha = radius ? 1 : 0.5;
			if (radius || !owner) disc(ctx, radius ? dot : seats[0], x, y, radius || 0.4);
			else Object.assign(ctx, { fillStyle: seats[1] }).fillRect(x - 0.38, y - 0.38, 0.76, 0.76);
		}
	}
	ctx.globalAlpha = 1;
}
