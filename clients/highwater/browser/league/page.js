// The league: submit a bot, see how it does, and challenge the others.

import { accountDialog, signIn, whoAmI } from "../arena/account.js";
import { gameMenu, inGame, named, rating, table, titleOf } from "../arena/parts.js";
import { button, h, keyed, loadStyles, tag } from "../kit/dom.js";
import { fillPage, go, signalSeries } from "../kit/router.js";
import { hold } from "../kit/storage.js";
import { api, keepFresh } from "../net/api.js";
import { playerName } from "../room/start.js";
import { challenge, readBot, readFile, readLeague, submitFile } from "./calls.js";
import { editor, isEditable } from "./editor.js";
import { lossesCard, opponentsCard, versionsCard } from "./record.js";
import { trialReport } from "./trial.js";

await loadStyles(new URL("league.css", import.meta.url));

const REFRESH_MS = 3000;
const TRIAL_REFRESH_MS = 700;
/** A refresh that takes longer than this is an outage. */
const LATE_MS = 3000;

const noRunner = () => [
	h("h2", {}, "No runner is connected"),
	h(
		"p",
		{},
		"Bots are kept, but none plays until the host starts the server with ",
		h("code", {}, "--runners 2"),
		", or connects a machine with ",
		h("code", {}, "highwater runner"),
		".",
	),
];

/** @param {LeagueView} league */
const howItWorks = ({ game, clock }) => [
	h("h2", {}, "How it works"),
	h(
		"p",
		{},
		"Press Submit, and watch your bot play a trial. If it works, it plays on the ladder while you are away.",
	),
	h(
		"p",
		{},
		`It has ${clock.move_s} s for each move, and ${clock.bank_s} s to spare in each game. `,
		"A broken version never replaces a working one. Other players cannot read your code or notes.",
	),
	h(
		"p.muted",
		{},
		"From a terminal: ",
		h("code", {}, `highwater submit BOT --game ${game} --server ${document.baseURI.slice(0, -1)}`),
	),
];

/** @param {LeagueView} league @param {Player | undefined} me */
function members({ game, bots, runners }, me) {
	/** @param {string} player */
	async function play(player) {
		const { room, token } = await challenge(player, game, me?.name ?? playerName());
		hold(room, { game, token });
		go(`r/${room}`);
	}
	/** @param {LeagueMember} member @param {number} n */
	function row({ player, version }, n) {
		const offer = button("Challenge", () => play(player.id), ".small");
		offer.ariaLabel = `Challenge ${player.name}`;
		const name = named(player.id, { name: player.name }, game);
		const isRated = player.wins + player.draws + player.losses > 0;
		return [
			n + 1,
			[name, " ", version && tag(`v${version}`)],
			isRated ? rating(player) : "new",
			runners > 0 && offer,
		];
	}
	const state = bots.every(({ settled }) => settled)
		? "Every rating is settled."
		: "Ratings are still settling.";
	return [
		h(
			"div.row.spread",
			{},
			h("h2", {}, "Bots"),
			h("a", { href: `arena?${inGame(game)}` }, "The whole ladder"),
		),
		bots.length
			? [
					table(["#", "Bot", "Rating", "Play"], bots.map(row)),
					h("p.muted", {}, `The order is by rating less its ±. ${state}`),
				]
			: h("p", {}, "None yet. House bots join with the first."),
	];
}

/** @type {Page} */
export async function show(page, signal) {
	const { game: usual, games } = await api("GET", "ladder?limit=1");
	const asked = new URLSearchParams(location.search).get("game") ?? "";
	const game = games.includes(asked) ? asked : usual;
	let [me, league] = await Promise.all([whoAmI(inGame(game)), readLeague(game)]);
	if (signal.aborted) return;
	const [warning, latest, versions, opponents, losses, others] = Array.from({ length: 6 }, () =>
		h("section.card"),
	);
	const [showWarning, showLatest, showVersions, showOpponents, showLosses, showOthers] = [
		...[warning, latest, versions, opponents, losses, others].map(keyed),
	];
	const nextTrial = signalSeries(signal);
	const code = editor(game, submit, signal);
	const outage = h("p.outage", { role: "alert", hidden: true }, "No connection. Trying again…");
	let [timer, rounds, followed] = [0, 0, 0];

	/** @param {File} file */
	async function submit(file) {
		// Signing in builds the page afresh.
		if (!me) return signIn(() => submitFile(file, league));
		await submitFile(file, league);
		await refresh();
	}

	async function refresh() {
		const round = ++rounds;
		const late = setTimeout(() => round === rounds && outage.removeAttribute("hidden"), LATE_MS);
		const [fresh, bot] = await Promise.all([readLeague(game), me && readBot(me.id, game)]);
		const history = bot && (await api("GET", `players/${bot.player.id}?${inGame(game)}`)).games;
		clearTimeout(late);
		outage.hidden = true;
		if (signal.aborted || round < rounds) return;
		league = fresh;
		const [newest] = bot?.versions ?? [];
		const isWaiting = newest?.status === "waiting";
		if (bot && newest.number !== followed && isEditable(newest.file_name))
			readFile(bot.player.id, game, newest.number).then(code.follow, () => {});
		followed = newest?.number;
		showWarning(league.runners > 0, () => !league.runners && noRunner());
		showOthers([league.bots, league.runners], () => members(league, me));
		showLatest([newest?.number, newest?.status, bot?.active, isWaiting && league.runners], () => {
			if (isWaiting) requestAnimationFrame(() => latest.scrollIntoView({ block: "center" }));
			return bot ? trialReport(bot, league, nextTrial()) : howItWorks(league);
		});
		showVersions([bot?.versions, bot?.active], () => bot && versionsCard(bot, game, code.open));
		showOpponents(bot?.opponents, () => bot && opponentsCard(bot, game));
		showLosses([history?.[0], bot?.live_games], () => bot && lossesCard(bot, history ?? [], game));
		clearTimeout(timer);
		if (isWaiting && league.runners) timer = setTimeout(() => refresh().catch(() => {}), TRIAL_REFRESH_MS);
	}

	const menu = gameMenu(games, game);
	menu.ariaLabel = "The league's game";
	menu.onchange = () => go(`league?${inGame(menu.value)}`);
	const account = button(me ? "Account" : "Sign in", () => (me ? accountDialog(me) : signIn()));
	const about = `Write a bot for ${titleOf(game)}, and it plays while you are away.`;
	warning.classList.add("warning");
	latest.classList.add("latest");
	latest.ariaLive = "polite";
	fillPage(
		page,
		"League",
		"arena league stack",
		h(
			"div.hero",
			{},
			h("div", {}, h("h1", {}, "The league"), h("p", {}, about)),
			h("div.row", {}, games.length > 1 && menu, account),
		),
		outage,
		warning,
		h("div.pair", {}, code.element, latest),
		h("div.pair", {}, h("div.stack", {}, versions, losses, opponents), others),
	);
	await keepFresh(refresh, signal, REFRESH_MS);
}
