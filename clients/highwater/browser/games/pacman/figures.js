// The figures, each drawn round the canvas's origin and about one cell wide.

import { disc } from "../../kit/canvas.js";

export const NIGHT = "#07111b";
/** @type {Record<string, string>} */
export const GHOSTS = { blinky: "#ff5d5d", pinky: "#ff9ad5", inky: "#45dce8", clyde: "#ffa94d" };

/** @param {Context} ctx @param {string} fill */
function fillAndOutline(ctx, fill) {
	Object.assign(ctx, { fillStyle: fill, strokeStyle: NIGHT, lineWidth: 0.06, lineJoin: "round" });
	ctx.closePath();
	ctx.fill();
	ctx.stroke();
}

/** @param {Context} ctx @param {string} fill @param {Pos} facing @param {number} gape half the mouth's angle */
export function drawPacMan(ctx, fill, [dy, dx], gape, square = false) {
	ctx.save();
	if (dx < 0) ctx.scale(-1, 1);
	else ctx.rotate(Math.atan2(dy, dx));
	ctx.beginPath();
	ctx.moveTo(-0.1, 0);
	if (square) {
		// The second player is square, so that colour is not the only difference.
		ctx.lineTo(0.48, gape * 0.5);
		for (const [x, y] of [
			[1, 1],
			[-1, 1],
			[-1, -1],
			[1, -1],
		])
			ctx.arcTo(x * 0.48, y * 0.48, (x - y) * 0.24, (x + y) * 0.24, 0.14);
		ctx.lineTo(0.48, -gape * 0.5);
	} else ctx.arc(0, 0, 0.52, gape, 2 * Math.PI - gape);
	fillAndOutline(ctx, fill);
	if (gape < 1.2) disc(ctx, NIGHT, -0.04, -0.27, 0.07);
	ctx.restore();
}

/** @param {Context} ctx @param {string} fill @param {Pos} facing @param {number} ripple @param {string} [scared] the colour of a frightened face */
export function drawGhost(ctx, fill, [dy, dx], ripple, scared) {
	ctx.beginPath();
	ctx.arc(0, -0.03, 0.48, Math.PI, 0);
	for (let i = 0; i <= 16; i++) ctx.lineTo(0.48 - i * 0.06, 0.43 + 0.07 * Math.sin(i * 1.18 + ripple));
	fillAndOutline(ctx, fill);
	for (const x of [-0.19, 0.19]) {
		if (scared) disc(ctx, scared, x, -0.1, 0.08);
		else {
			disc(ctx, "#fff", x + dx * 0.05, -0.08 + dy * 0.05, 0.16);
			disc(ctx, "#14295a", x + dx * 0.12, -0.08 + dy * 0.12, 0.085);
		}
	}
	if (!scared) return;
	ctx.beginPath();
	for (let i = 0; i < 7; i++) ctx.lineTo(i * 0.1 - 0.3, i % 2 ? 0.12 : 0.21);
	ctx.strokeStyle = scared;
	ctx.stroke();
}

/** An arrowhead beside the origin. @param {Context} ctx @param {string} fill @param {Pos} step */
export function drawArrow(ctx, fill, [dy, dx], size = 0.24) {
	ctx.beginPath();
	for (const side of [-1, 0, 1]) {
		const out = 0.78 + (side ? 0 : size * 1.3);
		ctx.lineTo(dx * out + dy * side * size, dy * out + dx * side * size);
	}
	ctx.fillStyle = fill;
	ctx.fill();
}

/** A ghost's way and its target. @param {Context} ctx @param {string} ink @param {Pos[]} way @param {Pos} target @param {number} shift */
export function drawPlan(ctx, ink, way, [row, col], shift) {
	ctx.beginPath();
	way.forEach(([y, x], i) => {
		const joined = i && Math.abs(y - way[i - 1][0]) + Math.abs(x - way[i - 1][1]) === 1;
		ctx[joined ? "lineTo" : "moveTo"](x + shift, y + shift);
	});
	ctx.roundRect(col - 0.4 + shift, row - 0.4 + shift, 0.8, 0.8, 0.2);
	Object.assign(ctx, { strokeStyle: ink, lineWidth: 0.08 }).stroke();
}
