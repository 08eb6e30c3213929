// What can be done in a live room, besides playing.

import {
	attempt,
	button,
	copyField,
	dialog,
	download,
	field,
	h,
	isGameKey,
	keyed,
	toast,
} from "../kit/dom.js";
import { go, reopen } from "../kit/router.js";
import { forget, recall } from "../kit/storage.js";
import { api, request } from "../net/api.js";
import { playerName, sit, startRoom } from "./start.js";

const SPEEDS = [1, 2, 4, 8, 16, 60, 250, 1000];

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
	const fields = [field("Name", name), locked && field("Password", password)];
	return h("form.row", { onsubmit: attempt(join) }, fields, h("button.primary", {}, "Join"));
}

/** @param {Table} table @param {string} url */
function invitation({ id }, url) {
	const qr = h("img.qr", { src: `v1/qr.svg?room=${id}`, alt: "The link as a QR code" });
	const text = h("p", {}, "Send the link, let them scan it, or read out the code ", h("b.code", {}, id));
	const local = /^(localhost|127\.|\[::1)/.test(new URL(url).hostname);
	const caveat = h(
		"p.muted",
		{},
		"This link works only on this machine. For others, run ",
		h("code", {}, "highwater serve --lan"),
	);
	return [copyField("Invite link", url), h("div.invite", {}, qr, text), local && caveat];
}

/** @param {Table} table @param {string} what @param {number} [value] */
function control(table, what, value) {
	const { host, token } = table.tokens;
	return table.call("POST", "control", { do: what, value }, host ?? token);
}

/** @param {Table} table */
const togglePause = (table) => control(table, table.state.paused ? "resume" : "pause");

/** @param {Table} table */
function paceControls(table) {
	const pause = button("", () => togglePause(table));
	const options = [...new Set([...SPEEDS, table.state.pace?.steps_per_s ?? 4])]
		.sort((a, b) => a - b)
		.map((value) => h("option", { value }, `${value} a second`));
	const onchange = () => control(table, "speed", +speed.value).catch(toast);
	const speed = h("select", { "aria-label": "Speed", onchange }, options);
	const [showPause, showSpeed] = [keyed(pause), keyed(h("i"))];
	table.watchers.push(() => {
		const { paused, pace } = table.state;
		showPause(paused, () => (paused ? "Resume" : "Pause"));
		showSpeed(pace, () => void Object.assign(speed, { value: pace?.steps_per_s }));
	});
	return [pause, table.timing === "simulation" && [button("Step", () => control(table, "step")), speed]];
}

/** @param {Table} table */
function resign(table) {
	const { turn } = table.state;
	// At a shared keyboard, it is the player to move who gives up.
	const guest = table.hands.length > 1 && turn !== table.seat;
	const confirm = async () => {
		box.close();
		await table.call(
			"DELETE",
			`seats/${guest ? turn : table.seat}`,
			undefined,
			guest ? table.tokens.partner : undefined,
		);
	};
	const box = dialog("Resign this game?", button("Yes, resign", confirm, ".danger"));
}

/** @param {Table} table */
async function leave(table) {
	const { host } = table.tokens;
	await (host
		? api("DELETE", `rooms/${table.id}`, undefined, host)
		: table.call("DELETE", `seats/${table.seat}`));
	forget(table.id);
	go("./");
}

/** @param {Table} table */
async function rematch(table) {
	const { token, partner } = table.tokens;
	for (const asker of [token, partner]) if (asker) await table.call("POST", "rematch", {}, asker);
}

/** @param {Table} table @param {Wire} info @param {Wire} options */
async function sameSeed(table, info, options) {
	const { seed, state } = await api("GET", `rooms/${table.id}`);
	const bot = state.seats.find((/** @type {Wire} */ seat) => seat?.bot)?.name;
	const opponent = {
		bot: info.seats > 1 && info.house_bots.includes(bot) && bot,
		partner: !!table.tokens.partner,
	};
	await startRoom(
		info,
		{ seed, options, pace: state.pace && { steps_per_s: state.pace.steps_per_s } },
		opponent,
	);
}

/** The buttons that suit the room just now. @param {Table} table @param {Wire} info @param {Wire} details from its GET */
export function actions(table, info, details) {
	const element = h("div.stack");
	const show = keyed(element);
	const { seat, timing, signal } = table;
	const { host } = table.tokens;
	const seated = seat !== null;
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
		const mayResign = seated && timing !== "lasting";
		const buttons = [pace, mayResign && button("Resign", () => resign(table))];
		return [table.state.seats.includes(null) && join, h("div.row", {}, buttons)];
	}

	/** The ladder's or tournament's page, which leads its players on to their next game. */
	function onward() {
		const path = details.event === "ladder" ? "arena" : `t/${details.event}`;
		if (seated && details.state.status !== "finished") setTimeout(() => signal.aborted || go(path), 6000);
		return h("a.button.primary", { href: path }, seated ? "Continue" : "Standings");
	}

	function finished() {
		const { next, rematch: asked } = table.state;
		const offer = asked?.includes(true)
			? "Accept the rematch"
			: table.state.seats.length > 1
				? "Rematch"
				: "Play again";
		const again =
			seated &&
			(asked?.[seat] ? h("p", {}, "Rematch offered…") : button(offer, () => rematch(table), ".primary"));
		return h(
			"div.row",
			{},
			next
				? h("a.button.primary", { href: `r/${next}` }, "Go to the next game")
				: details.event
					? onward()
					: again,
			h("a.button", { href: `replay?room=${table.id}` }, "Watch the replay"),
			options && button("The same seed again", () => sameSeed(table, info, options)),
		);
	}

	table.watchers.push(() => {
		const { status, seats, next, rematch } = table.state;
		show([status, seats, next, rematch], { waiting, playing, finished }[status]);
	});
	const pauseKey = (/** @type {KeyboardEvent} */ event) =>
		event.code === "KeyP" && !event.repeat && isGameKey(event) && togglePause(table).catch(toast);
	function pauseIfHidden() {
		const { status, paused } = table.state;
		if (document.hidden && status === "playing" && !paused) control(table, "pause").catch(toast);
	}
	if (paced) addEventListener("keydown", pauseKey, { signal });
	if (paced && timing === "real-time") addEventListener("visibilitychange", pauseIfHidden, { signal });
	return element;
}

/** Sharing and downloads. @param {Table} table @param {string} url */
export function extras(table, url) {
	/** @param {string} text @param {string} route @param {string} suffix */
	const save = (text, route, suffix) =>
		button(text, async () => {
			const reply = await request("GET", `rooms/${table.id}/${route}`);
			download(`${table.game}-${table.id}${suffix}`, await reply.blob());
		});
	return h(
		"details.card",
		{},
		h("summary", {}, "Share and download"),
		h(
			"div.row",
			{},
			button("Share", () => dialog("Share this room", invitation(table, url))),
			table.saves && [
				save("Save", "board", "-save.txt"),
				save("Starting board", "board?at=start", "-start.txt"),
			],
			save("Log", "log", ".log"),
			save("Replay", "replay", ".jsonl"),
		),
	);
}
