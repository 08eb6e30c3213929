// The public JavaScript client, as client-types.d.ts declares it. A server joins this module and those
// that it imports into one file, so their top-level names must differ, and none may need a page.

import { fetchWithRetries, OUTAGE_MS, Refusal } from "./http.js";
import { LiveRoom } from "./live-room.js";

/** @import * as Public from "./client-types.js" */

export { Refusal };

/** Longer than a long poll. */
const TRY_MS = 40_000;
/** @type {Record<number, [code: string, message: string]>} */
const ENDINGS = {
	4400: ["bad_message", "the server did not understand this client"],
	4401: ["bad_token", "the token is not one of this room's, or has been replaced"],
	4404: ["no_such_room", "the room has expired or was removed"],
	4409: ["replaced", "a newer connection has taken this seat"],
};
/** The servers that have answered. Any other is more likely mistyped than restarting. */
const reached = new Set();

/** @param {string | URL} address */
function webAddress(address) {
	if (/^https?:\/\/[^/]/i.test(`${address}`)) return new URL(address);
	throw new Refusal("bad_request", `the address must begin with http:// or https://, not "${address}"`);
}

/** @param {Response} reply */
function readAnyReply(reply) {
	const media = reply.headers.get("Content-Type") ?? "";
	if (reply.status === 204) return null;
	if (/^application\/json\b/.test(media)) return reply.json();
	return /^(text\/|image\/svg|application\/jsonl)/.test(media) ? reply.text() : reply.blob();
}

/** @type {typeof Public.request} */
export async function request(method, url, { body, token, signal } = {}) {
	const { href, origin } = webAddress(url);
	const call = { body, token, signal, tryMs: TRY_MS, once: !reached.has(origin) };
	try {
		const reply = await fetchWithRetries(method.toUpperCase(), href, call, readAnyReply);
		reached.add(origin);
		return reply;
	} catch (error) {
		if (!(error instanceof Refusal) || reached.has(origin)) throw error;
		if (error.code === "unavailable") throw unreachable(origin);
		reached.add(origin);
		throw error;
	}
}

/** A browser does not let a page tell a refused origin from a server that is down. @param {string} origin */
function unreachable(origin) {
	const own = globalThis.location?.origin;
	const advice = own && own !== origin ? `, or it was not started with --allow-origin ${own}` : "";
	return new Refusal("unavailable", `no Highwater server answers at ${origin}${advice}`);
}

/** @param {string | URL} link */
function splitInvite(link) {
	const { origin, pathname } = webAddress(link);
	const [, prefix, id] = pathname.match(/^(.*)\/r\/(\w+)\/?$/) ?? [];
	if (!id) throw new Refusal("bad_request", `an invite link ends in /r/ and a room's code, unlike "${link}"`);
	if (!globalThis.WebSocket) throw new Error("Highwater needs Node 22 or later, or --experimental-websocket");
	return { site: `${origin}${prefix}/`, id };
}

/** @type {typeof Public.join} */
export async function join(link, { name, bot, password, key, ...how }) {
	const { site, id } = splitInvite(link);
	// This comes first so that the seat is asked of a server that is known, and so with retries.
	await request("GET", `${site}v1/server`, { signal: how.signal });
	const call = { body: { name, bot, password }, token: key, signal: how.signal };
	const { token } = await request("POST", `${site}v1/rooms/${id}/seats`, call);
	return connect(link, { ...how, token });
}

/** @type {typeof Public.connect} */
export async function connect(link, how = {}) {
	const { site, id } = splitInvite(link);
	// A socket that fails does not say why.
	if (!reached.has(new URL(site).origin)) await request("GET", `${site}v1/server`, { signal: how.signal });
	const room = new ConnectedRoom(site, id, how);
	let gaveUp = false;
	const limit = setTimeout(() => {
		gaveUp = true;
		room.close();
	}, OUTAGE_MS);
	try {
		await room.waitFor(() => room.connected);
	} catch (error) {
		how.signal?.throwIfAborted();
		throw gaveUp ? new Refusal("unavailable", `no WebSocket could be opened to ${site}`) : error;
	} finally {
		clearTimeout(limit);
	}
	return /** @type {Public.Room<any, any>} */ (room);
}

/** @implements {Public.Room<unknown, unknown>} */
class ConnectedRoom {
	#live;
	#ending = new AbortController();
	/** @type {Set<(update: Public.Update) => void>} */
	#listeners = new Set();
	/** Each looks again at what it is waiting for. @type {Set<() => void>} */
	#waiters = new Set();
	/** @type {Refusal | null} */
	failure = null;

	/** @param {string} site @param {string} id @param {Public.ConnectOptions} how */
	constructor(site, id, { token, parting = false, signal }) {
		this.token = token;
		this.#live = new LiveRoom(id, token, this.#ending.signal, (message) => this.#hear(message), site);
		this.#live.parting = parting;
		signal?.addEventListener("abort", () => this.close(), { signal: this.#ending.signal });
		if (signal?.aborted) this.close();
	}

	get id() {
		return this.#live.id;
	}
	get game() {
		return this.#live.game;
	}
	get options() {
		return this.#live.options;
	}
	get seq() {
		return this.#live.seq;
	}
	get state() {
		return /** @type {Public.State} */ (this.#live.state);
	}
	get seat() {
		return this.#live.seat;
	}
	get connected() {
		return this.#live.connected;
	}
	get myTurn() {
		return this.seat !== null && this.state.turn === this.seat;
	}

	/** @param {unknown} action */
	async act(action) {
		if (this.failure) throw this.failure;
		// A copy, so that a retry sends the same, and only of what JSON can hold.
		await this.#live.act(JSON.parse(JSON.stringify(action) ?? "null"));
	}

	/** @param {string} text */
	say(text) {
		if (!this.#live.send({ type: "chat", text }))
			throw this.failure ?? new Refusal("unavailable", "the room is reconnecting");
	}

	/** @param {(update: Public.Update) => void} listener */
	listen(listener) {
		this.#listeners.add(listener);
		return () => void this.#listeners.delete(listener);
	}

	/** @param {(state: Public.State) => unknown} condition @returns {Promise<Public.State>} */
	waitFor(condition) {
		return new Promise((resolve, reject) => {
			const look = () => {
				try {
					if (condition(this.state)) resolve(this.state);
					else if (this.failure) throw this.failure;
					else return;
				} catch (error) {
					reject(error);
				}
				this.#waiters.delete(look);
			};
			this.#waiters.add(look);
			look();
		});
	}

	/** @param {(state: Public.State) => unknown} move */
	async play(move) {
		const isOver = () => this.state.status === "finished";
		for (let played = -1; ; ) {
			await this.waitFor(() => isOver() || (this.connected && this.myTurn && this.seq > played));
			if (isOver()) return this.state;
			played = this.seq;
			await this.act(await move(this.state)).catch((error) => {
				// The game may have ended, or gone on without this seat, while it thought.
				if (!["not_playing", "not_your_turn"].includes(error.code)) throw error;
			});
		}
	}

	close() {
		this.#end(new Refusal("closed", "this room's connection has been closed"));
	}

	/** @param {Refusal} failure */
	#end(failure) {
		if (this.failure) return;
		this.failure = failure;
		this.#ending.abort();
		for (const { settle } of this.#live.pending.splice(0)) settle(failure);
		this.#tell({ type: "closed", failure });
	}

	/** @param {RoomMessage} message */
	#hear(message) {
		if (message.type === "closed") this.#end(new Refusal(...ENDINGS[message.code]));
		else if (["snapshot", "diff", "presence", "chat", "error", "offline"].includes(message.type))
			this.#tell(/** @type {Public.Update} */ (message));
	}

	/** @param {Public.Update} update */
	#tell(update) {
		for (const look of [...this.#waiters]) look();
		for (const listener of [...this.#listeners]) {
			try {
				listener(update);
			} catch (error) {
				// Reported as uncaught, but only after the others have been told.
				queueMicrotask(() => {
					throw error;
				});
			}
		}
	}
}
