import { h } from "../kit/dom.js";

const href = new URL("arena.css", import.meta.url);
await new Promise((onload) =>
	document.head.append(h("link", { rel: "stylesheet", href, onload, onerror: onload })),
);

export const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", knockout: "Knockout" };

/** @param {Wire} tournament */
export function progress({ format, status, round, rounds, entries }) {
	const stage = { waiting: "Signing up", playing: `Round ${round} of ${rounds}`, finished: "Finished" };
	const [title, now] = /** @type {Wire} */ ([FORMATS, stage]);
	return `${title[format]} · ${entries} ${entries === 1 ? "player" : "players"} · ${now[status]}`;
}

/** @param {string} id @param {{name: string, bot?: boolean}} player */
export const named = (id, { name, bot }) => [
	h("a", { href: `p/${id}` }, h("bdi", {}, name)),
	bot && [" ", h("small.tag", {}, "bot")],
];

/** @param {Wire} rated */
export const rating = (rated) => [h("b", {}, rated.rating), h("span.muted", {}, ` ±${rated.uncertainty}`)];

/** Its second column is the wide one. @param {string[]} heads @param {Child[][]} rows */
export function table(heads, rows) {
	/** @param {"th" | "td"} tag */
	const cells = (tag) => (/** @type {Child} */ cell) => h(tag, {}, cell);
	const body = rows.map((row) => h("tr", {}, row.map(cells("td"))));
	return h("table.ranks", {}, h("tr", {}, heads.map(cells("th"))), body);
}

/** Repeats a task. A later failure only skips a turn. @param {() => Promise<void>} task @param {AbortSignal} signal */
export async function keepFresh(task, signal) {
	const again = () =>
		setTimeout(
			() =>
				signal.aborted ||
				task()
					.catch(() => {})
					.then(again),
			2000,
		);
	await task();
	again();
}
