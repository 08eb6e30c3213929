// One request, seen through an outage. It needs no page, since other people's programs use it too.

export class Refusal extends Error {
	/** @param {string} code @param {string} message @param {string} [field] the path of the value at fault */
	constructor(code, message, field) {
		super(message[0].toUpperCase() + message.slice(1));
		this.code = code;
		this.field = field;
	}
}

/** How long a call is tried again while the server restarts or moves its rooms. */
export const OUTAGE_MS = 20_000;

/** The wait before a retry: doubling, with jitter so that a crowd spreads out. @param {number} failures */
export const backOff = (failures) => Math.min(5000, 250 * 2 ** failures) * (0.5 + Math.random() / 2);

/** @param {number} ms */
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/**
 * @typedef {object} Call
 * @property {object} [body]
 * @property {string} [token]
 * @property {AbortSignal} [signal]
 * @property {number} [tryMs] the limit of one try
 * @property {boolean} [once] give up if no reply comes
 */

/**
 * Gives what `read` makes of a good reply. A lost reply is asked for again under the same idempotency key.
 * @template T @param {string} method @param {string} url @param {Call} call
 * @param {(reply: Response) => T | Promise<T>} read
 */
export async function fetchWithRetries(method, url, { body, token, signal, tryMs, once }, read) {
	const headers = new Headers();
	if (token) headers.set("Authorization", `Bearer ${token}`);
	if (body) headers.set("Content-Type", "application/json");
	// randomUUID is missing over plain HTTP.
	if (method === "POST") headers.set("Idempotency-Key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
	const init = { method, headers, body: JSON.stringify(body) };
	const mayRepeat = !once && isSafeToRepeat(url, body);
	for (let failures = 0, waited = 0; ; failures++) {
		signal?.throwIfAborted();
		const thisTry = new AbortController();
		const abort = () => thisTry.abort();
		const limit = tryMs && setTimeout(abort, tryMs);
		if (limit) signal?.addEventListener("abort", abort);
		let [status, error] = [Infinity, /** @type {Partial<Refusal> | undefined} */ (undefined)];
		try {
			const reply = await fetch(url, { ...init, signal: limit ? thisTry.signal : signal });
			if (reply.ok) return await read(reply);
			status = reply.status;
			error = (await reply.json()).error;
		} catch (fault) {
			signal?.throwIfAborted();
			// A whole reply that is not JSON would be the same again.
			if (fault instanceof SyntaxError && status === Infinity) status = 200;
			if (thisTry.signal.aborted) waited += OUTAGE_MS / 2;
		} finally {
			clearTimeout(limit);
			signal?.removeEventListener("abort", abort);
		}
		if (status < 502 || waited > OUTAGE_MS || !mayRepeat)
			throw new Refusal(
				error?.code ?? "unavailable",
				error?.message ?? "The server cannot be reached.",
				error?.field,
			);
		const wait = backOff(failures);
		waited += wait;
		await sleep(wait);
	}
}

/** The server cannot tell a repeat of these two from a new request. @param {string} url @param {{id?: unknown, do?: unknown}} [body] */
const isSafeToRepeat = (url, body) =>
	!(url.endsWith("/actions") && body?.id == null) && !(url.endsWith("/control") && body?.do === "step");
