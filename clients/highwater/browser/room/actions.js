// What can be done in a live room, besides playing.

import { ask, button, field, h, keyed, rowForm } from "../kit/dom.js";
import { go, reopen } from "../kit/router.js";
import { forget, recall } from "../kit/storage.js";
import { api } from "../net/api.js";
import { paceControls } from "./pace.js";
import { invitation } from "./sharing.js";
import { closeRoom, playerName, sit, startRoom } from "./start.js";

/** @param {Table} table @param {boolean} locked */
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

/** @param {Table} table */
function resign(table) {
	const { turn } = table.state;
	// At a shared keyboard, it is the player to move who gives up.
	const guest = table.controllers.length > 1 && turn !== table.seat;
	const [seat, token] = guest ? [turn, table.tokens.partner] : [table.seat];
	ask("Resign this game?", "", "Yes, resign", () => table.call("DELETE", `seats/${seat}`, undefined, token));
}

/** @param {Table} table */
async function leave(table) {
	await (table.tokens.host ? closeRoom(table) : table.call("DELETE", `seats/${table.seat}`));
	forget(table.id);
	go("./");
}

/** @param {Table} table */
async function rematch(table) {
	const { token, partner } = table.tokens;
	for (const asker of [token, partner]) if (asker) await table.call("POST", "rematch", {}, asker);
}

/** A new room like this one. @param {Table} table @param {Wire} info @param {Wire} options */
async function repeat(table, info, options, sameSeed = false) {
	const { seed, state } = await api("GET", `rooms/${table.id}`);
	const bot = state.seats.find((/** @type {Wire} */ seat) => seat?.bot)?.name;
	const opponent = {
		bot: info.seats > 1 && info.house_bots.includes(bot) && bot,
		partner: !!table.tokens.partner,
	};
	const pace = state.pace && { steps_per_s: state.pace.steps_per_s };
	await startRoom(info, { seed: sameSeed ? seed : undefined, options, pace }, opponent);
}

/** The buttons that suit the room just now. @param {Table} table @param {Wire} info @param {Wire} details from its GET */
export function actions(table, info, details) {
	const element = h("div.stack");
	const show = keyed(element);
	const { seat, timing, signal } = table;
	const { host } = table.tokens;
	const seated = seat !== null;
	const lasting = timing === "lasting";
	const paced = timing === "simulation" ? host : timing === "real-time" && seated;
	const pace = paced && paceControls(table);
	const join = !seated && joinForm(table, details.locked);
	// A board file's text is known only to whoever sent it.
	const options = table.tokens.options ?? (!details.custom ? {} : timing === "simulation" && table.options);

	function waiting() {
		const seatBot = (/** @type {string} */ bot) =>
			button(bot, () => table.call("POST", "seats", { house_bot: bot }, host));
		const bots = host ? info.house_bots.map(seatBot) : [];
		const offer = bots.length > 0 && [h("b", {}, "Or play a bot"), h("div.row", {}, bots)];
		const cancel = button(host ? "Cancel" : "Leave", () => leave(table), ".quiet");
		return [join, (host || seated) && [invitation(table, details.url), offer, cancel]];
	}

	function playing() {
		const buttons = [pace, seated && !lasting && button("Resign", () => resign(table))];
		return [table.state.seats.includes(null) && join, h("div.row", {}, buttons)];
	}

	/** The ladder's or tournament's page, which leads its players on to their next game. */
	function onward() {
		const path = details.event === "ladder" ? "arena" : `t/${details.event}`;
		if (seated && details.state.status !== "finished") setTimeout(() => signal.aborted || go(path), 6000);
		return h("a.button.primary", { href: path }, seated ? "Continue" : "Standings");
	}

	function finished() {
		const { next, rematch: asked, seats, result } = table.state;
		const needed = seats.slice(0, result?.scores.length);
		const offer = asked?.includes(true) ? "Accept the rematch" : needed[1] ? "Rematch" : "Play again";
		function again() {
			if (next) return h("a.button.primary", { href: `r/${next}` }, "Go to the next game");
			if (details.event) return onward();
			if (lasting || needed.includes(null) || result?.reason === "removed") return;
			if (seated && asked?.[seat]) return h("p", {}, "Rematch offered…");
			if (seated) return button(offer, () => rematch(table), ".primary");
			return paced && options && button("Another run", () => repeat(table, info, options), ".primary");
		}
		return h(
			"div.row",
			{},
			again(),
			h("a.button", { href: `replay?room=${table.id}` }, "Watch the replay"),
			options && button("The same seed again", () => repeat(table, info, options, true)),
		);
	}

	table.watchers.push(() => {
		const { status, seats, next, rematch } = table.state;
		show([status, seats, next, rematch], { waiting, playing, finished }[status]);
	});
	return element;
}
