// REST. Paths are relative to the page's base, so a proxy may put the site under any prefix.

export class Refusal extends Error {
	/** @param {string} code @param {string} message @param {string} [field] the path of the value at fault */
	constructor(code, message, field) {
		super(message[0].toUpperCase() + message.slice(1));
		this.code = code;
		this.field = field;
	}
}

/** How long a call is tried again while the server restarts or moves its rooms. */
const OUTAGE_MS = 20_000;

/** The wait before a retry: doubling, with jitter so that a crowd spreads out. @param {number} failures */
export const backOff = (failures) => Math.min(5000, 250 * 2 ** failures) * (0.5 + Math.random() / 2);

/** @param {number} ms */
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/**
 * Calls a route under /v1/. A lost reply is retried under the same idempotency key.
 * @param {string} method @param {string} path @param {object} [body] @param {string} [token]
 * @param {AbortSignal} [signal]
 */
export async function request(method, path, body, token, signal) {
	const headers = new Headers();
	if (token) headers.set("Authorization", `Bearer ${token}`);
	if (body) headers.set("Content-Type", "application/json");
	// randomUUID is missing over plain HTTP.
	if (method === "POST") headers.set("Idempotency-Key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
	const init = { method, headers, body: JSON.stringify(body), signal };
	for (let failures = 0, waited = 0; ; failures++) {
		const reply = await fetch(`v1/${path}`, init).catch(() => signal?.throwIfAborted());
		if (reply?.ok) return reply;
		if (waited > OUTAGE_MS || (reply && reply.status < 502)) {
			const { error } = (await reply?.json().catch(() => {})) ?? {};
			throw new Refusal(
				error?.code ?? "unavailable",
				error?.message ?? "The server cannot be reached.",
				error?.field,
			);
		}
		const wait = backOff(failures);
		waited += wait;
		await sleep(wait);
	}
}

/** A route's decoded reply. @type {<M extends string, P extends string>(method: M, path: P, body?: object, token?: string, signal?: AbortSignal) => Reply<M, P>} */
export const api = async (...call) => {
	const reply = await request(...call);
	return reply.status === 204 ? null : reply.json();
};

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
