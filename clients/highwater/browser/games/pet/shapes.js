// Drawing with SVG. Only constants of this folder ever become markup.

import { h } from "../../kit/dom.js";

export const path = (/** @type {string} */ style, /** @type {string} */ d) =>
	`<path class="${style}" d="${d}"/>`;
/** @param {string} style @param {number[]} size */
export const oval = (style, ...[x, y, rx, ry = rx]) =>
	`<ellipse class="${style}" cx="${x}" cy="${y}" rx="${rx}" ry="${ry}"/>`;
export const group = (/** @type {string} */ style, /** @type {string} */ parts) =>
	`<g class="${style}">${parts}</g>`;
export const pair = (/** @type {string} */ part) => `${part}<g transform="scale(-1 1)">${part}</g>`;

/** @param {string} box @param {string} markup */
export const picture = (box, markup) =>
	Object.assign(h("span.art", { "aria-hidden": "true" }), {
		innerHTML: `<svg viewBox="${box}">${markup}</svg>`,
	});
