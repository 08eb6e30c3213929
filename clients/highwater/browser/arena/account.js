// Signing in, and the seats that an account's key stands for.

import { codeInput } from "../kit/codes.js";
import { ask, button, copyField, dialog, field, h, rowForm, toast } from "../kit/dom.js";
import { go, reopen } from "../kit/router.js";
import { forget, held, heldRooms, hold, recall, remember } from "../kit/storage.js";
import { api, Refusal } from "../net/api.js";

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
	remember("keyUnsaved");
}

/** Shows the key, and notes whether its owner says that it is saved. */
function showKey() {
	const advice =
		"It is the only way back into this account: there is no password or email. Keep it somewhere safe and secret.";
	function saved() {
		remember("keyUnsaved");
		box.close();
	}
	const choices = [button("I have saved it", saved, ".primary"), button("Later", () => box.close())];
	const box = dialog(
		"Your key",
		h("p", {}, advice),
		h("div.key", {}, copyField("Your key", key() ?? "")),
		h("div.row", {}, choices),
	);
}

/** @param {string} fresh a key that the server has just made */
function keepNewKey(fresh) {
	changeKey(fresh);
	remember("keyUnsaved", true);
}

function signOutWarning() {
	if (!recall("keyUnsaved")) return "You will need your key to sign in again.";
	const warning =
		"You have not saved your key. Without it you lose this account, with its name and rating. Copy it now:";
	return [h("p.lost", {}, warning), h("div.key", {}, copyField("Your key", key() ?? ""))];
}

/** Signs in, making an account if need be. @param {() => Promise<unknown>} [then] */
export async function signIn(then) {
	const { features } = await api("GET", "server");
	const name = h("input", { required: true, value: recall("name"), autocomplete: "nickname" });
	const code = features.includes("class_code") && codeInput({ name: "code", required: true });
	const old = codeInput({ name: "key", required: true, type: "password" });
	async function register() {
		const made = await api("POST", "accounts", { name: name.value, code: code ? code.value : null });
		keepNewKey(made.key);
		remember("name", made.player.name);
		await then?.().catch(toast);
		reopen();
		showKey();
	}
	async function resume() {
		// A pasted key may have been wrapped over two lines.
		const typed = old.value.replace(/\s/g, "");
		await api("GET", "me", undefined, encodeURIComponent(typed)).catch((error) => {
			if (error.code !== "bad_token") throw error;
			const why = typed.startsWith("hw_key_")
				? "That key is mistyped, or was replaced or revoked."
				: "That is not a key: keys begin with hw_key";
			throw new Refusal(error.code, why, "key");
		});
		changeKey(typed);
		remember("name", (await whoAmI())?.name);
		await then?.().catch(toast);
		reopen();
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
		if (next) keepNewKey(next);
		else changeKey();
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
			button("Sign out", () => ask("Sign out?", signOutWarning(), "Yes, sign out", () => become())),
		),
	);
}
