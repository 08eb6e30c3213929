// Making rooms and taking seats.

import { bullets, dialog } from "../kit/dom.js";
import { go } from "../kit/router.js";
import { forget, hold, recall, remember } from "../kit/storage.js";
import { api, gameInfo } from "../net/api.js";

const MOODS = ["Brisk", "Salty", "Jolly", "Misty", "Nimble", "Plucky", "Sunny", "Wily"];
const CREATURES = ["Otter", "Puffin", "Crab", "Heron", "Seal", "Squid", "Tern", "Walrus"];

/** The player's name: a made-up one until they choose, so that a game is one click away. @returns {string} */
export function playerName() {
	const pick = (/** @type {string[]} */ words) => words[Math.floor(Math.random() * words.length)];
	const name = recall("name") || `${pick(MOODS)} ${pick(CREATURES)}`;
	remember("name", name);
	return name;
}

/**
 * Posts with the account's key, if there is one, so that the seat shows on the player's other devices.
 * @template {string} P @param {P} path @param {object} body @param {AbortSignal} [signal] @returns {Reply<"POST", P>}
 */
export const asPlayer = (path, body, signal) =>
	api("POST", path, body, recall("key"), signal).catch((error) => {
		if (error.code !== "bad_token") throw error;
		return api("POST", path, body, undefined, signal);
	});

/** Only a game against others is tied to the account: an owned room must be free to change hands. @template {string} P @param {GameInfo} info @param {P} path @param {object} body @returns {Reply<"POST", P>} */
const post = (info, path, body) => (info.seats > 1 ? asPlayer(path, body) : api("POST", path, body));

/** @param {string} id @param {string} game @param {string} [password] */
export async function sit(id, game, password, name = playerName()) {
	const { token } = await post(await gameInfo(game), `rooms/${id}/seats`, { name, password });
	remember("search");
	remember("name", name);
	hold(id, { game, token });
}

/** @param {string} id @param {string} bot @param {string} host */
export async function fillWithBots(id, bot, host) {
	while ((await api("GET", `rooms/${id}`)).state.status === "waiting")
		await api("POST", `rooms/${id}/seats`, { house_bot: bot }, host);
}

/**
 * Creates a room, sits down in it and goes there. Gives its id.
 * @param {GameInfo} info the game's, from the server @param {Fields & {password?: string, options?: Fields}} [settings] the rest of the request
 * @param {Company} [company]
 */
export async function startRoom(info, settings = {}, { bot, partner } = {}) {
	const { password } = settings;
	const game = info.name;
	const name = info.seats ? playerName() : undefined;
	const { id, token, host_token: host, warnings } = await post(info, "rooms", { game, name, ...settings });
	const seats = /** @type {const} */ (`rooms/${id}/seats`);
	hold(id, { game, token, host });
	if (info.seats > 1 && !bot) remember("search");
	// An option may give a seat to a game that usually has none.
	if (!token && (await api("GET", `rooms/${id}`)).state.seats.length) await sit(id, game, password);
	if (bot) await fillWithBots(id, bot, host);
	if (partner) hold(id, { partner: (await api("POST", seats, { name: "Guest", password })).token });
	go(`r/${id}`);
	if (warnings.length) dialog("Before you begin", bullets(warnings));
	return id;
}

/** Deletes a room that we host. @param {ShownRoom} room */
export async function closeRoom({ id, tokens }) {
	await api("DELETE", `rooms/${id}`, undefined, tokens.host);
	forget(id);
}
