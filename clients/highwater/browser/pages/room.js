import { lookOf } from "../games/index.js";
import { packagedView } from "../games/packaged.js";
import { button, fill, h, toast } from "../kit/dom.js";
import { eitherSignal, go, reopen } from "../kit/router.js";
import { copyTokens, forgetIfOld, held, hold } from "../kit/storage.js";
import { api, gameInfo } from "../net/api.js";
import { LiveRoom } from "../net/live-room.js";
import { actions } from "../room/actions.js";
import { ownSeat, showUpDeadline } from "../room/arranged.js";
import { chatBox } from "../room/chat.js";
import { runClocks } from "../room/clocks.js";
import { frame } from "../room/frame.js";
import { liveChart } from "../room/live-chart.js";
import { outageNotice } from "../room/outage.js";
import { rightToSeeAll } from "../room/secrets.js";
import { sharing } from "../room/sharing.js";
import { ShownRoom } from "../room/shown-room.js";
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
		forgetIfOld(id);
		problem(page, "No such room", "This room has expired or was removed, or the link is mistyped.");
	} else problem(page, "Cannot connect", "The server did not understand this page. Reload it.");
}

/** Goes on to the rematch or the next run, where the same tokens work. @param {ShownRoom} room */
function followNext(room) {
	let before = room.state.next;
	room.onUpdate(() => {
		const { next } = room.state;
		if (next) copyTokens(room.id, next);
		if (next && !before) go(`r/${next}`, true);
		before = next;
	});
}

/** Connects the second player at this keyboard, if that seat is still ours. @param {ShownRoom} room @param {string} token */
const seatPartner = (room, token) =>
	new Promise((settled) => {
		const socket = new LiveRoom(room.id, token, room.signal, (message) => {
			const { type } = message;
			if (type === "snapshot") room.sockets[1] = socket;
			// Where all seats have the same state, the first socket's updates are enough.
			if (socket.state.waiting && type === "diff") room.update(message.events ?? [], false, socket);
			if (socket.state.waiting && type === "snapshot") room.update([], true, socket);
			if (type === "snapshot" || type === "closed") settled(null);
		});
	});

/** Sounds the start and the end, and brings them into view. @param {ShownRoom} room */
function playChimes(room) {
	let before = room.state.status;
	room.onUpdate(() => {
		const { status, result } = room.state;
		const lost = room.localSeats.length === 1 && result?.outcomes[room.seat ?? 0] === "loss";
		if (status === before) return;
		room.sound(!result ? [523, 784] : lost ? [392, 330, 262] : [523, 659, 784, 1047], 0.13);
		scrollTo(0, 0);
		before = status;
	});
}

/**
 * Builds the page round a room's first snapshot, and gives the listener for its messages.
 * @param {HTMLElement} page @param {LiveRoom} live @param {AbortSignal} signal @param {boolean[]} online
 * @returns {Promise<(message: RoomMessage) => void>}
 */
async function buildPage(page, live, signal, online) {
	const [info, details] = await Promise.all([
		gameInfo(live.game),
		api("GET", `rooms/${live.id}`),
		lookOf(live.game).view(),
	]);
	const offer = info.seats > 1 && live.seat === null && (await ownSeat(live, online));
	signal.throwIfAborted();
	const room = new ShownRoom("live", live, signal);
	const { partner, host } = room.tokens;
	// In an owned room the owner's token does everything, and moving or replacing it voids the host's.
	if (host && details.owned) room.storeTokens({ host: undefined });
	if (live.seat !== null) {
		room.storeTokens({ game: live.game });
		room.sockets.push(live);
		if (partner) await seatPartner(room, partner);
	}
	if (live.seat === null && info.secrets) {
		room.right = await rightToSeeAll(live.id, live.state, details.event);
		signal.throwIfAborted();
		if (room.right) live.watchAll(room.right.token);
	}
	const parts = frame(page, room, info.title);
	const chat = chatBox(live, signal);
	const showOutage = outageNotice(page, live);
	runClocks(live, parts.seats, room);
	followNext(room);
	playChimes(room);
	parts.lead.append(showUpDeadline(live, room), offer || "");
	const buttons = actions(room, info, details);
	parts.lead.append(buttons.element);
	parts.badge.role = "status";
	parts.side.append(liveChart(room, packagedView(info)));
	await room.mount(packagedView(info));
	signal.throwIfAborted();
	page.append(chat.sign);
	parts.side.append(chat.element, sharing(room, details.url));
	let wantsFocus = live.state.status === "waiting" && live.seat === null;

	return (message) => {
		const { type } = message;
		if (type === "diff") room.update(message.events ?? [], false);
		if (type === "choices") {
			buttons.offer(message);
			if (wantsFocus) parts.lead.querySelector("input")?.focus();
			wantsFocus = false;
		}
		if (type === "snapshot") room.update([], true);
		if (type === "snapshot") chat.add(message.chat, message.chat.length > 0);
		if (type === "chat") chat.add([message]);
		if (type === "chat" && !room.localSeats.includes(message.seat)) chat.point(message);
		if (type === "error" && !/replaced|bad_token|no_such_room|unavailable/.test(message.code))
			toast(message.message);
		if (type === "offline" || type === "snapshot") showOutage();
		if (type === "offline") fill(parts.badge, h("b.link.lost", {}, "Reconnecting…"));
		if (!("online" in message)) return;
		const others = message.watchers - +(live.seat === null);
		fill(
			parts.badge,
			h("span.link", {}, "Connected"),
			others > 0 && h("span", { "aria-hidden": "true" }, ` · ${others} watching`),
		);
		parts.seats.forEach(({ presence }, n) => {
			fill(presence, live.state.seats[n] && !message.online[n] && "away");
		});
	};
}

/** @type {Page} */
export async function show(page, leaving, id) {
	const ended = new AbortController();
	const signal = eitherSignal(leaving, ended.signal);
	const waiting = h("p.notice.muted", { role: "status" }, "Connecting…");
	fill(page, waiting);
	await claimSeat(id);
	const { token } = held(id);
	/** Messages that come while the page is built. Diffs are in the mirror already. @type {RoomMessage[]} */
	const early = [];
	/** @type {((message: RoomMessage) => void) | undefined} */
	let listen;
	/** @type {LiveRoom} */
	const live = await new Promise((ready) => {
		const socket = new LiveRoom(id, token, signal, (message) => {
			if (message.type === "closed") {
				ended.abort();
				closed(page, id, message.code, token);
			} else if (listen) listen(message);
			else if (message.type !== "diff") early.push(message);
			if (message.type === "offline") waiting.textContent = "The server cannot be reached. Still trying…";
			if (message.type !== "snapshot") return;
			socket.send({ type: "choices" });
			ready(socket);
		});
	});
	try {
		const online = early.find((message) => message.type === "snapshot")?.online ?? [];
		listen = await buildPage(page, live, signal, online);
		early.forEach(listen);
	} catch (error) {
		if (signal.aborted) return;
		ended.abort();
		if (/** @type {Refusal} */ (error).code !== "no_such_room") throw error;
		closed(page, id, 4404);
	}
}
