// REST. Paths are relative to the page's base, so a proxy may put the site under any prefix.

import { fetchWithRetries, sleep } from "./http.js";

export { backOff, Refusal, sleep } from "./http.js";

/**
 * Calls a route under /v1/, and gives its reply unread.
 * @param {string} method @param {string} path @param {object} [body] @param {string} [token]
 * @param {AbortSignal} [signal]
 */
export const request = (method, path, body, token, signal) =>
	fetchWithRetries(method, `v1/${path}`, { body, token, signal }, (reply) => reply);

/** A route's decoded reply. @type {<M extends string, P extends string>(method: M, path: P, body?: object, token?: string, signal?: AbortSignal) => Reply<M, P>} */
export const api = (method, path, body, token, signal) =>
	fetchWithRetries(method, `v1/${path}`, { body, token, signal }, (reply) =>
		reply.status === 204 ? null : reply.json(),
	);

/** Repeats a task. A later failure is ignored. @param {() => Promise<void>} task @param {AbortSignal} signal */
export async function keepFresh(task, signal, everyMs = 2000) {
	await task();
	(async () => {
		for (await sleep(everyMs); !signal.aborted; await sleep(everyMs)) await task().catch(() => {});
	})();
}

/** The newest first. @param {string} query */
export const listRooms = async (query) => (await api("GET", `rooms?${query}`)).rooms;

/** @type {GameInfo[] | undefined} */
let games;

export async function listGames() {
	games ??= (await api("GET", "games")).games;
	return games;
}

/** A game that this server lacks, as in a replay from another, gets only a name. @param {string} name */
export const gameInfo = async (name) =>
	(await listGames()).find((game) => game.name === name) ??
	/** @type {GameInfo} */ ({ name, title: name, house_bots: /** @type {string[]} */ ([]) });
