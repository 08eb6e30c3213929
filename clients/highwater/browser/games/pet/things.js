// The drawings of what a pet can own, in the units of its own picture.

import { group, oval, pair, path, picture } from "./shapes.js";

const flower = (/** @type {string} */ colour, /** @type {number} */ x, /** @type {number} */ y) =>
	path("line", `M${x} ${y}v14`) + oval(colour, x, y, 6) + oval("gold", x, y, 2);
const COLOURS = ["red", "gold", "water", "leaf"];
const flag = (/** @type {unknown} */ _, /** @type {number} */ n) =>
	path(COLOURS[n % 4], `M${n * 20 - 300} -149h20l-10 17z`);

/** From the back to the front, each with the box that frames it in the shop. @type {Record<string, string[]>} */
const THINGS = {
	rainbow: [
		"-130 -190 260 260",
		group(
			"rainbow",
			COLOURS.map((colour, n) => path(colour, `M${n * 8 - 116} -14a1 1 0 0 1 ${232 - n * 16} 0`)).join(""),
		),
	],
	bunting: ["-40 -180 80 80", Array.from({ length: 30 }, flag).join("")],
	tree: [
		"-140 -100 90 90",
		path("wood", "M-101-16l2-44h9l2 44z") +
			path("leaf", "M-112-52c-20-2-16-26-3-26c0-24 38-24 39 0c16 2 16 26-3 26z") +
			oval("red", -107, -66, 4) +
			oval("red", -93, -81, 4) +
			oval("red", -83, -63, 4),
	],
	house: [
		"55 -82 70 70",
		path("pale", "M68-18v-34h44v34z") +
			path("red", "M62-50l28-26 28 26z") +
			path("ink", "M80-18v-14a1 1 0 0 1 20 0v14"),
	],
	kite: [
		"-88 -125 50 50",
		group(
			"sign",
			path("line", "M-60-88q-12 26 8 60") +
				path("water", "M-66-120l16 10-10 22-16-16z") +
				path("gold", "M-66-120l6 32 10-22z"),
		),
	],
	pond: [
		"52 -36 64 64",
		oval("water", 84, 2, 30, 9) +
			path("gold", "M76-8q2 10 12 9t10-12q-6 4-12 2") +
			path("red", "M76-16l-7 3 7 2") +
			oval("gold", 81, -13, 6) +
			oval("ink", 80, -14, 1.2),
	],
	flowers: ["-116 -28 50 50", flower("red", -106, -7) + flower("pale", -91, -11) + flower("water", -77, -5)],
	ball: ["-62 -16 26 26", oval("red", -49, -3, 10) + path("pale", "M-59-4q10-8 20 0v3q-10-7-20 0z")],
	butterfly: [
		"46 -80 32 32",
		`<g transform="translate(62 -64)">${group("sign", pair(oval("gold", 6, -4, 6) + oval("red", 4.5, 5, 4)) + path("line", "M0-7v15"))}</g>`,
	],
	scarf: [
		"-35 -55 70 70",
		path("red", "M8-28l3 20 11-2-3-20") + path("red", "M-27-40q27 12 54 0l1 9q-28 13-56 0z"),
	],
	hat: ["-22 -138 44 44", path("water", "M-14-98l14-30 14 30q-14 5-28 0") + oval("gold", 0, -130, 4)],
	crown: [
		"-22 -130 44 44",
		path("gold", "M-16-97l-3-21 11 9 8-14 8 14 11-9-3 21z") + oval("red", 0, -104, 3),
	],
};
const WORN = ["scarf", "hat", "crown"];

/** @param {Pet} pet */
export const owned = ({ garden }) => garden?.things.filter(({ owned }) => owned).map(({ id }) => id) ?? [];

/** The crown takes the hat's place. @param {string[]} ids */
export function clothes(ids) {
	const on = (/** @type {string} */ id) => (ids.includes(id) ? THINGS[id][1] : "");
	return on("scarf") + (on("crown") || on("hat"));
}

/** @param {string[]} ids */
export function belongings(ids) {
	const around = Object.keys(THINGS).filter((id) => ids.includes(id) && !WORN.includes(id));
	return picture("-70 -140 140 145", around.map((id) => THINGS[id][1]).join(""));
}

export const thing = (/** @type {string} */ id) => THINGS[id] && picture(THINGS[id][0], THINGS[id][1]);
