import { lookOf } from "../games/index.js";
import { packagedFile } from "../games/packaged.js";
import { codeInput } from "../kit/codes.js";
import { button, field, h, keyed, rowForm } from "../kit/dom.js";
import { fillPage } from "../kit/router.js";
import { copyTokens, forget, forgetIfOld, heldRooms, remember } from "../kit/storage.js";
import { api, keepFresh, listGames, listRooms } from "../net/api.js";
import { quickMatch } from "../room/quick-match.js";
import { playerName, startRoom } from "../room/start.js";
import { newRoomDialog } from "./new-room.js";
import { openCode } from "./open-code.js";
import { seatNames, thumbnail } from "./thumbnail.js";

/** @typedef {RoomFacts & Pick<RoomState, "status" | "seats">} Listed */

const REFRESH_MS = 4000;
const MOST_LIVE = 12;
const QUICK_PRESETS = 3;
const RECENT = 6;
const VERBS = { turns: "Play", "real-time": "Play", simulation: "Run", lasting: "Start" };

/** @param {GameInfo} info */
function gameCard(info) {
	const { title, summary, seats, owned, house_bots: bots } = info;
	// They are listed from the weakest, and the middle one suits a newcomer.
	const bot = bots[Math.floor(bots.length / 2)];
	const { art, verb = VERBS[info.timing] ?? "Play" } = lookOf(info.name);
	/** @param {Fields} settings @param {Company} [company] */
	const start = (settings, company) =>
		owned || info.presets
			? newRoomDialog(info, seats > 1 ? "Start" : verb, { ...company, listed: settings.listed !== false })
			: startRoom(info, settings, company);
	// A game that runs by itself can be watched or played, so its first presets are one click away.
	const quick = (info.timing === "simulation" ? info.presets : undefined)
		?.slice(0, QUICK_PRESETS)
		.map(({ title, settings }, n) => button(title, () => startRoom(info, settings), n ? "" : ".primary"));
	const study = info.study && h("a.button.quiet", { href: `study?game=${info.name}` }, "Study");
	const ways =
		seats > 1
			? [
					button(seats > 2 ? "Play friends" : "Play a friend", () => start({ listed: false }), ".primary"),
					bot && button(seats > 2 ? "Play bots" : "Play a bot", () => start({}, { bot })),
					button("Quick match", () => quickMatch(info)),
					seats === 2 && button("One keyboard", () => start({ clock: null }, { partner: true })),
				]
			: (quick ?? button(verb, () => start({}), ".primary"));
	return h(
		`section.card.game${seats > 1 ? ".versus" : ""}`,
		{ "aria-label": title },
		h("img", { src: packagedFile(info, "art.svg") ?? `static/games/${art}`, alt: "" }),
		h("h2", {}, title),
		h("p.muted", {}, summary),
		h("div.row", {}, ways, !owned && button("Options", () => newRoomDialog(info), ".quiet"), study),
	);
}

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
				const made = thumbnail(room.id, titleOf(room), AbortSignal.any([signal, gone.signal]));
				shown.set(room.id, { ...made, gone });
				list.append(made.element);
			}
			shown.get(room.id)?.describe(room);
		}
		element.hidden = !shown.size;
	}
	return { element, update };
}

/** One of this browser's rooms, or the one that has followed it. @param {string} id @returns {Promise<Listed | undefined>} */
async function ownRoom(id) {
	const room = await api("GET", `rooms/${id}`).catch(
		({ code }) => void (code === "no_such_room" && forgetIfOld(id)),
	);
	const { next } = room?.state ?? {};
	if (!next) return room && { ...room, ...room.state, game: room.game };
	const isNew = copyTokens(id, next);
	forget(id);
	return isNew ? ownRoom(next) : undefined;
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
	const [games, ...found] = await Promise.all([listGames(), ...heldRooms().map(ownRoom)]);
	if (signal.aborted) return;
	const own = found.filter((room) => !!room).sort((a, b) => +!!b.owned - +!!a.owned);
	const over = own.filter(({ status }) => status === "finished");
	for (const { id } of over.splice(RECENT)) forget(id);
	const titleOf = (/** @type {Listed} */ { game }) => games.find(({ name }) => name === game)?.title ?? game;
	const name = h("input", { value: playerName(), oninput: () => remember("name", name.value.trim()) });
	const code = codeInput({ name: "code", required: true });
	const open = () => openCode(code.value);
	const yours = thumbnailList("Your games", titleOf, signal);
	const live = thumbnailList("Live now", titleOf, signal);
	yours.element.classList.add("own");
	yours.update(own.filter(({ status }) => status !== "finished"));
	const waiting = h("section.stack");
	const showWaiting = keyed(waiting);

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
		waiting,
		live.element,
		h("section.stack", {}, roomLinks("Your recent games", over, titleOf)),
	);

	async function refresh() {
		if (document.hidden) return;
		const lists = ["status=waiting", "channel=true&status=playing", "status=playing"].map(listRooms);
		const mine = heldRooms();
		const [open, channels, playing] = (await Promise.all(lists)).map((list) =>
			list.filter(({ id }) => !mine.includes(id)),
		);
		if (signal.aborted) return;
		showWaiting(open, () => roomLinks("Waiting for a player", open, titleOf));
		const others = playing.filter(({ channel }) => !channel).sort((a, b) => b.watchers - a.watchers);
		live.update([...channels, ...others].slice(0, MOST_LIVE));
	}
	await keepFresh(refresh, signal, REFRESH_MS);
}
