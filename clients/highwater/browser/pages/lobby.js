import { codeInput } from "../kit/codes.js";
import { field, fill, h, keyed, rowForm } from "../kit/dom.js";
import { eitherSignal, fillPage } from "../kit/router.js";
import { forget, heldRooms, remember } from "../kit/storage.js";
import { keepFresh, listGames, listRooms } from "../net/api.js";
import { onFeed } from "../net/feed.js";
import { playerName } from "../room/start.js";
import { gameCard, saveLoader } from "./game-card.js";
import { openCode } from "./open-code.js";
import { CALLS, recentGames } from "./own-games.js";
import { seatNames, thumbnail } from "./thumbnail.js";

/** @typedef {{id: string, game: string, status: string, seats: Seat[], locked?: boolean}} Listed */

const REFRESH_MS = 4000;
/** A refresh that takes longer than this is an outage. */
const LATE_MS = 3000;
const MOST_LIVE = 12;
const RECENT = 10;

/** A titled row of thumbnails, which keep playing while the list changes. @param {string} title @param {(room: Listed) => string} titleOf @param {AbortSignal} signal */
function thumbnailList(title, titleOf, signal) {
	const list = h("div.tiles");
	const element = h("section.stack", { hidden: true }, h("h2", {}, title), list);
	/** @type {Map<string, ReturnType<typeof thumbnail> & {gone: AbortController}>} */
	const shown = new Map();
	/** @param {Listed[]} listed */
	function update(listed) {
		for (const [id, { element, gone }] of shown) {
			if (listed.some((room) => room.id === id)) continue;
			gone.abort();
			element.remove();
			shown.delete(id);
		}
		for (const room of listed) {
			if (!shown.has(room.id)) {
				const gone = new AbortController();
				const made = thumbnail(room.id, titleOf(room), eitherSignal(signal, gone.signal));
				shown.set(room.id, { ...made, gone });
				list.append(made.element);
			}
			shown.get(room.id)?.describe(room);
		}
		element.hidden = !shown.size;
	}
	return { element, update };
}

/** A titled list of links to rooms. @param {string} title @param {Listed[]} list @param {(room: Listed) => string} titleOf */
function roomLinks(title, list, titleOf) {
	const link = (/** @type {Listed} */ room) => {
		const note = h("span.muted", {}, titleOf(room), room.locked && " · password");
		return h(
			"li",
			{},
			h("a.button.row", { href: `r/${room.id}` }, h("span", {}, seatNames(room.seats)), note),
		);
	};
	return list.length > 0 && [h("h2", {}, title), h("ul.row", {}, list.map(link))];
}

/** @type {Page} */
export async function show(page, signal) {
	const games = await listGames();
	if (signal.aborted) return;
	const titleOf = (/** @type {{game: string}} */ { game }) =>
		games.find(({ name }) => name === game)?.title ?? game;
	const name = h("input", {
		value: playerName(),
		maxlength: 32,
		oninput: () => remember("name", name.value.trim()),
	});
	const code = codeInput({ name: "code", required: true });
	const open = () => openCode(code.value);
	const yours = thumbnailList("Your games", titleOf, signal);
	const live = thumbnailList("Live now", titleOf, signal);
	yours.element.classList.add("own");
	const recent = h("section.stack");
	const showRecent = keyed(recent);
	/** @type {string[]} */
	let own = [];
	onFeed((feed) => {
		own = feed.games.map(({ room }) => room);
		const newest = feed.games.toSorted(
			(a, b) => +!!b.owned - +!!a.owned || (b.made_at ?? 0) - (a.made_at ?? 0),
		);
		const over = newest.filter(({ status }) => status === "finished");
		for (const { room } of over.splice(RECENT)) forget(room);
		showRecent(over, () => recentGames(over, titleOf));
		const going = newest.filter(({ status }) => status !== "finished");
		yours.update(
			going.map((game) => ({ ...game, id: game.room, status: game.call ? CALLS[game.call] : game.status })),
		);
	}, signal);
	const waiting = h("section.stack");
	const showWaiting = keyed(waiting);
	const outage = h("p.outage", { role: "alert" });

	fillPage(
		page,
		"",
		"lobby stack",
		h(
			"div.hero",
			{},
			h(
				"div",
				{},
				h("h1", {}, "Come on in."),
				h("p", {}, "Pick a game, send the link, and play. No account needed."),
			),
			rowForm([field("Your name", name), field("Room code", code)], "Open", open, ""),
		),
		yours.element,
		h("div.games", {}, games.map(gameCard)),
		h("div.row", {}, saveLoader()),
		waiting,
		recent,
		live.element,
		outage,
	);

	async function refresh() {
		if (document.hidden) return;
		const late = setTimeout(
			() => outage.textContent || fill(outage, "No connection. Trying again…"),
			LATE_MS,
		);
		const lists = [
			"status=waiting&attended=true&limit=200",
			"channel=true&status=playing",
			"status=playing",
		].map(listRooms);
		const mine = [...heldRooms(), ...own];
		const [open, channels, playing] = (await Promise.all(lists)).map((list) =>
			list.filter(({ id }) => !mine.includes(id)),
		);
		clearTimeout(late);
		fill(outage);
		if (signal.aborted) return;
		showWaiting(open, () => roomLinks("Waiting for a player", open, titleOf));
		const others = playing.filter(({ channel }) => !channel).sort((a, b) => b.watchers - a.watchers);
		live.update([...channels, ...others].slice(0, MOST_LIVE));
	}
	await keepFresh(refresh, signal, REFRESH_MS);
}
