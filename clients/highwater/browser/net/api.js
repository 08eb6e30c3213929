// REST. Paths are relative to the page's base, so a proxy may put the site under any prefix.

export class Refusal extends Error {
	/** @param {string} code @param {string} message */
	constructor(code, message) {
		super(message[0].toUpperCase() + message.slice(1));
		this.code = code;
	}
}

/** The wait before a retry: doubling, with jitter so that a crowd spreads out. @param {number} failures */
export const backOff = (failures) => Math.min(10_000, 400 * 2 ** failures) * (0.5 + Math.random() / 2);

/**
 * Calls a route under /v1/. A lost reply is retried under the same idempotency key.
 * @param {string} method @param {string} path @param {Wire} [body] @param {string} [token]
 */
export async function request(method, path, body, token) {
	const headers = new Headers();
	if (token) headers.set("Authorization", `Bearer ${token}`);
	if (body) headers.set("Content-Type", "application/json");
	// randomUUID is missing over plain HTTP.
	if (method === "POST") headers.set("Idempotency-Key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
	for (let failures = 0; ; failures++) {
		const reply = await fetch(`v1/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {});
		if (reply?.ok) return reply;
		if (failures === 2 || (reply && reply.status < 502)) {
			const { error } = (await reply?.json().catch(() => {})) ?? {};
			throw new Refusal(error?.code ?? "unavailable", error?.message ?? "The server cannot be reached.");
		}
		await new Promise((wake) => setTimeout(wake, backOff(failures)));
	}
}

/** A route's decoded reply. @param {Parameters<typeof request>} call @returns {Promise<Wire>} */
export async function api(...call) {
	const reply = await request(...call);
	return reply.status === 204 ? null : reply.json();
}

/** @type {Wire[] | undefined} */
let games;

export async function listGames() {
	games ??= /** @type {Wire[]} */ ((await api("GET", "games")).games);
	return games;
}

/** @param {string} name */
export const gameInfo = async (name) =>
	(await listGames()).find((game) => game.name === name) ?? { name, title: name, house_bots: [] };
