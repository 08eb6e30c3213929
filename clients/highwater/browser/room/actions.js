// What can be done in a live room, besides playing. The server says which of it applies.

import { ask, button, field, fill, h, keyed, rowForm } from "../kit/dom.js";
import { go, reopen } from "../kit/router.js";
import { forget, recall } from "../kit/storage.js";
import { api } from "../net/api.js";
import { dailyTable } from "./daily.js";
import { paceControls } from "./pace.js";
import { rematchButtons } from "./rematch.js";
import { invitation } from "./sharing.js";
import { closeRoom, fillWithBots, playerName, sit } from "./start.js";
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

/** @param {ShownRoom} room @param {number[]} playing the seats here that may resign */
function resign(room, playing) {
	const { waiting, state } = room;
	// At a shared keyboard, it is the player to move who gives up.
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

/**
 * The buttons that suit the room just now. Give `offer` each `choices` message.
 * @param {ShownRoom} room @param {GameInfo} info @param {RoomDetails} details from its GET
 */
export function actions(room, info, details) {
	const element = h("div.stack");
	const show = keyed(element);
	const { signal } = room;
	const { host } = room.tokens;
	const seated = room.seat !== null;
	const { owned } = details;
	const join = !seated && joinForm(room, details.locked || (!!owned && details.state.status === "playing"));
	/** @type {Choices | undefined} */
	let choices;
	/** @type {ReturnType<typeof paceControls> | undefined} */
	let pace;
	let answer = "";
	const seatsThatMay = (/** @type {string} */ what) =>
		room.localSeats.filter((n) => choices?.seats[n]?.includes(what));
	const may = (/** @type {string} */ what) =>
		!!(seatsThatMay(what).length || (host && choices?.host.includes(what)) || choices?.anyone.includes(what));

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
		const offer =
			host && may("seat_bot") && info.house_bots.length > 0 && botOffer(room, info.house_bots, host);
		const close = () =>
			ask("Close this room?", "Its link stops working.", "Yes, close it", () => leave(room));
		const cancel = may("close")
			? button("Cancel", close, ".quiet")
			: may("leave") && button("Leave", () => leave(room), ".quiet");
		return [may("sit") && join, cancel && [invitation(room, details.url), offer, cancel]];
	}

	function playing() {
		if (may("pause")) pace ??= paceControls(room);
		const buttons = [
			pace,
			may("abort") && button("Abort", () => room.call("POST", "abort")),
			may("resign") && button("Resign", () => resign(room, seatsThatMay("resign"))),
		];
		return [may("sit") && join, h("div.row", {}, buttons), best()];
	}

	/** The ladder's or tournament's page, which leads its players on to their next game. */
	function eventLink() {
		const path = details.event === "ladder" ? "arena" : `t/${details.event}`;
		if (seated && details.state.status !== "finished") setTimeout(() => signal.aborted || go(path), 6000);
		return h("a.button.primary", { href: path }, seated ? "Continue" : "Standings");
	}

	function finished() {
		const { next, seats } = room.state;
		const { note, first, rest } = rematchButtons(room, may);
		const onward = next
			? h("a.button.primary", { href: `r/${next}` }, "Go to the next game")
			: details.event && eventLink();
		const replay = h("a.button", { href: `replay?room=${room.id}` }, "Watch the replay");
		return [
			h("p", { role: "status" }, note || answer),
			h("div.row", {}, onward || first, replay, rest),
			best() || (seats.length < 2 && !owned && seedLine()),
		];
	}

	function draw() {
		const { status, seats, next, same_seed: sameSeed } = room.state;
		if (choices)
			show([status, seats, next, sameSeed, choices, answer], { waiting, playing, finished }[status]);
	}

	room.onUpdate(({ events }) => {
		answer = events.findLast(({ kind }) => kind === "no_rematch")?.text ?? answer;
		draw();
	});
	return {
		element,
		/** @param {Choices} latest */
		offer(latest) {
			choices = latest;
			draw();
		},
	};
}
