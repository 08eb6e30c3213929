// The bar above every page: the search for an opponent, and the games that want the player.

import { button, clockText, h, keyed, toast } from "../kit/dom.js";
import { go } from "../kit/router.js";
import { play } from "../kit/sound.js";
import { held, hold, onStored, recall, remember } from "../kit/storage.js";
import { onFeed } from "../net/feed.js";
import { LiveRoom } from "../net/live-room.js";
import "../room/quick-match.js";
import { CALLS, opponents } from "./own-games.js";

const MOST_CALLS = 2;
/** Long enough for a bot that shares the account to take its seat first. */
const LEAD_MS = 1500;
/** To read the result of the game before. */
const LINGER_MS = 4000;

const bar = h("aside.calls", { "aria-label": "Waiting for you", "aria-live": "polite" });
const showBar = keyed(bar);
const elapsed = h("span.muted", { "aria-hidden": "true" });
/** @type {Feed} */
let feed = { games: [], tournaments: [] };
/** @type {Set<string>} */
const dismissed = new Set();
/** When to open each arranged game by itself: never, once that was tried. @type {Map<string, number>} */
const openAt = new Map();

const roomHere = () => location.pathname.match(/\/r\/([^/]+)/)?.[1].toUpperCase();
const isPlayingHere = () =>
	feed.games.some(({ room, status, seats }) => room === roomHere() && status === "playing" && seats[1]);
const nameOf = (/** @type {OwnGame} */ { room, call }) => `${room} ${call}`;

/** The games of a deleted tournament may be played out, but nobody need begin one. @param {OwnGame} game */
const isMoot = ({ call, event }) =>
	call === "begin" && event && event !== "ladder" && !feed.tournaments.some(({ id }) => id === event);

/** Bots can wait, and so can a friend at this keyboard. @param {OwnGame} game */
const isAwaited = ({ room, call, event, seat, seats }) =>
	call &&
	room !== roomHere() &&
	!held(room).partner &&
	!seats[seat ?? 0]?.bot &&
	(event || seats.some((each, n) => each && n !== seat && !each.bot));

/** @param {OwnGame} game */
const isWanted = (game) => isAwaited(game) && !isMoot(game) && !dismissed.has(nameOf(game));

/** @param {OwnGame} game */
function callLine(game) {
	const { room, event, call = "move" } = game;
	const cup = feed.tournaments.find(({ id }) => id === event);
	const headline =
		cup && call === "begin" ? ["Your game has begun in ", h("bdi", {}, cup.name)] : CALLS[call];
	const dismiss = button("✕", () => dismissed.add(nameOf(game)) && draw(), ".quiet");
	dismiss.ariaLabel = "Dismiss";
	const text = h("span", {}, h("b", {}, headline), " ", h("small", {}, "with ", opponents(game)));
	return h(
		"div",
		{},
		text,
		h("a.button.primary", { href: `r/${room}` }, call === "rematch" ? "See" : "Play"),
		dismiss,
	);
}

/** @param {Search} search */
const searchLine = ({ what }) =>
	h(
		"div.searching",
		{},
		h("span", {}, h("b", {}, "Looking for an opponent…"), " ", h("small", {}, elapsed, " · ", what)),
		button("Stop", () => remember("search")),
	);

function draw() {
	const search = recall("search");
	const calls = feed.games
		.filter(isWanted)
		// A player is not disturbed for anything that can wait.
		.filter(({ call }) => call === "begin" || !isPlayingHere())
		.sort((a, b) => +!!b.event - +!!a.event)
		.slice(0, isPlayingHere() ? 1 : MOST_CALLS);
	if (search) elapsed.textContent = clockText(Math.max(0, Math.floor((Date.now() - search.since) / 1000)));
	showBar([search?.ticket, calls, feed.tournaments], () => [
		search && searchLine(search),
		calls.map(callLine),
	]);
}

/** @param {Feed} now */
function hear(now) {
	for (const { id, name, stage } of feed.tournaments) {
		const next = now.tournaments.find((each) => each.id === id)?.stage;
		if (next === stage) continue;
		if (next === "out") toast(`You are out of ${name}.`);
		if (next === "finished") toast(`${name} is over.`);
		if (!next && recall("key") && ["waiting", "playing"].includes(stage))
			toast(`You are no longer in ${name}.`);
	}
	const [before, wanted] = [feed, now].map(({ games }) => games.filter(isAwaited).map(nameOf));
	if (wanted.some((name) => !before.includes(name))) play([523, 784], 0.13);
	for (const name of dismissed) if (!wanted.includes(name)) dismissed.delete(name);
	feed = now;
	draw();
}

/** @param {OwnGame} game @returns {Promise<boolean>} */
const isSeatInUse = ({ room, seat }) =>
	new Promise((answer) => {
		const peek = new AbortController();
		const live = new LiveRoom(room, undefined, peek.signal, (message) => {
			if (message.type === "offline") return;
			answer(message.type !== "snapshot" || message.online[seat ?? 0]);
			peek.abort();
		});
		live.preview = true;
	});

/** A ladder or tournament game is forfeited if nobody comes, so it opens by itself. */
async function openArrangedGame() {
	const game = feed.games.find((each) => each.event && each.call === "begin" && isWanted(each));
	if (!game || isPlayingHere()) return;
	const { room } = game;
	if (!openAt.has(room)) openAt.set(room, performance.now() + (roomHere() ? LINGER_MS : LEAD_MS));
	const isBusy = document.hidden || document.querySelector("dialog[open]");
	if (isBusy || held(room).at || performance.now() < Number(openAt.get(room))) return;
	openAt.set(room, Infinity);
	if ((await isSeatInUse(game)) || room === roomHere()) return;
	hold(room, { token: recall("key") });
	go(`r/${room}`);
}

document.querySelector("main")?.before(bar);
onFeed(hear);
onStored(draw);
addEventListener("popstate", draw);
setInterval(() => {
	draw();
	openArrangedGame();
}, 500);
