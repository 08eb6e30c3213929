import { h, loadStyles, tag } from "../kit/dom.js";

await loadStyles(new URL("arena.css", import.meta.url));

export const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", knockout: "Knockout" };

/** @param {Tournament} tournament */
export function progress({ format, status, round, rounds, entries }) {
	const stage = { waiting: "Signing up", playing: `Round ${round} of ${rounds}`, finished: "Finished" };
	return `${FORMATS[format]} · ${entries} ${entries === 1 ? "player" : "players"} · ${stage[status]}`;
}

/** @param {string} id @param {{name: string, bot?: boolean}} player */
export const named = (id, { name, bot }) => [
	h("a", { href: `p/${id}` }, h("bdi", {}, name)),
	bot && [" ", tag("bot")],
];

/** @param {Rating} rated */
export const rating = (rated) => [h("b", {}, rated.rating), h("span.muted", {}, ` ±${rated.uncertainty}`)];

/** Its second column is the wide one. @param {string[]} heads @param {Child[][]} rows */
export function table(heads, rows) {
	/** @param {"th" | "td"} kind */
	const cells = (kind) => (/** @type {Child} */ cell) => h(kind, {}, cell);
	const body = rows.map((row) => h("tr", {}, row.map(cells("td"))));
	return h("table.ranks", {}, h("tr", {}, heads.map(cells("th"))), body);
}
