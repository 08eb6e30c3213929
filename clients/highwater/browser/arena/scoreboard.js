// A tournament's entries, standings and matches, as listings for a pager.

import { button, h, tag } from "../kit/dom.js";
import { inGame } from "./parts.js";

/** @typedef {import("./pager.js").Listing} Listing */

const TIE_BREAKS = {
	forfeits: "fewer forfeits",
	strength: "the strength of the opponents",
	margin: "the margin of game scores",
	draw: "the order of the draw",
};
const MATCH_EM = { line: 1.35, rest: 1.9 };

/** @param {Match} match @returns {string | undefined} */
export const liveRoom = (match) => (match.finished ? undefined : match.rooms.at(-1));
const score = (/** @type {number} */ points) => `${points}`.replace(/^0?\.5|\.5/, "½");
const shortName = (name = "") => h("bdi", { title: name }, name);

/** About how many em the longest name needs. A longer one is cut short, never wrapped. @param {Standing[]} rows */
const nameWidth = (rows) =>
	Math.max(5, ...rows.map(({ name, bot }) => Math.min(17, name.length * 0.6) + (bot ? 2.5 : 0)));

/** @param {Standing} row @param {string} game */
const playerLink = ({ player, name, bot }, game) =>
	h("span.name", {}, h("a", { href: `p/${player}?${inGame(game)}` }, shortName(name)), bot && tag("bot"));

/** @param {TournamentView} view @param {string | undefined} me @param {(player: string) => unknown} withdraw @returns {Listing} */
export function entries({ tournament, standings }, me, withdraw) {
	const items = standings.map((row) => {
		const out =
			[tournament.organiser, row.player].includes(me ?? "") &&
			button("✕", () => withdraw(row.player), ".quiet");
		if (out) out.ariaLabel = out.title = `Withdraw ${row.name}`;
		const cells = [h("span.place", {}, row.rank), playerLink(row, tournament.game), out];
		return h(row.player === me ? "div.entry.own-entry" : "div.entry", {}, cells);
	});
	return { items, width: nameWidth(standings) + 5, height: 1.6 };
}

/** @param {TournamentView} view @param {string | undefined} me @returns {Listing} */
export function ranking({ tournament, standings }, me) {
	const tieBreaks = tournament.format === "knockout" ? ["Margin"] : ["Strength", "Margin"];
	/** @param {Child} place @param {Child} name @param {Child[]} figures */
	const cells = (place, name, [points, record, ...minor]) => [
		h("span.place", {}, place),
		name,
		h("b.figure", {}, points),
		h("span.figure.record", {}, record),
		minor.map((figure) => h("span.figure.minor", {}, figure)),
	];
	const items = standings.map((row) => {
		const minor = [score(row.strength), row.margin].slice(-tieBreaks.length);
		const figures = [score(row.points), `${row.wins}–${row.draws}–${row.losses}`, ...minor];
		const kind = `${row.player === me ? ".own-entry" : ""}${row.out_in_round ? ".out" : ""}`;
		return h(
			`div.entry${/** @type {""} */ (kind)}`,
			{},
			cells(row.rank, playerLink(row, tournament.game), figures),
		);
	});
	const heads = ["Points", "W–D–L", ...tieBreaks].map((text) => h("small", {}, text));
	const head = () =>
		h(
			"div.entry.heads",
			{},
			cells(
				"",
				h("small.name", {}, "Player"),
				heads.map((each) => each.cloneNode(true)),
			),
		);
	return { items, head, width: nameWidth(standings) + 10 + 3.2 * tieBreaks.length, height: 1.5 };
}

/** @param {Match} match @param {Map<string, Standing>} players @param {Tournament} about */
function matchCard(match, players, { teams }) {
	/** @param {string | null} id @param {number} n */
	const side = (id, n) =>
		h(
			id && [match.winner, ...match.through].includes(id) ? "p.win" : "p",
			{},
			id ? shortName(players.get(id)?.name) : h("span.muted", {}, match.finished ? "bye" : "…"),
			teams && match.players.length > 2 && id && tag(`team ${teams[n] + 1}`),
			match.rooms.length > 0 && h("b", {}, score(match.points[n])),
		);
	/** @param {string} room @param {number} n */
	const link = (room, n) =>
		room === liveRoom(match)
			? h("a.link", { href: `r/${room}` }, "Live")
			: h("a", { href: `replay?room=${room}` }, `Game ${n + 1}`);
	const how = match.tie_break && `By ${TIE_BREAKS[match.tie_break]}`;
	const foot = h("div.games-of", {}, match.rooms.map(link), how && h("span", { title: how }, how));
	return h("div.match", {}, match.players.map(side), foot);
}

/** The round from which a knockout's bracket is small enough to show whole. @param {TournamentView} view */
export const bracketFrom = ({ tournament, matches }) =>
	tournament.format === "knockout"
		? (matches.findLast(({ table }) => (table - 1) * tournament.seats >= 16)?.round ?? 0) + 1
		: Infinity;

/** One round's matches, or from `bracketFrom` on the bracket. @param {TournamentView} view @param {number} round @returns {Listing} */
export function pairings(view, round) {
	const { tournament, standings, matches } = view;
	const players = new Map(standings.map((row) => [row.player, row]));
	const cards = (/** @type {number} */ number) =>
		matches.filter((each) => each.round === number).map((each) => matchCard(each, players, tournament));
	const width = Math.max(11, nameWidth(standings) + 3);
	const height = tournament.seats * MATCH_EM.line + MATCH_EM.rest;
	const first = bracketFrom(view);
	if (round < first) return { items: cards(round), width, height };
	const columns = Array.from({ length: tournament.rounds - first + 1 }, (_, n) => cards(first + n));
	const bracket = h(
		"div.bracket",
		{},
		columns.map((column) => h("div", {}, column)),
	);
	return { items: [bracket], width: width * columns.length, height: height * columns[0].length };
}

/** Who won, and by what if not by points. @param {TournamentView} view */
export function verdict({ winner, tie_break, standings: [first, second] }) {
	if (!winner)
		return [h("h2", {}, "No winner"), h("p", {}, "The games that would have decided it were not played.")];
	const level = ["Level with ", h("bdi", {}, second.name), ", and ahead by "];
	return [
		h("h2", {}, "Winner"),
		h("p.winner", {}, "🏆 ", h("bdi", {}, first.name)),
		tie_break && h("p", {}, level, TIE_BREAKS[tie_break], "."),
	];
}
