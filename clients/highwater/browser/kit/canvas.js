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
 * @param {Table} table @param {number} cols @param {number} rows
 * @param {(pen: Pen, now: number) => unknown} draw
 */
export function sharpCanvas({ signal }, cols, rows, draw) {
	const canvas = h("canvas.board", { role: "img", "aria-label": "The board" });
	const pen = /** @type {Pen} */ (canvas.getContext("2d"));
	canvas.style.setProperty("--ratio", `${cols / rows}`);
	const redraw = perFrame((now) => {
		if (signal.aborted || !canvas.clientWidth) return;
		// Whole pixels to a unit, so that neighbouring cells leave no seams.
		const unit = Math.ceil((canvas.clientWidth * devicePixelRatio) / cols);
		const [width, height] = [Math.round(unit * cols), Math.round(unit * rows)];
		if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
		pen.reset();
		pen.scale(unit, unit);
		if (draw(pen, now) === true) redraw();
	});
	const sizes = new ResizeObserver(redraw);
	sizes.observe(canvas);
	signal.addEventListener("abort", () => sizes.disconnect());
	addEventListener("theme", redraw, { signal });
	return { canvas, redraw };
}

/** @param {Pen} pen @param {string} fill @param {number} x @param {number} y @param {number} r */
export function disc(pen, fill, x, y, r) {
	pen.fillStyle = fill;
	pen.beginPath();
	pen.arc(x, y, r, 0, 2 * Math.PI);
	pen.fill();
}

/**
 * Centred text, `size` units high, in the pen's fill. Browsers round tiny fonts, so it is scaled down.
 * @param {Pen} pen @param {string} text @param {number} x @param {number} y @param {number} size
 */
export function label(pen, text, x, y, size) {
	pen.save();
	pen.transform(size / 20, 0, 0, size / 20, x, y);
	Object.assign(pen, { font: "800 20px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
	pen.fillText(text, 0, 0);
	pen.restore();
}

/** A QR code from the server's rows of 0 and 1. @param {string[]} rows @param {string} name */
export function qrCode(rows, name) {
	const size = rows.length + 8;
	const canvas = h("canvas.qr", { width: size, height: size, role: "img", "aria-label": name });
	const pen = canvas.getContext("2d");
	rows.forEach((row, y) => {
		for (let x = 0; x < row.length; x++) if (row[x] === "1") pen?.fillRect(x + 4, y + 4, 1, 1);
	});
	return canvas;
}
