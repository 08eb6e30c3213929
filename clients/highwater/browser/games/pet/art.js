// The drawings of pets and foods.

import { group, oval, pair, path, picture } from "./shapes.js";

/** Behind the body, behind the head, and on the face. @type {Record<string, string[]>} */
const SPECIES = {
	cat: [
		path("fur tail", "M22-8q36 2 34-34q-2-9-10-2q2 24-24 24"),
		pair(path("fur", "M12-96l24-18q6 14 4 34") + path("pink", "M24-96l10-8 1 16")),
		pair(path("line", "M33-58l16-3m-16 8l15 4")) + path("patch", "M-12-99l4 12 4-13 4 16 4-16 4 13 4-12"),
	],
	dog: [
		path("dark tail", "M22-12q28-2 26-28q-12 4-26 16"),
		"",
		oval("patch", 17, -69, 13, 14) + pair(path("dark", "M26-97q28 0 27 36q-5 14-15 2q0-22-12-38")),
	],
	rabbit: [
		oval("pale tail", 31, -14, 10),
		pair(path("fur", "M6-96q-6-46 16-46q16 8 6 50") + path("pink", "M14-102q-2-28 7-31q6 6 1 32")),
		"",
	],
	dragon: [
		path("fur tail", "M22-6q30 2 32-16l8 2-8-18-14 12 7 2q-6 8-25 4") +
			pair(path("dark", "M22-30l10-16 34-18q2 16-6 28-10-6-14 6-12-6-24 0")),
		pair(path("pale", "M16-97q8-8 12-22q10 14 3 29")) + path("dark", "M-9-99l9-13 9 13"),
		"",
	],
};

const open = group("blink", pair(oval("ink", 17, -68, 5.5, 7) + oval("shine", 18, -71, 2)));
const heavy = pair(path("ink", "M11-68h12q0 7-6 7t-6-7") + path("line", "M8-68h18"));

/** A face, and what floats beside it. @type {Record<string, string[]>} */
const MOODS = {
	happy: [
		open + path("mouth", "M-8-53q8 3 16 0q-1 11-8 11t-8-11"),
		path("red", "M62-96l-9-10c-4-9 7-12 9-4c2-8 13-5 9 4z"),
	],
	hungry: [
		open +
			pair(path("line", "M10-82l14 5")) +
			oval("mouth", 0, -47, 6, 5) +
			path("water", "M7-46q6 12 0 12t0-12"),
		oval("pale", 52, -94, 3) + oval("pale", 72, -114, 20, 15) + path("red", "M60-117h24q-2 12-12 12t-12-12"),
	],
	drowsy: [heavy + oval("mouth yawn", 0, -48, 5, 6), path("snore", "M54-104h9l-9 10h9")],
	asleep: [
		pair(path("line", "M10-67q7 7 14 0")) + oval("mouth", 0, -49, 3),
		path("snore", "M50-98h9l-9 10h9m7-32h14l-14 15h14"),
	],
	sick: [
		heavy +
			path("line", "M-10-48q3-5 7-1t7 0 6 0") +
			path("pale", "M4-48l24 5-1 5-24-6z") +
			oval("red", 29, -40, 4),
		path("water", "M48-104q12 18 0 18t0-18"),
	],
	dead: [
		pair(path("line", "M11-73l11 11m0-11l-11 11")) + path("line", "M-7-48h14"),
		oval("halo", 0, -122, 22, 5),
	],
};

const FOODS = [
	oval("gold", 0, 0, 13) + path("line", "M-6-4h1M2-7h1M6 1h1M-1 1h1M-6 5h1M2 8h1"),
	path("red", "M0-7c16-9 17 22 0 20c-17 2-16-29 0-20") + path("leaf", "M0-7q0-9 9-8q-1 8-9 8"),
	path("line", "M-6-6q-3-4 0-8m6 8q-3-4 0-8m6 8q-3-4 0-8") + path("red", "M-14-1h28q-2 14-14 14t-14-14"),
	path("water", "M-15 0q11-15 22-2l8-6v16l-8-6q-11 13-22-2") + oval("ink", -8, -1, 1.5),
	path("pale", "M-13 13v-16h26v16z") +
		path("red", "M-13-3h26v4q-6 7-13 0q-7 7-13 0z") +
		path("line", "M0-3v-6") +
		oval("gold", 0, -12, 3),
];

export const food = (/** @type {number} */ index) => picture("-17 -17 34 34", FOODS[index] ?? FOODS[0]);

export const bone = () =>
	picture("-17 -17 34 34", path("pale", "M-8-4c-6-12-14 0-6 4c-8 4 0 16 6 4h16c6 12 14 0 6-4c8-4 0-16-6-4z"));

/** @param {{species: string, mood: string}} pet @param {string} clothes markup */
export function creature({ species, mood }, clothes) {
	const [tail, ears, marks] = SPECIES[species] ?? SPECIES.cat;
	const [face, sign] = MOODS[mood] ?? MOODS.happy;
	const body =
		tail + oval("fur", 0, -25, 28, 24) + oval("belly", 0, -19, 16, 14) + pair(oval("fur", 17, -4, 11, 6));
	const head =
		ears +
		oval("fur", 0, -66, 42, 35) +
		marks +
		pair(oval("pink", 28, -54, 6, 4)) +
		oval("ink", 0, -59, 3.5, 2.5);
	return picture(
		"-70 -140 140 145",
		group("figure", body + group("head", head + face + clothes)) + group("sign", sign),
	);
}
