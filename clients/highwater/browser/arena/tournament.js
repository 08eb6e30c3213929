// A tournament: its sign-up, then its live page.

import { bullets, button, fill, h, keyed, tag } from "../kit/dom.js";
import { setTitle, signalSeries } from "../kit/router.js";
import { api, keepFresh } from "../net/api.js";
import { thumbnail } from "../pages/thumbnail.js";
import { followEvent, key, playButton, signIn, whoAmI } from "./account.js";
import { named, progress, table } from "./parts.js";

/** @param {Match} match @returns {string | undefined} */
const liveRoom = (match) => (match.finished ? undefined : match.rooms.at(-1));
const score = (/** @type {number} */ points) => `${points}`.replace(/^0?\.5|\.5/, "½");

/** @param {Match} match @param {Map<string, Standing>} players @param {Tournament} about */
function matchCard(match, players, { teams }) {
	/** @param {string | null} id @param {number} n */
	const side = (id, n) =>
		h(
			id && [match.winner, ...match.through].includes(id) ? "p.win" : "p",
			{},
			id ? h("bdi", {}, players.get(id)?.name) : h("span.muted", {}, match.finished ? "bye" : "…"),
			teams && match.players.length > 2 && id && tag(`team ${teams[n] + 1}`),
			match.rooms.length > 0 && h("b", {}, score(match.points[n])),
		);
	/** @param {string} room @param {number} n */
	const link = (room, n) =>
		room === liveRoom(match)
			? h("a.link", { href: `r/${room}` }, "Live")
			: h("a", { href: `replay?room=${room}` }, `Game ${n + 1}`);
	return h("div.match", {}, match.players.map(side), h("div.row", {}, match.rooms.map(link)));
}

/** @type {Page} */
export async function show(page, signal, id) {
	const me = await whoAmI();
	const path = /** @type {const} */ (`tournaments/${id}`);
	const call = (/** @type {string} */ method, rest = "") => api(method, path + rest, undefined, key());
	const enter = () => call("POST", "/entries").then(() => followEvent(id));
	const parts = [
		h("div"),
		h("div.row"),
		h("section.card.standings", { tabindex: 0 }),
		h("section.card.top"),
		h("section.card"),
		h("div"),
	];
	const [showHead, showCalls, showRanks, showTop, showMatches, showRules] = parts.map(keyed);
	const [head, calls, ranks, top, board, rules] = parts;
	const nextFeature = signalSeries(signal);
	let [round, featured] = [0, ""];

	/** @param {Tournament} about @param {boolean} entered @param {string} [room] */
	function offers({ status, organiser }, entered, room) {
		const open = status === "waiting";
		return [
			room && playButton(room, id),
			entered && status !== "finished" && !room && h("b", {}, "You are in. Wait here for your game."),
			open && !entered && button("Sign up", () => (me ? enter().then(refresh) : signIn(enter)), ".primary"),
			open && organiser === me?.id && button("Start", () => call("POST", "/start").then(refresh), ".primary"),
			document.fullscreenEnabled && button("Full screen", () => page.requestFullscreen()),
		];
	}

	/** @param {TournamentView} view */
	function standings({ tournament, standings }) {
		const open = tournament.status === "waiting";
		const withdraw = (/** @type {Standing} */ row) => () =>
			call("DELETE", `/entries/${row.player}`).then(refresh);
		/** @param {Standing} row */
		const figures = (row) =>
			open
				? [
						[tournament.organiser, row.player].includes(me?.id ?? "") &&
							button("Withdraw", withdraw(row), ".quiet"),
					]
				: [h("b", {}, score(row.points)), `${row.wins}–${row.draws}–${row.losses}`, row.strength, row.margin];
		const rows = standings.map((row) => [row.rank, named(row.player, row, tournament.game), ...figures(row)]);
		const heads = ["#", "Player", ...(open ? [""] : ["Points", "W–D–L", "Strength", "Margin"])];
		return [h("h2", {}, open ? "Entries" : "Standings"), rows.length ? table(heads, rows) : "Nobody yet."];
	}

	/** @param {TournamentView} view */
	function feature({ tournament: { status, url, match_games: games }, standings, matches }) {
		if (status === "waiting") {
			const command = ["Bots: ", h("code", {}, `highwater bot FILE --tournament ${url}`)];
			return showTop(url, () => [h("h2", {}, "Sign up at"), h("p.winner", {}, url), h("p", {}, command)]);
		}
		const live = matches.filter(liveRoom);
		const match = live.find((each) => liveRoom(each) === featured) ?? live[0];
		if (!match && status !== "finished") return;
		featured = (match && liveRoom(match)) ?? "";
		showTop(featured, () => {
			const until = nextFeature();
			if (!match) return [h("h2", {}, "Winner"), h("p.winner", {}, "🏆 ", h("bdi", {}, standings[0].name))];
			const scores = h("p.winner");
			const game = thumbnail(featured, `Game ${match.rooms.length} of ${games}`, until, ({ state, view }) => {
				game.describe(state);
				const notes = state.seats.map((_, n) => view?.seatNote?.(n));
				fill(
					scores,
					notes.some((note) => note !== undefined) && notes.map((note, n) => [n > 0 && " – ", note]),
				);
			});
			game.element.append(scores);
			return [h("h2", {}, "Top game"), game.element];
		});
	}

	/** @param {TournamentView} view @param {Map<string, Standing>} players */
	function pairings({ tournament, matches }, players) {
		if (tournament.format === "knockout") {
			const columns = Array.from({ length: tournament.rounds }, () => h("div.stack"));
			for (const match of matches) columns[match.round - 1].append(matchCard(match, players, tournament));
			return [h("h2", {}, "Bracket"), h("div.bracket", { tabindex: 0 }, columns)];
		}
		const cards = matches.map((match) => matchCard(match, players, tournament));
		const shown = round || tournament.round;
		/** @param {string} label @param {number} to */
		const turn = (label, to) =>
			to > 0 &&
			to <= tournament.round &&
			button(label, () => {
				round = to % tournament.round;
				return refresh();
			});
		const heading = [h("h2", {}, `Round ${shown}`), turn("Earlier", shown - 1), turn("Later", shown + 1)];
		return [h("div.row", {}, heading), h("div.tiles", {}, cards)];
	}

	async function refresh() {
		const [view, earlier] = await Promise.all([
			api("GET", path),
			round && api("GET", `${path}?round=${round}`),
		]);
		if (signal.aborted) return;
		const { tournament: about, matches } = view;
		const players = new Map(view.standings.map((row) => [row.player, row]));
		const own = matches.find((each) => liveRoom(each) && each.players.includes(me?.id ?? ""));
		const mine = /** @type {const} */ ([players.has(me?.id ?? ""), own && liveRoom(own)]);
		setTitle(about.name);
		board.hidden = !matches.length;
		showHead(about, () => [h("h1", {}, h("bdi", {}, about.name)), h("p", {}, progress(about))]);
		showRanks([about.status, view.standings], () => standings(view));
		feature(view);
		showMatches([about, (earlier || view).matches], () => pairings(earlier || view, players));
		showRules(id, () =>
			h("details.card", {}, h("summary", {}, "Rules, byes and tie-breaks"), bullets(view.rules)),
		);
		showCalls([about.status, mine], () => offers(about, ...mine));
	}

	page.className = "arena stack";
	fill(
		page,
		h("div.hero", {}, head, calls),
		h("div.halves.live", {}, h("div.stack", {}, ranks, board), top),
		rules,
	);
	await keepFresh(refresh, signal);
}
