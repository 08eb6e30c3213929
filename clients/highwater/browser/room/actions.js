// What can be done in a live room, besides playing.

import { ask, button, field, fill, h, keyed, rowForm } from "../kit/dom.js";
import { go, reopen } from "../kit/router.js";
import { forget, recall } from "../kit/storage.js";
import { api } from "../net/api.js";
import { dailyTable } from "./daily.js";
import { paceControls } from "./pace.js";
import { invitation } from "./sharing.js";
import { closeRoom, fillWithBots, playerName, sit, startRoom } from "./start.js";
import { nameOf } from "./states.js";

/** @param {ShownRoom} room @param {boolean} locked */
function joinForm({ id, game }, locked) {
	const name = h("input", {
		value: recall("name"),
		placeholder: "Anything you like",
		autocomplete: "nickname",
	});
	const password = h("input", { type: "password", required: true });
	async function join() {
		await sit(id, game, password.value || undefined, name.value.trim() || playerName());
		reopen();
	}
	return rowForm([field("Name", name), locked && field("Password", password)], "Join", join);
}

/** @param {ShownRoom} room */
const stillPlaying = ({ localSeats, state }) => localSeats.filter((seat) => !state.left?.includes(seat));

/** @param {ShownRoom} room @param {string[]} bots @param {string} host */
function botOffer(room, bots, host) {
	/** @param {string} title @param {(bot: string) => unknown} seat */
	const row = (title, seat) => [
		h("b", {}, title),
		h(
			"div.row",
			{ role: "group", "aria-label": title },
			bots.map((bot) => button(bot, () => seat(bot))),
		),
	];
	const one = (/** @type {string} */ bot) => room.call("POST", "seats", { house_bot: bot }, host);
	if (room.state.seats.length <= 2) return row("Or play a bot", one);
	const several = room.state.seats.filter((seat) => !seat).length > 1;
	return [
		row("Give the next seat to a bot", one),
		several && row("Fill every seat with bots", (bot) => fillWithBots(room.id, bot, host)),
	];
}

/** @param {ShownRoom} room */
function resign(room) {
	const { waiting, state } = room;
	// At a shared keyboard, it is the player to move who gives up.
	const playing = stillPlaying(room);
	const seat =
		[room.seat ?? 0, ...playing].find((n) => playing.includes(n) && waiting.includes(n)) ?? playing[0];
	const whose = room.localSeats.length > 1 ? `${nameOf(state, seat)} will lose. ` : "";
	const others = state.teams ? "Your team may lose with you." : "The others may play on without you.";
	const send = () => room.call("DELETE", `seats/${seat}`, undefined, room.tokenOf(seat));
	ask("Resign this game?", whose + (state.seats.length > 2 ? others : ""), "Yes, resign", send);
}

/** @param {ShownRoom} room */
async function leave(room) {
	await (room.tokens.host ? closeRoom(room) : room.call("DELETE", `seats/${room.localSeats[0]}`));
	forget(room.id);
	go("./");
}

/** @param {ShownRoom} room */
async function rematch(room) {
	const { token, partner } = room.tokens;
	for (const asker of [token, partner]) if (asker) await room.call("POST", "rematch", {}, asker);
}

/** A new room like this one, with its seed. @param {ShownRoom} room @param {GameInfo} info @param {Fields} options */
async function repeat(room, info, options) {
	const { seed, state } = await api("GET", `rooms/${room.id}`);
	const bot = state.seats.find((seat) => seat?.bot)?.name ?? "";
	const opponent = {
		bot: state.seats.length > 1 && info.house_bots.includes(bot) ? bot : undefined,
		partner: !!room.tokens.partner,
	};
	const pace = state.pace && { steps_per_s: state.pace.steps_per_s };
	await startRoom(info, { seed, options, pace }, opponent);
}

/** The buttons that suit the room just now. @param {ShownRoom} room @param {GameInfo} info @param {RoomDetails} details from its GET */
export function actions(room, info, details) {
	const element = h("div.stack");
	const show = keyed(element);
	const { seat, timing, signal } = room;
	const { host } = room.tokens;
	const seated = seat !== null;
	const { owned } = details;
	const paced = timing === "simulation" ? host : timing === "real-time" && seated;
	const pace = paced && paceControls(room);
	const join = !seated && joinForm(room, details.locked || (!!owned && details.state.status === "playing"));
	// A board file's text is known only to whoever sent it.
	const options = room.tokens.options ?? (!details.custom ? {} : timing === "simulation" && room.options);

	const best = () =>
		details.day && [h("h2", {}, `The best of ${details.day}`), dailyTable(room, details.day)];

	function seedLine() {
		const line = h("p.muted");
		const tell = (/** @type {RoomDetails} */ { seed }) =>
			seed != null && fill(line, "Seed ", h("code", {}, seed));
		if (!details.day) api("GET", `rooms/${room.id}`).then(tell, () => {});
		return line;
	}

	function waiting() {
		const offer = host && info.house_bots.length > 0 && botOffer(room, info.house_bots, host);
		const close = () =>
			ask("Close this room?", "Its link stops working.", "Yes, close it", () => leave(room));
		const cancel = button(host ? "Cancel" : "Leave", host ? close : () => leave(room), ".quiet");
		return [join, (host || seated) && [invitation(room, details.url), offer, cancel]];
	}

	function playing() {
		const buttons = [pace, stillPlaying(room).length > 0 && !owned && button("Resign", () => resign(room))];
		return [room.state.seats.includes(null) && join, h("div.row", {}, buttons), best()];
	}

	/** The ladder's or tournament's page, which leads its players on to their next game. */
	function eventLink() {
		const path = details.event === "ladder" ? "arena" : `t/${details.event}`;
		if (seated && details.state.status !== "finished") setTimeout(() => signal.aborted || go(path), 6000);
		return h("a.button.primary", { href: path }, seated ? "Continue" : "Standings");
	}

	function finished() {
		const { next, rematch: asked, seats, result } = room.state;
		const needed = seats.slice(0, result?.scores.length);
		const offer = asked?.includes(true) ? "Accept the rematch" : needed[1] ? "Rematch" : "Play again";
		function again() {
			if (next) return h("a.button.primary", { href: `r/${next}` }, "Go to the next game");
			if (details.event) return eventLink();
			if (owned || needed.includes(null) || result?.reason === "removed") return;
			if (seated && asked?.[seat]) return h("p", {}, "Rematch offered…");
			if (seated) return button(offer, () => rematch(room), ".primary");
			return paced && button("Another run", () => room.call("POST", "rematch", {}, host), ".primary");
		}
		const buttons = h(
			"div.row",
			{},
			again(),
			h("a.button", { href: `replay?room=${room.id}` }, "Watch the replay"),
			options && !details.day && button("The same seed again", () => repeat(room, info, options)),
		);
		return [buttons, best() || (seats.length < 2 && !owned && seedLine())];
	}

	room.onUpdate(() => {
		const { status, seats, next, rematch, left } = room.state;
		show([status, seats, next, rematch, left], { waiting, playing, finished }[status]);
	});
	return element;
}
