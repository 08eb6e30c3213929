import { h, perFrame } from "./dom.js";

const motion = matchMedia("(prefers-reduced-motion: reduce)");
const colours = new Map();
addEventListener("theme", () => colours.clear());

export const reducedMotion = () => motion.matches;

/** A design token such as "ink", in the present theme. @param {string} token @returns {string} */
export function colour(token) {
	if (!colours.has(token)) {
		const probe = document.body.appendChild(h("i"));
		probe.style.color = `var(--${token})`;
		colours.set(token, getComputedStyle(probe).color);
		probe.remove();
	}
	return colours.get(token);
}

/**
 * A canvas of `cols` by `rows` units that fits the stage and is sharp on any screen.
 * `draw` works in those units, and returns true to be called for the next frame too.
 * @param {PublicRoom} room @param {number} cols @param {number} rows
 * @param {(ctx: Context, now: number) => unknown} draw
 */
export function sharpCanvas({ signal }, cols, rows, draw) {
	const canvas = h("canvas.board", { role: "img", "aria-label": "The board" });
	const ctx = /** @type {Context} */ (canvas.getContext("2d"));
	canvas.style.setProperty("--ratio", `${cols / rows}`);
	const redraw = perFrame((now) => {
		if (signal.aborted || !canvas.clientWidth) return;
		// Whole pixels to a unit, so that neighbouring cells leave no seams.
		const unit = Math.ceil((canvas.clientWidth * devicePixelRatio) / cols);
		const [width, height] = [Math.round(unit * cols), Math.round(unit * rows)];
		if (canvas.height !== height) canvas.height = height;
		// Setting the width, even to what it is, clears the picture and the context's state.
		canvas.width = width;
		ctx.scale(unit, unit);
		if (draw(ctx, now) === true) redraw();
	});
	const sizes = new ResizeObserver(redraw);
	sizes.observe(canvas);
	signal.addEventListener("abort", () => sizes.disconnect());
	addEventListener("theme", redraw, { signal });
	return { canvas, redraw };
}

/** @param {Context} ctx @param {string} fill @param {number} x @param {number} y @param {number} r */
export function disc(ctx, fill, x, y, r) {
	ctx.fillStyle = fill;
	ctx.beginPath();
	ctx.arc(x, y, r, 0, 2 * Math.PI);
	ctx.fill();
}

/**
 * Centred text, `size` units high, in the current fill. Browsers round tiny fonts, so it is scaled down.
 * @param {Context} ctx @param {string} text @param {number} x @param {number} y @param {number} size
 */
export function label(ctx, text, x, y, size) {
	ctx.save();
	ctx.transform(size / 20, 0, 0, size / 20, x, y);
	Object.assign(ctx, { font: "800 20px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
	ctx.fillText(text, 0, 0);
	ctx.restore();
}

/** A QR code from the server's rows of 0 and 1. @param {string[]} rows @param {string} name */
export function qrCode(rows, name) {
	const size = rows.length + 8;
	const canvas = h("canvas.qr", { width: size, height: size, role: "img", "aria-label": name });
	const ctx = canvas.getContext("2d");
	rows.forEach((row, y) => {
		for (let x = 0; x < row.length; x++) if (row[x] === "1") ctx?.fillRect(x + 4, y + 4, 1, 1);
	});
	return canvas;
}
