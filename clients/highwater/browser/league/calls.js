// The league's routes.

import { key } from "../arena/account.js";
import { inGame } from "../arena/parts.js";
import { api } from "../net/api.js";

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<unknown>} */
const call = (method, path, body) => api(method, path, body, key());

/** @param {string} game */
export const readLeague = (game) =>
	/** @type {Promise<LeagueView>} */ (call("GET", `league?${inGame(game)}`));

/** Nothing, if the account has submitted none. @param {string} player @param {string} game */
export async function readBot(player, game) {
	try {
		return /** @type {BotView} */ (await call("GET", `league/bots/${player}?${inGame(game)}`));
	} catch (error) {
		if (/** @type {Refusal} */ (error).code !== "not_found") throw error;
	}
}

/** @param {string} player @param {string} game */
export const withdrawBot = (player, game) => call("DELETE", `league/bots/${player}?${inGame(game)}`);

/** @param {string} player @param {string} game @param {number} version */
export async function readFile(player, game, version) {
	const path = `league/bots/${player}/file?${inGame(game)}&version=${version}`;
	const { file_name: name, base64 } = /** @type {BotFile} */ (await call("GET", path));
	return new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name);
}

/** @param {string} player @param {string} room */
export const readNotes = (player, room) =>
	/** @type {Promise<BotNotes>} */ (call("GET", `league/bots/${player}/notes/${room}`));

/** @param {File} file @param {LeagueView} league */
export async function submitFile(file, { game, submission_bytes: most }) {
	if (file.size > most)
		throw new Error(`${file.name} is too large: the limit is ${most.toLocaleString("en")} bytes`);
	const url = await new Promise((resolve, reject) => {
		const reader = new FileReader();
		reader.onload = () => resolve(reader.result);
		reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it is a folder, zip it.`));
		reader.readAsDataURL(file);
	});
	await call("POST", "league/versions", { game, file_name: file.name, base64: url.split(",")[1] ?? "" });
}

/** @param {string} player @param {string} game @param {string} name */
export const challenge = (player, game, name) =>
	/** @type {Promise<{room: string, token: string}>} */ (
		api("POST", `league/bots/${player}/challenges`, { game, name })
	);

/** @param {string} method @param {string} tournament @param {"bots" | "deadline"} what @param {object} [body] */
export const enteredBots = (method, tournament, what, body) =>
	/** @type {Promise<EnteredBots>} */ (call(method, `tournaments/${tournament}/${what}`, body));
