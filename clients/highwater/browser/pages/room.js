import { loadView } from "../games/index.js";
import { button, fill, h, toast } from "../kit/dom.js";
import { go, reopen } from "../kit/router.js";
import { handOn, held, hold, lapse } from "../kit/storage.js";
import { api, gameInfo } from "../net/api.js";
import { LiveRoom } from "../net/live-room.js";
import { actions } from "../room/actions.js";
import { chatBox } from "../room/chat.js";
import { runClocks } from "../room/clocks.js";
import { frame } from "../room/frame.js";
import { keepLooking, matchAgain } from "../room/quick-match.js";
import { sharing } from "../room/sharing.js";
import { Table } from "../room/table.js";
import { problem } from "./problem.js";

/** Takes the seat that a `#move=CODE` link hands over. @param {string} id */
async function claimSeat(id) {
	const code = new URLSearchParams(location.hash.slice(1)).get("move");
	if (!code) return;
	history.replaceState(null, "", location.pathname);
	await api("POST", `rooms/${id}/claim`, { code }).then(({ token }) => hold(id, { token }), toast);
}

/** Explains a socket's final close. @param {HTMLElement} page @param {string} id @param {number} code @param {string} [token] */
function closed(page, id, code, token) {
	if (code === 4401) {
		// Unless this browser has just replaced the token, the seat is no longer ours.
		if (held(id).token === token) {
			hold(id, { token: undefined, partner: undefined });
			toast("That seat is no longer yours, so you are watching.");
		}
		reopen();
	} else if (code === 4409) {
		const back = button("Play here", reopen, ".primary");
		problem(
			page,
			"Open somewhere else",
			"Your seat is now in use in another tab or on another device.",
			back,
		);
	} else if (code === 4404) {
		if (matchAgain(id)?.catch(toast)) return;
		lapse(id);
		problem(page, "No such room", "This room has expired or was removed, or the link is mistyped.");
	} else problem(page, "Cannot connect", "The server did not understand this page. Reload it.");
}

/** Goes on to the rematch or the next day, where the same tokens work. @param {Table} table */
function followNext(table) {
	let before = table.state.next;
	table.watchers.push(() => {
		const { next } = table.state;
		if (next) handOn(table.id, next);
		if (next && !before) go(`r/${next}`, true);
		before = next;
	});
}

/** Connects the second player at this keyboard, if that seat is still ours. @param {Table} table @param {string} token */
const seatPartner = (table, token) =>
	new Promise((settled) => {
		const controller = new LiveRoom(table.id, token, table.signal, ({ type }) => {
			if (type === "snapshot") table.controllers[1] = controller;
			if (type === "snapshot" || type === "closed") settled(null);
		});
	});

/** Sounds the start and the end, and brings them into view. @param {Table} table */
function chime(table) {
	let before = table.state.status;
	table.watchers.push(() => {
		const { status, result } = table.state;
		const lost = table.controllers.length === 1 && result?.outcomes[table.seat ?? 0] === "loss";
		if (status === before) return;
		table.sound(!result ? [523, 784] : lost ? [392, 330, 262] : [523, 659, 784, 1047], 0.13);
		scrollTo(0, 0);
		before = status;
	});
}

/**
 * Builds the page round a room's first snapshot, and gives the listener for its messages.
 * @param {HTMLElement} page @param {LiveRoom} room @param {AbortSignal} signal
 * @returns {Promise<(message: Wire) => void>}
 */
async function furnish(page, room, signal) {
	const [info, details] = await Promise.all([
		gameInfo(room.game),
		api("GET", `rooms/${room.id}`),
		loadView(room.game),
	]);
	signal.throwIfAborted();
	const table = new Table("live", room, signal);
	const { partner, host } = table.tokens;
	// Here the owner's token does everything, and moving or replacing it voids the host's.
	if (host && room.timing === "lasting") table.keep({ host: undefined });
	if (room.seat !== null) {
		table.keep({ game: room.game });
		table.controllers.push(room);
		if (partner) await seatPartner(table, partner);
	}
	const parts = frame(page, table, info.title);
	const chat = chatBox(room);
	runClocks(room, parts.seats, table);
	followNext(table);
	chime(table);
	keepLooking(table).catch(toast);
	parts.lead.append(actions(table, info, details));
	parts.badge.role = "status";
	await table.mount();
	signal.throwIfAborted();
	parts.side.append(chat.element, sharing(table, details.url));
	if (room.state.status === "waiting" && room.seat === null) parts.lead.querySelector("input")?.focus();

	return (message) => {
		const { type, online } = message;
		const others = message.watchers - +(room.seat === null);
		if (type === "diff" || type === "snapshot") table.update(message.events ?? [], type !== "diff");
		if (type === "snapshot") chat.add(message.chat, message.chat.length > 0);
		if (type === "chat") chat.add([message]);
		if (type === "error" && !/replaced|bad_token|no_such_room|unavailable/.test(message.code)) toast(message);
		if (type === "offline") fill(parts.badge, h("b.link.lost", {}, "Reconnecting…"));
		if (!online) return;
		fill(
			parts.badge,
			h("span.link", {}, "Connected"),
			others > 0 && h("span", { "aria-hidden": "true" }, ` · ${others} watching`),
		);
		parts.seats.forEach(({ presence }, n) => {
			fill(presence, room.state.seats[n] && !online[n] && "away");
		});
	};
}

/** @type {Page} */
export async function show(page, leaving, id) {
	const ended = new AbortController();
	const signal = AbortSignal.any([leaving, ended.signal]);
	const waiting = h("p.notice.muted", { role: "status" }, "Connecting…");
	fill(page, waiting);
	await claimSeat(id);
	const { token } = held(id);
	/** Messages that come while the page is built. Diffs are in the mirror already. @type {Wire[]} */
	const early = [];
	/** @type {((message: Wire) => void) | undefined} */
	let listen;
	const room = await new Promise((ready) => {
		const live = new LiveRoom(id, token, signal, (message) => {
			if (message.type === "closed") {
				ended.abort();
				closed(page, id, message.code, token);
			} else if (listen) listen(message);
			else if (message.type !== "diff") early.push(message);
			if (message.type === "offline") waiting.textContent = "The server cannot be reached. Still trying…";
			if (message.type === "snapshot") ready(live);
		});
	});
	try {
		listen = await furnish(page, room, signal);
		early.forEach(listen);
	} catch (error) {
		if (signal.aborted) return;
		ended.abort();
		if (/** @type {Wire} */ (error).code !== "no_such_room") throw error;
		closed(page, id, 4404);
	}
}
