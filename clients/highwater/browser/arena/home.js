// The leaderboard and the list of tournaments.

import { button, dialog, h, keyed, toast } from "../kit/dom.js";
import { fillPage, go } from "../kit/router.js";
import { recall } from "../kit/storage.js";
import { api, keepFresh } from "../net/api.js";
import { accountDialog, followEvent, key, play, playButton, signIn, whoAmI } from "./account.js";
import { hostDialog } from "./host.js";
import { gameMenu, inGame, named, progress, rating, table, titleOf } from "./parts.js";

/** So that coming back from a game shows that game's ladder. */
let lastChosen = "";

/** Stays in the ladder's queue until there is a game, or the dialog is closed. @param {Ladder} ladder */
async function seek({ game, seats }) {
	const box =
		seats === 2
			? dialog("Looking for an opponent…", `${titleOf(game)}: you play a game from each seat.`)
			: dialog(`Looking for ${seats - 1} more players…`, `${titleOf(game)}: you play one game.`);
	const given = new AbortController();
	box.addEventListener("close", () => given.abort());
	try {
		for (;;) {
			const { room } = await api("POST", `ladder/next?${inGame(game)}`, undefined, key(), given.signal);
			if (room) return play(room, "ladder");
		}
	} catch (error) {
		if (box.open) toast(error);
		box.close();
	}
}

/** @param {Ladder} board */
function leaderboard({ players, total, game }) {
	/** @param {Player} p @param {number} n */
	const row = (p, n) => [n + 1, named(p.id, p, game), rating(p), p.wins, p.draws, p.losses];
	return [
		total
			? table(["#", "Player", "Rating", "Won", "Drawn", "Lost"], players.map(row))
			: h("p", {}, "No rated games yet."),
		h(
			"p.muted",
			{},
			"The top 200, by rating less its uncertainty. Enter a bot with ",
			h("code", {}, `highwater bot FILE --ladder --game ${game} --server ${document.baseURI.slice(0, -1)}`),
		),
	];
}

/** The ladder that the address names, or else the last one chosen here, or else the server's first. */
async function chosenLadder() {
	const usual = await api("GET", "ladder?limit=1");
	const game = new URLSearchParams(location.search).get("game") ?? lastChosen;
	if (game === usual.game || !usual.games.includes(game)) return usual;
	return api("GET", `ladder?limit=1&${inGame(game)}`);
}

/** @type {Page} */
export async function show(page, signal) {
	const chosen = await chosenLadder();
	const { game } = chosen;
	const me = await whoAmI(inGame(game));
	if (signal.aborted) return;
	lastChosen = game;
	const menu = gameMenu(chosen.games, game);
	menu.ariaLabel = "The ladder's game";
	menu.onchange = () => go(`arena?${inGame(menu.value)}`);
	const heading = h("div.row.spread", {}, h("h2", {}, "Ladder"), chosen.games.length > 1 && menu);
	const [calls, ladder, events] = [h("div.row"), h("div.stack"), h("div.stack")];
	const [showCalls, showLadder, showEvents] = [calls, ladder, events].map(keyed);
	const ifSignedIn = (/** @type {() => unknown} */ task) => (me ? task : () => signIn());
	const about = me
		? [named(me.id, me, game), " · ", rating(me), ` in ${titleOf(game)}`]
		: "Rated games and tournaments, for people and bots.";
	fillPage(
		page,
		"Arena",
		"arena stack",
		h(
			"div.hero",
			{},
			h("div", {}, h("h1", {}, "The arena"), h("p", {}, about)),
			h(
				"div.row",
				{},
				button(
					"Play a rated game",
					ifSignedIn(() => seek(chosen)),
					".primary",
				),
				button(me ? "Account" : "Sign in", () => (me ? accountDialog(me) : signIn())),
			),
		),
		calls,
		h(
			"div.halves",
			{},
			h("section.card", {}, heading, ladder),
			h(
				"section.card",
				{},
				h("h2", {}, "Tournaments"),
				events,
				button(
					"Host a tournament",
					ifSignedIn(() => hostDialog(chosen)),
				),
			),
		),
	);
	/** @param {Tournament} each */
	const link = (each) =>
		h("a.event", { href: `t/${each.id}` }, h("bdi", {}, each.name), h("p.muted", {}, progress(each)));
	await keepFresh(async () => {
		const own = me ? api("GET", "me/seats", undefined, key()) : { seats: [] };
		const [board, { tournaments }, { seats }] = await Promise.all([
			api("GET", `ladder?${inGame(game)}`),
			api("GET", "tournaments"),
			own,
		]);
		if (signal.aborted) return;
		const due = seats.find(({ event }) => event);
		if (!due && recall("event") === "ladder") followEvent();
		showLadder([board.players, board.total], () => leaderboard(board));
		showEvents(tournaments, () => tournaments.map(link));
		showCalls(due?.room, () => due && playButton(due.room, due.event));
	}, signal);
}
