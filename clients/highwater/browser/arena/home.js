// The leaderboard and the list of tournaments.

import { button, dialog, field, h, keyed, rowForm, toast } from "../kit/dom.js";
import { fillPage, go } from "../kit/router.js";
import { recall } from "../kit/storage.js";
import { api, keepFresh } from "../net/api.js";
import { accountDialog, followEvent, key, play, playButton, signIn, whoAmI } from "./account.js";
import { FORMATS, named, progress, rating, table } from "./parts.js";

/** Stays in the ladder's queue until there is a game, or the dialog is closed. */
async function seek() {
	const box = dialog("Looking for an opponent…", "You play one board from both seats.");
	const given = new AbortController();
	box.addEventListener("close", () => given.abort());
	try {
		for (;;) {
			const { room } = await api("POST", "ladder/next", undefined, key(), given.signal);
			if (room) return play(room, "ladder");
		}
	} catch (error) {
		if (box.open) toast(error);
		box.close();
	}
}

function host() {
	const name = h("input", { required: true });
	const formats = Object.entries(FORMATS).map(([value, title]) => h("option", { value }, title));
	const format = h("select", {}, formats);
	async function create() {
		go(`t/${(await api("POST", "tournaments", { name: name.value, format: format.value }, key())).id}`);
	}
	dialog(
		"Host a tournament",
		rowForm([field("Name", name), field("Format", format)], "Open the sign-up", create),
	);
}

/** @param {Ladder} board */
function leaderboard({ players, total }) {
	/** @param {Player} p @param {number} n */
	const row = (p, n) => [n + 1, named(p.id, p), rating(p), p.wins, p.draws, p.losses];
	return [
		h("h2", {}, "Ladder"),
		total
			? table(["#", "Player", "Rating", "Won", "Drawn", "Lost"], players.map(row))
			: h("p", {}, "No rated games yet."),
		h(
			"p.muted",
			{},
			"The top 200, by rating less its uncertainty. Enter a bot with ",
			h("code", {}, `highwater bot FILE --ladder --server ${document.baseURI.slice(0, -1)}`),
		),
	];
}

/** @type {Page} */
export async function show(page, signal) {
	const me = await whoAmI();
	const [calls, ladder, events] = [h("div.row"), h("section.card"), h("div.stack")];
	const [showCalls, showLadder, showEvents] = [calls, ladder, events].map(keyed);
	const ifSignedIn = (/** @type {() => unknown} */ task) => (me ? task : () => signIn());
	const about = me
		? [named(me.id, me), " · ", rating(me)]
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
				button("Play a rated game", ifSignedIn(seek), ".primary"),
				button(me ? "Account" : "Sign in", () => (me ? accountDialog(me) : signIn())),
			),
		),
		calls,
		h(
			"div.halves",
			{},
			ladder,
			h(
				"section.card",
				{},
				h("h2", {}, "Tournaments"),
				events,
				button("Host a tournament", ifSignedIn(host)),
			),
		),
	);
	/** @param {Tournament} each */
	const link = (each) =>
		h("a.event", { href: `t/${each.id}` }, h("bdi", {}, each.name), h("p.muted", {}, progress(each)));
	await keepFresh(async () => {
		const own = me ? api("GET", "me/seats", undefined, key()) : { seats: [] };
		const [board, { tournaments }, { seats }] = await Promise.all([
			api("GET", "ladder"),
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
