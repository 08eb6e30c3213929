// Bubbles and floating figures. They are elements over the canvas, so that their text wraps and stays sharp.

import { h } from "../../kit/dom.js";

const FIGURE_MS = 1200;
const MOST_SHOWN = 5;

/** @param {DOMRect} a @param {Element} element */
function covers(a, element) {
	const b = element.getBoundingClientRect();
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

	/** @param {TownEvent} event @param {Pos} tailor */
	function say({ kind, at: [row, col], says = "" }, tailor) {
		// Away from the tailor, unless that is off the board.
		const below = row < size * 0.2 || (row >= tailor[0] && row < size * 0.8);
		const bubble = h("p.bubble", { "data-kind": kind, "data-below": below }, says);
		const older = layer.querySelectorAll(".bubble");
		place(bubble, row + +below, col, 1200 + 40 * says.length);
		for (const other of older) if (covers(bubble.getBoundingClientRect(), other)) other.remove();
	}

	/** @param {TownEvent[]} events @param {Pos} tailor */
	function show(events, tailor) {
		const [row, col] = tailor;
		let lines = 0;
		for (const event of events) {
			const { kind, money = 0, says } = event;
			const sum = `${money > 0 ? "+" : "−"}$${Math.abs(money)}`;
			if (money) place(h("b.figure", { "data-kind": kind }, sum), row + 0.6 * lines++, col, FIGURE_MS);
			if (says) say(event, tailor);
		}
		const { x, y, width } = layer.getBoundingClientRect();
		const middle = new DOMRect(x + ((col + 0.5) * width) / size, y + ((row + 0.5) * width) / size);
		for (const bubble of layer.children) bubble.classList.toggle("in-the-way", covers(middle, bubble));
	}

	return { layer, show };
}
