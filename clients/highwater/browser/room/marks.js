// The cells that bots marked, drawn over any view that has a `grid`.

import { h, perFrame } from "../kit/dom.js";

/** None is a seat's colour, and each shows on a light board and on a dark one. */
const TINTS = ["#16b866", "#f0483e", "#3d8bff", "#b45cf0", "#f08c00", "#00b3c2"];

/** A label that is a colour, as Pelita's bots give, is drawn in it. @param {Mark} mark @param {number} n */
export const tintOf = ({ label }, n) =>
	/^#[0-9a-f]{6}$/i.test(`${label}`) ? `${label}` : TINTS[n % TINTS.length];

/** @param {ShownRoom} room @returns {(marks: Mark[]) => void} */
export function markLayer(room) {
	const canvas = h("canvas.marks", { "aria-hidden": "true", hidden: true });
	const ctx = /** @type {Context} */ (canvas.getContext("2d"));
	let marks = /** @type {Mark[]} */ ([]);
	Object.assign(canvas.style, { position: "absolute", pointerEvents: "none" });

	const redraw = perFrame(() => {
		const grid = marks.length > 0 && room.view?.grid?.();
		canvas.hidden = !grid;
		if (!grid) return;
		const { element, rows, cols, margin = 0 } = grid;
		const { left, top, width, height } = element.getBoundingClientRect();
		Object.assign(canvas.style, { left: 0, top: 0, width: `${width}px`, height: `${height}px` });
		const origin = canvas.getBoundingClientRect();
		Object.assign(canvas.style, { left: `${left - origin.left}px`, top: `${top - origin.top}px` });
		Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
		ctx.scale(canvas.width / (cols + 2 * margin), canvas.height / (rows + 2 * margin));
		ctx.translate(margin, margin);
		ctx.lineWidth = 0.08;
		marks.forEach((mark, n) => {
			ctx.beginPath();
			for (const [row, col] of mark.cells) {
				const isOnBoard = row >= 0 && row < rows && col >= 0 && col < cols;
				if (isOnBoard) ctx.roundRect(col + 0.07, row + 0.07, 0.86, 0.86, 0.16);
			}
			const tint = tintOf(mark, n);
			Object.assign(ctx, { fillStyle: `${tint}48`, strokeStyle: tint }).fill();
			ctx.stroke();
		});
	});

	room.stage.style.position = "relative";
	room.stage.append(canvas);
	const sizes = new ResizeObserver(redraw);
	sizes.observe(room.stage);
	room.signal.addEventListener("abort", () => sizes.disconnect());
	return (shown) => {
		marks = shown;
		redraw();
	};
}
