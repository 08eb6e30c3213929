// The figures, each drawn round the pen's origin and about one cell wide.

import { disc } from "../../kit/canvas.js";

export const NIGHT = "#07111b";
/** @type {Record<string, string>} */
export const GHOSTS = { blinky: "#ff5d5d", pinky: "#ff9ad5", inky: "#45dce8", clyde: "#ffa94d" };

/** @param {Pen} pen @param {string} fill */
function inkIn(pen, fill) {
	Object.assign(pen, { fillStyle: fill, strokeStyle: NIGHT, lineWidth: 0.06, lineJoin: "round" });
	pen.closePath();
	pen.fill();
	pen.stroke();
}

/** @param {Pen} pen @param {string} fill @param {Pos} facing @param {number} gape half the mouth's angle */
export function drawPacMan(pen, fill, [dy, dx], gape, square = false) {
	pen.save();
	if (dx < 0) pen.scale(-1, 1);
	else pen.rotate(Math.atan2(dy, dx));
	pen.beginPath();
	pen.moveTo(-0.1, 0);
	if (square) {
		// The second player is a blockhead, so that colour is not the only difference.
		pen.lineTo(0.48, gape * 0.5);
		for (const [x, y] of [
			[1, 1],
			[-1, 1],
			[-1, -1],
			[1, -1],
		])
			pen.arcTo(x * 0.48, y * 0.48, (x - y) * 0.24, (x + y) * 0.24, 0.14);
		pen.lineTo(0.48, -gape * 0.5);
	} else pen.arc(0, 0, 0.52, gape, 2 * Math.PI - gape);
	inkIn(pen, fill);
	if (gape < 1.2) disc(pen, NIGHT, -0.04, -0.27, 0.07);
	pen.restore();
}

/** @param {Pen} pen @param {string} fill @param {Pos} facing @param {number} ripple @param {string} [scared] the colour of a frightened face */
export function drawGhost(pen, fill, [dy, dx], ripple, scared) {
	pen.beginPath();
	pen.arc(0, -0.03, 0.48, Math.PI, 0);
	for (let i = 0; i <= 16; i++) pen.lineTo(0.48 - i * 0.06, 0.43 + 0.07 * Math.sin(i * 1.18 + ripple));
	inkIn(pen, fill);
	for (const x of [-0.19, 0.19]) {
		if (scared) disc(pen, scared, x, -0.1, 0.08);
		else {
			disc(pen, "#fff", x + dx * 0.05, -0.08 + dy * 0.05, 0.16);
			disc(pen, "#14295a", x + dx * 0.12, -0.08 + dy * 0.12, 0.085);
		}
	}
	if (!scared) return;
	pen.beginPath();
	for (let i = 0; i < 7; i++) pen.lineTo(i * 0.1 - 0.3, i % 2 ? 0.12 : 0.21);
	pen.strokeStyle = scared;
	pen.stroke();
}

/** An arrowhead beside the origin. @param {Pen} pen @param {string} fill @param {Pos} step */
export function drawArrow(pen, fill, [dy, dx], size = 0.24) {
	pen.beginPath();
	for (const side of [-1, 0, 1]) {
		const out = 0.78 + (side ? 0 : size * 1.3);
		pen.lineTo(dx * out + dy * side * size, dy * out + dx * side * size);
	}
	pen.fillStyle = fill;
	pen.fill();
}

/** A ghost's way and its target. @param {Pen} pen @param {string} ink @param {Pos[]} way @param {Pos} target @param {number} shift */
export function drawPlan(pen, ink, way, [row, col], shift) {
	pen.beginPath();
	way.forEach(([y, x], i) => {
		const joined = i && Math.abs(y - way[i - 1][0]) + Math.abs(x - way[i - 1][1]) === 1;
		pen[joined ? "lineTo" : "moveTo"](x + shift, y + shift);
	});
	pen.roundRect(col - 0.4 + shift, row - 0.4 + shift, 0.8, 0.8, 0.2);
	Object.assign(pen, { strokeStyle: ink, lineWidth: 0.08 }).stroke();
}
