// The arena in a browser: a live room, a replay, a lobby's thumbnail or a tournament's report.

import { ARROWS, colour, disc, h, label, reducedMotion, sharpCanvas, steer, WASD } from "../../kit.js";

/** @import { Context, Direction, Room, View } from "../../kit.js" */
/** @typedef {{trail: [number, number][], heading: Direction, out: number | null}} Cycle */
/** @typedef {Room<{step: number, cycles: Cycle[]}, {rows: number, cols: number, cruise_ms: number}>} Arena */

const ANGLES = { right: 0, down: Math.PI / 2, left: Math.PI, up: -Math.PI / 2 };
const FLOOR = "#060b18";
const BLAST_MS = 700;

/** @param {Context} ctx @param {number} rows @param {number} cols */
function drawFloor(ctx, rows, cols) {
	const light = ctx.createRadialGradient(cols / 2, rows / 2, 0, cols / 2, rows / 2, cols * 0.7);
	light.addColorStop(0, "#10204a");
	light.addColorStop(1, FLOOR);
	Object.assign(ctx, { fillStyle: light, strokeStyle: "#5ca4ff24", lineWidth: 0.04 });
	ctx.fillRect(0, 0, cols, rows);
	for (let row = 0; row < rows; row += 2) ctx.strokeRect(0, row, cols, 1);
	for (let col = 0; col < cols; col += 2) ctx.strokeRect(col, 0, 1, rows);
}

/** Draws a trail whose last stretch is `glide` complete, and moves the origin to its head. @param {Context} ctx @param {Cycle} cycle @param {string} tint @param {number} glide */
function drawTrail(ctx, { trail, out }, tint, glide) {
	const [[fromRow, fromCol], [toRow, toCol]] = [trail.at(-2) ?? trail[0], trail[trail.length - 1]];
	const [x, y] = [fromCol + (toCol - fromCol) * glide, fromRow + (toRow - fromRow) * glide];
	ctx.translate(0.5, 0.5);
	ctx.beginPath();
	for (const [row, col] of trail.slice(0, -1)) ctx.lineTo(col, row);
	ctx.lineTo(x, y);
	/** Wide and faint to thin and bright, which glows for less than a shadow costs. @type {[number, number, string][]} */
	const glow = [
		[0.95, 0.1, tint],
		[0.62, 0.2, tint],
		[0.34, 1, tint],
		[0.1, 0.85, "#fff"],
	];
	for (const [lineWidth, globalAlpha, strokeStyle] of out === null ? glow : [[0.34, 0.5, tint]]) {
		Object.assign(ctx, { lineWidth, globalAlpha, strokeStyle, lineCap: "round", lineJoin: "round" }).stroke();
	}
	ctx.globalAlpha = 1;
	ctx.translate(x, y);
}

/** @param {Context} ctx @param {Cycle} cycle @param {number} seat @param {boolean} isOurs */
function drawRider(ctx, { heading }, seat, isOurs) {
	const tint = colour(`seat${seat}`);
	if (isOurs) disc(ctx, "#ffffff30", 0, 0, 0.95);
	ctx.rotate(ANGLES[heading]);
	Object.assign(ctx, { fillStyle: tint, strokeStyle: isOurs ? "#fff" : FLOOR, lineWidth: 0.09 });
	ctx.beginPath();
	ctx.arc(0, 0, 0.46, 0.9, -0.9);
	ctx.lineTo(0.76, 0);
	ctx.closePath();
	ctx.fill();
	ctx.stroke();
	ctx.rotate(-ANGLES[heading]);
	ctx.fillStyle = FLOOR;
	label(ctx, `${seat + 1}`, 0, 0.04, 0.66);
}

/** @param {Context} ctx @param {string} tint @param {number} blast from 0, at the crash, to 1 */
function drawWreck(ctx, tint, blast) {
	ctx.fillStyle = tint;
	label(ctx, "✕", 0, 0.04, 0.95);
	ctx.globalAlpha = 1 - blast;
	for (let spark = 0; spark < 18; spark++) {
		const reach = Math.sqrt(blast) * (1.2 + (spark % 3) * 0.7);
		disc(ctx, spark % 2 ? tint : "#fff", Math.cos(spark) * reach, Math.sin(spark) * reach, 0.14);
	}
}

/** @param {Arena} room @returns {View<{kind: string, text: string, seat?: number}>} */
export function mount(room) {
	const { rows, cols, cruise_ms: cruiseMs } = room.options;
	/** When each seat crashed, for as long as that is worth animating. @type {number[]} */
	let crashedAt = [];
	let [step, steppedAt, cruise] = [-1, -Infinity, 0];

	const { canvas, redraw } = sharpCanvas(room, cols, rows, (ctx, now) => {
		const glide = Math.min(1, ((now - steppedAt) * room.speed) / (cruiseMs || 100));
		drawFloor(ctx, rows, cols);
		room.state.game.cycles.forEach((cycle, seat) => {
			const tint = colour(`seat${seat}`);
			ctx.save();
			drawTrail(ctx, cycle, tint, cycle.out === null ? glide : 1);
			if (cycle.out === null) drawRider(ctx, cycle, seat, room.localSeats.includes(seat));
			else drawWreck(ctx, tint, Math.min(1, (now - (crashedAt[seat] ?? -Infinity)) / BLAST_MS));
			ctx.restore();
		});
		return glide < 1 || crashedAt.some((at) => now - at < BLAST_MS);
	});
	const keys = room.localSeats.length > 1 ? [WASD, ARROWS] : [];
	const pads = room.localSeats.map((seat, n) => steer(room, n ? null : canvas, { seat, keys: keys[n] }).pad);
	const help = keys.length ? "W A S D against the arrows." : "Steer with the arrows or W A S D.";
	room.stage.append(canvas, ...pads, h("p.muted.keys", { hidden: !pads.length }, help));

	function rideOn() {
		for (const seat of room.localSeats) {
			if (room.legalFor(seat)?.length && !room.busy(seat))
				room.act(room.state.game.cycles[seat].heading, seat);
		}
	}
	room.signal.addEventListener("abort", () => clearTimeout(cruise));

	return {
		update({ events, jump }) {
			const now = jump || reducedMotion() ? -Infinity : performance.now();
			if (jump) crashedAt = [];
			if (step !== room.state.game.step) {
				[step, steppedAt] = [room.state.game.step, now];
				clearTimeout(cruise);
				if (cruiseMs && step) cruise = setTimeout(rideOn, cruiseMs);
			}
			for (const { kind, seat = 0 } of events) {
				if (kind !== "crash") continue;
				crashedAt[seat] = now;
				room.sound([180, 110, 70], 0.07, "sawtooth");
			}
			redraw();
		},
		grid: () => ({ element: canvas, rows, cols }),
		status() {
			const { cycles } = room.state.game;
			const ours = room.localSeats;
			if (ours.length && ours.every((seat) => cycles[seat].out !== null)) return "You are out";
			if (!step && ours.some((seat) => room.waiting.includes(seat))) return "Steer to start";
			if (step && (cruiseMs || !ours.length))
				return `${cycles.filter(({ out }) => out === null).length} riding`;
		},
		seatNote(seat) {
			const { trail, out } = room.state.game.cycles[seat];
			return `${out === null ? "" : "✕ "}${trail.length - 1}`;
		},
	};
}
