// Money and health over the day, each on a scale of its own.

import { colour, disc, label, sharpCanvas } from "../../kit/canvas.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BASE] = [33, 11, 3.8, 28.9, 0.8, 9.4];
const TEXT = 1.1;

/** The least round number that holds `value`, so that a scale seldom changes. @param {number} value */
function roundUp(value) {
	const unit = 5 * 10 ** Math.max(1, Math.floor(Math.log10(value)) - 1);
	return Math.max(unit, Math.ceil(value / unit) * unit);
}

const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

/** @param {TownRoom} room */
export function chart(room) {
	const { canvas, redraw } = sharpCanvas(room, WIDTH, HEIGHT, (ctx) => {
		const { history, step } = room.state.game;
		const steps = roundUp(step);
		const x = (/** @type {number} */ at) => LEFT + ((RIGHT - LEFT) * at) / steps;
		ctx.fillStyle = colour("line");
		for (const y of [TOP, (TOP + BASE) / 2, BASE]) ctx.fillRect(LEFT, y, RIGHT - LEFT, 0.08);
		ctx.fillStyle = colour("muted");
		label(ctx, "0", LEFT, HEIGHT - 0.6, TEXT);
		label(ctx, `step ${short(steps)}`, RIGHT - 1.4, HEIGHT - 0.6, TEXT);

		/** @param {number} column @param {string} token @param {string} unit @param {number} labelAt */
		function line(column, token, unit, labelAt) {
			const top = roundUp(Math.max(...history.map((point) => point[column])));
			const ink = colour(token);
			let y = 0;
			ctx.beginPath();
			for (const point of history) {
				if (y) ctx.lineTo(x(point[0]), y);
				y = BASE - ((BASE - TOP) * point[column]) / top;
				ctx.lineTo(x(point[0]), y);
			}
			ctx.lineTo(x(step), y);
			Object.assign(ctx, { strokeStyle: ink, lineWidth: 0.2, lineJoin: "round" });
			ctx.stroke();
			disc(ctx, ink, x(step), y, 0.34);
			label(ctx, unit + short(top), labelAt, TOP, TEXT);
		}
		line(1, "good", "$", LEFT / 2 - 0.1);
		ctx.setLineDash([0.5, 0.25]); // so that the two differ in more than colour
		line(2, "bad", "♥", (RIGHT + WIDTH) / 2 + 0.1);
	});
	canvas.className = "chart";
	canvas.ariaLabel = "Money and health over the day";
	return { canvas, redraw };
}
