// Signing in, and the seats that an account's key stands for.

import { ask, button, copyField, dialog, field, h, rowForm, toast } from "../kit/dom.js";
import { go, reopen } from "../kit/router.js";
import { forget, held, heldRooms, hold, recall, remember } from "../kit/storage.js";
import { api } from "../net/api.js";

export const key = () => recall("key");

/** @param {string} [query] names the game whose rating is wanted */
export async function whoAmI(query = "") {
	try {
		return key() ? await api("GET", `me?${query}`, undefined, key()) : undefined;
	} catch (error) {
		if (/** @type {Refusal} */ (error).code !== "bad_token") throw error;
	}
}

/** Notes the event that this browser plays in. The account's other games may be a bot's. @param {string} [event] */
export const followEvent = (event) => remember("event", event);

/** @param {string} room @param {string} event */
export function play(room, event) {
	followEvent(event);
	hold(room, { token: key() });
	go(`r/${room}`);
}

/** A button that opens a game. A new game of this browser's event opens by itself. @param {string} room @param {string} event */
export function playButton(room, event) {
	if (!held(room).at && recall("event") === event) play(room, event);
	return button("Your game is on: play", () => play(room, event), ".primary");
}

/** @param {string} [next] */
function changeKey(next) {
	for (const id of heldRooms()) if (held(id).token === key()) forget(id);
	remember("key", next);
}

function showKey() {
	const advice = "It signs you in, so keep a copy, and keep it secret.";
	dialog("Your key", h("p", {}, advice), copyField("Your key", key() ?? ""));
}

/** Signs in, making an account if need be. @param {() => Promise<unknown>} [then] */
export async function signIn(then) {
	const { features } = await api("GET", "server");
	const name = h("input", { required: true, value: recall("name"), autocomplete: "nickname" });
	const code = features.includes("class_code") && h("input", { required: true, autocomplete: "off" });
	const old = h("input", { required: true, type: "password", pattern: "\\s*[\\w\\-]+\\s*" });
	/** @param {string} fresh */
	async function enter(fresh) {
		changeKey(fresh);
		await then?.().catch(toast);
		reopen();
	}
	async function register() {
		const made = await api("POST", "accounts", { name: name.value, code: code ? code.value : null });
		await enter(made.key);
		toast("Welcome! Keep a copy of your key: see Account, in the arena.");
	}
	async function resume() {
		await api("GET", "me", undefined, old.value.trim());
		await enter(old.value.trim());
	}
	const fields = [field("Name", name), code && field("Class code", code)];
	dialog(
		"Sign in",
		code || features.includes("registration")
			? rowForm(fields, "Make an account", register)
			: h("p", {}, "This server makes no new accounts."),
		rowForm(field("Or your key", old), "Sign in", resume, ""),
	);
}

/** @param {string} label @param {string} warning @param {() => Promise<unknown>} task */
const confirmedButton = (label, warning, task) =>
	button(label, () => ask(`${label}?`, warning, `Yes, ${label.toLowerCase()}`, task));

/** @param {Player} me */
export function accountDialog(me) {
	/** @param {string} [next] */
	async function become(next) {
		changeKey(next);
		reopen();
		if (next) showKey();
	}
	/** @template {string} M @param {M} method */
	const mine = (method) => api(method, "me/key", undefined, key());
	dialog(
		me.name,
		h(
			"div.row",
			{},
			button("Show my key", showKey),
			confirmedButton("Replace the key", "The old one stops working.", async () =>
				become((await mine("POST")).key),
			),
			confirmedButton("Revoke the key", "Only the admin can issue another.", () =>
				mine("DELETE").then(() => become()),
			),
			confirmedButton("Sign out", "You will need your key to sign in again.", () => become()),
		),
	);
}
