// Making rooms and taking seats.

import { bullets, dialog } from "../kit/dom.js";
import { go } from "../kit/router.js";
import { forget, hold, recall, remember } from "../kit/storage.js";
import { api } from "../net/api.js";

const MOODS = ["Brisk", "Salty", "Jolly", "Misty", "Nimble", "Plucky", "Sunny", "Wily"];
const CREATURES = ["Otter", "Puffin", "Crab", "Heron", "Seal", "Squid", "Tern", "Walrus"];

/** The player's name: a made-up one until they choose, so that a game is one click away. @returns {string} */
export function playerName() {
	const pick = (/** @type {string[]} */ words) => words[Math.floor(Math.random() * words.length)];
	const name = recall("name") || `${pick(MOODS)} ${pick(CREATURES)}`;
	remember("name", name);
	return name;
}

/** @param {string} id @param {string} game @param {string} [password] */
export async function sit(id, game, password, name = playerName()) {
	const { token } = await api("POST", `rooms/${id}/seats`, { name, password });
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
	const { password, options } = settings;
	const game = info.name;
	const name = info.seats ? playerName() : undefined;
	const { id, token, host_token: host, warnings } = await api("POST", "rooms", { game, name, ...settings });
	const seats = /** @type {const} */ (`rooms/${id}/seats`);
	hold(id, { game, token, host, options: options ?? {} });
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
