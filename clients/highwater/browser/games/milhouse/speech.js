// Bubbles and floating figures. They are elements over the canvas, so that their text wraps and stays sharp.

import { h } from "../../kit/dom.js";

const FIGURE_MS = 1200;
const MOST_SHOWN = 6;

/** @param {Element} one @param {Element} other */
function overlap(one, other) {
	const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** @param {number} size the town's */
export function speech(size) {
	const layer = h("div.speech", { "aria-hidden": "true" });

	/** @param {HTMLElement} element @param {number} row @param {number} col @param {number} ms */
	function place(element, row, col, ms) {
		element.style.setProperty("--x", `${(100 * (col + 0.5)) / size}%`);
		element.style.top = `${(100 * row) / size}%`;
		layer.append(element);
		if (layer.childElementCount > MOST_SHOWN) layer.firstChild?.remove();
		setTimeout(() => element.remove(), ms);
	}

	/** @param {GameEvent} event @param {Pos} tailor */
	function show({ kind, at, says, money }, tailor) {
		if (money) {
			const figure = h("b.figure", { "data-kind": kind }, `${money > 0 ? "+" : "−"}$${Math.abs(money)}`);
			place(figure, tailor[0], tailor[1], FIGURE_MS);
		}
		if (!says) return;
		const [row, col] = at;
		// Away from the tailor, unless that is off the board.
		const below = row < size * 0.2 || (row >= tailor[0] && row < size * 0.8);
		const bubble = h("p.bubble", { "data-kind": kind, "data-below": below }, says);
		const older = layer.querySelectorAll(".bubble");
		place(bubble, row + +below, col, 1200 + 40 * says.length);
		for (const other of older) if (overlap(bubble, other)) other.remove();
	}

	return { layer, show };
}
