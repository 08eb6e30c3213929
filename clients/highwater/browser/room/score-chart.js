// Each seat's score through a game. A replay gives it all at once, and a live room as it goes.

import { colour } from "../kit/canvas.js";
import { h, perFrame } from "../kit/dom.js";

const PAD = 6;
const SWINGS = 3;
/** The share of a game that one swing takes. Where every move scores alike, only a run of them tells. */
const SWING_LENGTH = 0.05;

/**
 * The stretches that changed most the gap between the first and the last, or a lone score, in order.
 * @param {number[][]} scores by position, then by seat
 * @returns {{position: number, seat: number, change: number}[]} each with where it begins
 */
export function biggestSwings(scores) {
	const seats = scores[0]?.length || 1;
	const length = seats * Math.ceil((scores.length * SWING_LENGTH) / seats);
	const swings = scores.slice(1).flatMap((next, position) => {
		const [before, after] = [scores[position], scores[Math.min(position + length, scores.length - 1)]];
		const changes = after.map((score, seat) => score - (before[seat] ?? 0));
		const sizes = changes.map(Math.abs);
		const seat = sizes.indexOf(Math.max(...sizes));
		const size = changes.length > 1 ? Math.max(...changes) - Math.min(...changes) : sizes[0];
		const beginsHere = size > 0 && next[seat] !== before[seat];
		return beginsHere ? [{ position, seat, change: size * Math.sign(changes[seat]) }] : [];
	});
	/** @type {typeof swings} */
	const chosen = [];
	for (const swing of swings.sort((a, b) => Math.abs(b.change) - Math.abs(a.change))) {
		const isApart = chosen.every(({ position }) => Math.abs(position - swing.position) >= length);
		if (isApart && chosen.push(swing) === SWINGS) break;
	}
	return chosen.sort((a, b) => a.position - b.position);
}

/** @param {AbortSignal} signal @param {(position: number) => void} [pick] called for a press or a drag */
export function scoreChart(signal, pick) {
	const canvas = h("canvas.score-chart", { role: "img", "aria-label": "The score through the game" });
	const ctx = /** @type {Context} */ (canvas.getContext("2d"));
	let [scores, now] = [/** @type {number[][]} */ ([]), 0];

	const redraw = perFrame(() => {
		const { clientWidth: width, clientHeight: height } = canvas;
		if (!width || !scores.length) return;
		Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
		ctx.scale(devicePixelRatio, devicePixelRatio);
		const low = scores.reduce((least, each) => Math.min(least, ...each), 0);
		const high = scores.reduce((most, each) => Math.max(most, ...each), low + 1);
		const x = (/** @type {number} */ n) => PAD + ((width - 2 * PAD) * n) / Math.max(scores.length - 1, 1);
		const y = (/** @type {number} */ score) => PAD + ((height - 2 * PAD) * (high - score)) / (high - low);
		ctx.fillStyle = colour("line");
		ctx.fillRect(PAD, y(0), width - 2 * PAD, 1);
		ctx.lineJoin = "round";
		scores[0].forEach((_, seat) => {
			ctx.beginPath();
			for (const [n, each] of scores.entries()) ctx.lineTo(x(n), y(each[seat]));
			// The seats' colours are light, so each line has a dark edge.
			Object.assign(ctx, { strokeStyle: "#14293a", lineWidth: 3.5 }).stroke();
			Object.assign(ctx, { strokeStyle: colour(`seat${seat % 8}`), lineWidth: 2.2 }).stroke();
		});
		ctx.fillStyle = colour("accent");
		ctx.fillRect(x(now) - 1, 0, 2, height);
		Object.assign(ctx, { fillStyle: colour("muted"), font: "11px system-ui, sans-serif" });
		ctx.fillText(high.toLocaleString("en"), PAD + 4, PAD + 8);
	});

	if (pick) {
		canvas.onpointerdown = canvas.onpointermove = ({ buttons, offsetX }) => {
			const share = Math.max(0, Math.min(1, (offsetX - PAD) / (canvas.clientWidth - 2 * PAD)));
			if (buttons) pick(Math.round(share * (scores.length - 1)));
		};
	}
	const sizes = new ResizeObserver(redraw);
	sizes.observe(canvas);
	signal.addEventListener("abort", () => sizes.disconnect());
	addEventListener("theme", redraw, { signal });
	return {
		canvas,
		/** @param {number[][]} all by position, then by seat @param {number} [position] the one to point at */
		show(all, position = all.length - 1) {
			[scores, now] = [all, position];
			redraw();
		},
	};
}
