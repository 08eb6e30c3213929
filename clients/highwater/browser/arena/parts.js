import { h, loadStyles, tag } from "../kit/dom.js";
import { api } from "../net/api.js";

await loadStyles(new URL("arena.css", import.meta.url));

export const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", knockout: "Knockout" };

const { games: GAMES } = await api("GET", "games");

/** @param {string} game */
export const titleOf = (game) => GAMES.find(({ name }) => name === game)?.title ?? game;

/** The query that names a game. @param {string} game */
export const inGame = (game) => `game=${encodeURIComponent(game)}`;

/** @param {string[]} games @param {string} chosen */
export const gameMenu = (games, chosen) =>
	h(
		"select",
		{},
		games.map((value) => h("option", { value, selected: value === chosen }, titleOf(value))),
	);

/** @param {Tournament} tournament */
export function progress({ game, format, status, round, rounds, entries }) {
	const stage = { waiting: "Signing up", playing: `Round ${round} of ${rounds}`, finished: "Finished" };
	return `${titleOf(game)} · ${FORMATS[format]} · ${entries} ${entries === 1 ? "player" : "players"} · ${stage[status]}`;
}

/** @param {string} id @param {{name: string, bot?: boolean}} player @param {string} game whose ladder the link shows */
export const named = (id, { name, bot }, game) => [
	h("a", { href: `p/${id}?${inGame(game)}` }, h("bdi", {}, name)),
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
