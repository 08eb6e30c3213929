// A tournament: its sign-up, then its live page.

import { ask, bullets, button, dialog, fill, h, keyed, loadStyles, toast } from "../kit/dom.js";
import { eitherSignal, go, setTitle, signalSeries } from "../kit/router.js";
import { submittedBots } from "../league/tournament.js";
import { api, keepFresh } from "../net/api.js";
import { problem } from "../pages/problem.js";
import { thumbnail } from "../pages/thumbnail.js";
import { reachNote } from "../room/sharing.js";
import { followEvent, key, playButton, signIn, whoAmI } from "./account.js";
import { pager } from "./pager.js";
import { progress } from "./parts.js";
import { bracketFrom, entries, liveRoom, pairings, ranking, verdict } from "./scoreboard.js";

await loadStyles(new URL("tournament.css", import.meta.url));

/** A refresh that takes longer than this is an outage. */
const LATE_MS = 3000;
/** Up to this many, the standings and the matches share a column. */
const FEW = 8;

/** @param {Tournament} about @param {boolean} needsCode */
function invitation({ id, url, clock, show_up_s }, needsCode) {
	const command = `highwater bot FILE --tournament ${url} --name NAME${needsCode ? " --class-code CODE" : ""}`;
	return [
		h("h2", {}, "Sign up at"),
		h("p.winner", {}, url.slice(0, -id.length), h("wbr"), id),
		h("img.qr", { src: `v1/tournaments/${id}/qr.svg`, alt: "The link as a QR code" }),
		reachNote(url),
		h("p", {}, `${clock.move_s} s a move, ${clock.bank_s} s in reserve, and ${show_up_s} s to show up.`),
		h("p.muted", {}, "Bots: ", h("code", {}, command)),
	];
}

/** What an entrant with no game now is told. @param {TournamentView} view @param {Standing} own @param {boolean} byBot */
function ownProgress({ tournament, standings, winner }, own, byBot) {
	if (winner === own.player) return "You won!";
	if (tournament.status === "finished") return `You are placed ${own.rank} of ${standings.length}.`;
	if (byBot && !own.out_in_round) return "Your bot is in.";
	return own.out_in_round
		? `You went out in round ${own.out_in_round}.`
		: "You are in. Wait here for your game.";
}

/** @param {string} room @param {string} title @param {AbortSignal} until */
function topGame(room, title, until) {
	const scores = h("p.winner");
	const game = thumbnail(room, title, until, ({ state, view }) => {
		game.describe(state);
		const notes = state.seats.map((_, n) => view?.seatNote?.(n));
		fill(scores, notes.some((note) => note !== undefined) && notes.map((note, n) => [n > 0 && " – ", note]));
	});
	game.element.append(scores);
	return [h("h2", {}, "Top game"), game.element];
}

/** @type {Page} */
export async function show(page, leaving, id) {
	const deleted = new AbortController();
	const signal = eitherSignal(leaving, deleted.signal);
	const path = /** @type {const} */ (`tournaments/${id}`);
	const [me, { features }] = await Promise.all([whoAmI(), api("GET", "server"), api("GET", path)]);
	const call = (/** @type {string} */ method, rest = "") => api(method, path + rest, undefined, key());
	const enter = () => call("POST", "/entries").then(() => followEvent(id));
	const [ranks, matches] = [pager("the standings", signal), pager("the matches", signal)];
	const parts = [h("div"), h("div.row"), h("h2"), h("div.row"), h("section.card.top")];
	const [showHead, showCalls, showRanksHead, showRoundHead, showTop] = parts.map(keyed);
	const [head, calls, ranksHead, roundHead, top] = parts;
	/** @param {Element} heading @param {ReturnType<typeof pager>} list @param {string} area */
	const panel = (heading, list, area) =>
		h(`section.card.${area}`, {}, h("div.row.spread", {}, heading, list.controls), list.element);
	const board = panel(roundHead, matches, "pairings");
	const bots = submittedBots(id, me, refresh);
	bots.element.hidden = true;
	const side = h("div.stack.featured", {}, top, bots.element);
	const panels = h("div.panels", {}, panel(ranksHead, ranks, "standings"), board, side);
	const outage = h("p.outage", { role: "alert" });
	const nextFeature = signalSeries(signal);
	let [round, featured, heardAt] = [0, "", new Date()];

	/** @param {Tournament} about */
	function erase({ name }) {
		const warning = h(
			"p",
			{},
			"The entries and standings of ",
			h("bdi", {}, name),
			" will be gone for good.",
		);
		ask("Delete this tournament?", warning, "Delete the tournament", async () => {
			await call("DELETE");
			toast("The tournament is deleted.");
			go("arena");
		});
	}

	/** @param {TournamentView} view @param {string} [told] to an entrant @param {string} [room] */
	function offers({ tournament, rules }, told, room) {
		const [open, isOurs] = [tournament.status === "waiting", tournament.organiser === me?.id];
		return [
			room ? playButton(room, id) : told && h("b", { role: "status" }, told),
			open &&
				!told &&
				button("Sign up", () => (me ? enter().then(refresh) : signIn(enter)), isOurs ? "" : ".primary"),
			open && isOurs && button("Start", () => call("POST", "/start").then(refresh), ".primary"),
			button("Rules", () => dialog("Rules, byes and tie-breaks", bullets(rules))),
			isOurs && button("Delete", () => erase(tournament)),
			document.fullscreenEnabled && button("Full screen", () => page.requestFullscreen()),
		];
	}

	/** @param {TournamentView} view */
	function feature(view) {
		const { tournament: about } = view;
		if (about.status === "waiting")
			return showTop(about.url, () => invitation(about, features.includes("class_code")));
		const live = view.matches.filter(liveRoom);
		const match = live.find((each) => liveRoom(each) === featured) ?? live[0];
		if (!match && about.status !== "finished") return;
		featured = (match && liveRoom(match)) ?? "";
		showTop(featured, () => {
			const until = nextFeature();
			return match
				? topGame(featured, `Game ${match.rooms.length} of ${about.match_games}`, until)
				: verdict(view);
		});
	}

	/** @param {TournamentView} view @param {number} shown */
	function roundHeading(view, shown) {
		const [now, first] = [view.tournament.round, bracketFrom(view)];
		/** @param {string} label @param {number} to */
		const turn = (label, to) =>
			to > 0 &&
			to <= now &&
			button(label, () => {
				round = to < first ? to % now : 0;
				return refresh();
			});
		const title = h("h2", {}, shown < first ? `Round ${shown}` : "Bracket");
		return [title, turn("Earlier", Math.min(shown, first) - 1), shown < first && turn("Later", shown + 1)];
	}

	/** @param {TournamentView} view @param {TournamentView} listed has the matches of the round that is shown
	 * @param {boolean} byBot a submitted bot plays for this account */
	function draw(view, listed, byBot) {
		const { tournament: about, standings } = view;
		const [open, shown] = [about.status === "waiting", round || about.round];
		const own = standings.find(({ player }) => player === me?.id);
		const match = view.matches.find((each) => liveRoom(each) && each.players.includes(me?.id ?? ""));
		const mine = /** @type {const} */ ([
			own && ownProgress(view, own, byBot),
			match && !byBot ? liveRoom(match) : undefined,
		]);
		const withdraw = (/** @type {string} */ player) => call("DELETE", `/entries/${player}`).then(refresh);
		const many = shown < bracketFrom(view) ? "many" : "bracket";
		setTitle(about.name);
		panels.dataset.layout = open ? "sign-up" : standings.length > FEW ? many : "few";
		board.hidden = open;
		// Under the invitation, which fills its column, the deadline and the button to enter would be out of sight.
		if (open && bots.element.parentNode !== panels) side.before(bots.element);
		if (!open && bots.element.parentNode !== side) side.append(bots.element);
		showHead(about, () => [h("h1", {}, h("bdi", {}, about.name)), h("p", {}, progress(about))]);
		showRanksHead([open, !standings.length], () =>
			open ? (standings.length ? "Entries" : "No entries yet") : "Standings",
		);
		ranks.show([open, standings], () => (open ? entries(view, me?.id, withdraw) : ranking(view, me?.id)));
		if (!open) {
			showRoundHead([shown, about.round], () => roundHeading(view, shown));
			matches.show([shown, listed.matches], () => pairings(listed, shown));
		}
		feature(view);
		showCalls([about.status, mine], () => offers(view, ...mine));
	}

	async function refresh() {
		const warning = `No connection to the server. This is as of ${heardAt.toLocaleTimeString()}. Still trying…`;
		const late = setTimeout(() => outage.textContent || fill(outage, warning), LATE_MS);
		// A request that is never answered must not stop the page for good.
		const read = (query = "") =>
			api("GET", `${path}${query}`, undefined, undefined, AbortSignal.timeout(15_000));
		try {
			const view = await read();
			const listed = round && view.tournament.format !== "knockout" ? await read(`?round=${round}`) : view;
			const byBot = await bots.update(view.tournament);
			clearTimeout(late);
			heardAt = new Date();
			fill(outage);
			if (!signal.aborted) draw(view, listed, byBot);
		} catch (error) {
			if (/** @type {Refusal} */ (error).code !== "not_found" || signal.aborted) throw error;
			deleted.abort();
			problem(page, "Deleted", "This tournament has been deleted, so it has no more games.");
		}
	}

	page.className = "arena tournament stack";
	fill(page, h("div.hero", {}, head, calls), outage, panels);
	await keepFresh(refresh, signal);
}
