// A player's rating over time, and their games.

import { button, fill, h, tag } from "../kit/dom.js";
import { fillPage, go } from "../kit/router.js";
import { api } from "../net/api.js";
import { gameMenu, inGame, named, rating, table, titleOf } from "./parts.js";

/** @type {Record<string, string>} */
const WORDS = {
	win: "Won",
	loss: "Lost",
	draw: "Drew",
	no_show: "by no-show",
	timeout: "on time",
	resigned: "by resignation",
};

/** @param {string} kind @param {Record<string, unknown>} attributes @param {Child[]} children */
function svg(kind, attributes, ...children) {
	const element = document.createElementNS("http://www.w3.org/2000/svg", kind);
	for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
	return fill(element, children);
}

/** The rating as a line, within the band of its uncertainty. @param {RatedGame[]} games oldest first */
function chart(games) {
	const low = Math.min(...games.map((game) => game.rating - game.uncertainty));
	const span = Math.max(...games.map((game) => game.rating + game.uncertainty)) - low;
	const y = (/** @type {number} */ value) => `${((high - value) / span) * 88 + 4}%`;
	const high = low + span;
	const edge = (/** @type {number} */ side) =>
		games.map((game, n) => `${n},${high - game.rating - side * game.uncertainty}`);
	const step = span > 600 ? 200 : span > 250 ? 100 : 50;
	const grid = [];
	for (let value = Math.ceil(low / step) * step; value <= high; value += step)
		grid.push(
			svg("line", { x1: 40, x2: "100%", y1: y(value), y2: y(value) }),
			svg("text", { y: y(value), dy: 4 }, value),
		);
	const plot = {
		y: "4%",
		height: "88%",
		viewBox: `0 0 ${games.length - 1} ${span}`,
		preserveAspectRatio: "none",
	};
	const [first, last] = [games[0], games[games.length - 1]];
	return svg(
		"svg",
		{ class: "ratings", role: "img", "aria-label": `Rating from ${first.rating} to ${last.rating}` },
		grid,
		svg(
			"svg",
			{ x: "12%", width: "88%", ...plot },
			svg("polygon", { points: [edge(1), edge(-1).reverse()] }),
			svg("polyline", { points: edge(0) }),
		),
		svg("text", { x: "12%", y: "99%" }, `Game ${first.number}`),
		svg("text", { x: "100%", y: "99%", "text-anchor": "end" }, `Game ${last.number}`),
	);
}

/** @param {RatedGame} rated @param {string} game */
function row(rated, game) {
	const { outcome, reason, scores, rank, others } = rated;
	const mates = others?.map((other, n) => [
		n > 0 && ", ",
		named(other.id, other, game),
		other.partner && [" ", tag("partner")],
	]);
	const detail = others ? `(place ${rank} of ${scores.length})` : (WORDS[reason] ?? scores.join("–"));
	return [
		rated.number,
		mates ?? named(rated.opponent, { name: rated.opponent_name }, game),
		[h(`b.${outcome}`, {}, WORDS[outcome]), " ", detail],
		rated.rating,
		h("a", { href: `replay?room=${rated.room}` }, "Watch"),
	];
}

/** @type {Page} */
export async function show(page, signal, id) {
	const [{ ladders }, usual] = await Promise.all([
		api("GET", `players/${id}?limit=1`),
		api("GET", "ladder?limit=1"),
	]);
	const asked = new URLSearchParams(location.search).get("game") ?? "";
	const game = [...ladders, ...usual.games].includes(asked) ? asked : (ladders[0] ?? usual.game);
	const path = /** @type {const} */ (`players/${id}?${inGame(game)}`);
	const { player, games } = await api("GET", path);
	const menu = gameMenu([...new Set([...ladders, game])], game);
	menu.ariaLabel = "The ladder's game";
	menu.onchange = () => go(`p/${id}?${inGame(menu.value)}`);
	async function older() {
		games.push(...(await api("GET", `${path}&before=${games.at(-1)?.number}`)).games);
		draw();
	}
	function draw() {
		const record = ` in ${titleOf(game)} · ${player.wins} won, ${player.draws} drawn, ${player.losses} lost`;
		const name = h("h1", {}, h("bdi", {}, player.name), player.bot && [" ", tag("bot")]);
		fillPage(
			page,
			player.name,
			"arena reference stack",
			h("div.hero", {}, h("div", {}, name, h("p", {}, rating(player), record)), menu.length > 1 && menu),
			games.length > 1 && h("section.card", {}, h("h2", {}, "Rating"), chart(games.toReversed())),
			h(
				"section.card",
				{},
				games.length
					? table(
							["#", games[0].others ? "Players" : "Opponent", "Result", "Rating", "Replay"],
							games.map((each) => row(each, game)),
						)
					: h("p", {}, "No rated games yet."),
				Number(games.at(-1)?.number) > 1 && button("Older games", older),
			),
		);
	}
	if (!signal.aborted) draw();
}
