import { backOff, Refusal } from "./http.js";
import { decode, encode } from "./msgpack.js";
import { applyOps } from "./ops.js";

const FINAL_CLOSES = [4400, 4401, 4404, 4409];
const BEAT_MS = 8000;
/** A player under a clock pays for each second that it takes to notice a lost server and return. */
const HASTY_BEAT_MS = 1250;
const HASTY_RETRY_MS = 1000;
const SILENT_BEATS = 3;
/** Well under the server's limit: a larger frame closes the socket, and would be resent for ever. */
const MOST_ACTION_BYTES = 8192;

/** A room's mirror, kept current over a socket that reconnects, resyncs and resends by itself. */
export class LiveRoom {
	game = "";
	seq = -1;
	/** Empty until the first snapshot. */
	state = /** @type {RoomState} */ ({});
	/** @type {Fields} */
	options = {};
	/** @type {Timing} */
	timing = "turns";
	/** @type {number | null} */
	seat = null;
	/** @type {Clock | null} */
	clock = null;
	/** When the turn began, by `performance.now()`, which a change of the wall clock does not move. */
	turnBegan = 0;
	connected = false;
	/** When the connection was found to be lost, by the same timer. */
	lostAt = 0;
	/** Not counted as a watcher. */
	preview = false;
	/** The server sends the game's leaving action if the socket is lost. */
	parting = true;
	/** Unanswered actions; only the first is sent. @type {{id?: number, action: unknown, settle: (refusal?: Refusal) => void}[]} */
	pending = [];
	/** @type {WebSocket | undefined} */
	#socket;
	#lastId = 0;
	#failures = 0;
	#silence = 0;
	#syncing = false;
	#retry = 0;
	#beat = 0;
	#beatMs = 0;
	#site;
	#token;
	#notify;
	/** @type {"all" | undefined} */
	#view;

	/**
	 * `notify` gets each message once it is applied, and `offline` and `closed` (with a `code`).
	 * @param {string} id @param {string | undefined} token @param {AbortSignal} signal
	 * @param {(message: RoomMessage) => void} notify @param {string} [site] the server's root, ending in a slash
	 */
	constructor(id, token, signal, notify, site = document.baseURI) {
		this.id = id;
		this.#site = site;
		this.#token = token;
		this.#notify = notify;
		signal.addEventListener("abort", () => this.#stop());
		if (signal.aborted) this.#stop();
		else this.#connect();
	}

	/** Resolves once the action is applied, across reconnects. @param {unknown} action @returns {Promise<void>} */
	act(action) {
		return new Promise((resolve, reject) => {
			if (encode(action).length > MOST_ACTION_BYTES)
				throw new Refusal("too_large", `an action may take ${MOST_ACTION_BYTES} bytes at most`);
			this.pending.push({ action, settle: (refusal) => (refusal ? reject(refusal) : resolve()) });
			if (this.pending.length === 1) this.#sendPending();
		});
	}

	/** Connects again, as a spectator who sees every secret. @param {string} [token] */
	watchAll(token) {
		[this.#token, this.#view] = [token, "all"];
		this.#drop();
		clearTimeout(this.#retry);
		this.#connect();
	}

	/** @param {ClientMessage} message */
	send(message) {
		if (this.connected) this.#socket?.send(encode(message));
		return this.connected;
	}

	get #timed() {
		return this.seat !== null && this.clock !== null && this.state.status === "playing";
	}

	/** Counting beats rather than time keeps a hidden tab's slow timers from looking like silence. */
	#keepBeat() {
		// A snapshot takes long on a slow link.
		const awaitsSnapshot = this.#socket?.readyState === WebSocket.OPEN && (this.#syncing || !this.connected);
		const ms = this.#timed && !awaitsSnapshot ? HASTY_BEAT_MS : BEAT_MS;
		if (ms === this.#beatMs) return;
		clearInterval(this.#beat);
		this.#beatMs = ms;
		this.#beat = setInterval(() => {
			if (!this.#socket) return;
			if (++this.#silence > SILENT_BEATS) return this.#lost();
			if (this.#silence > 1) this.send({ type: "ping" });
			this.#keepBeat();
		}, ms);
	}

	#connect() {
		const url = new URL(`v1/rooms/${this.id}/ws`, this.#site);
		const socket = new WebSocket(url.href.replace("http", "ws"));
		socket.binaryType = "arraybuffer";
		socket.onopen = () => {
			socket.onerror = null;
			socket.send(
				encode({
					type: "hello",
					token: this.#token,
					parting: this.parting && !!this.#token,
					preview: this.preview,
					...(this.#view && { view: this.#view }),
				}),
			);
		};
		// A server that closes before it has read our hello explains in JSON. The close code says as much.
		socket.onmessage = ({ data }) =>
			typeof data === "string" || this.#receive(/** @type {ServerMessage} */ (decode(data)));
		socket.onclose = ({ code }) => {
			if (!FINAL_CLOSES.includes(code)) return this.#lost();
			this.#stop();
			this.#notify({ type: "closed", code });
		};
		// Node sends no close after a connection that failed to open.
		socket.onerror = () => this.#lost();
		this.#socket = socket;
		this.#silence = 0;
		this.#keepBeat();
	}

	#drop() {
		if (this.connected) this.lostAt = performance.now();
		if (this.#socket) Object.assign(this.#socket, { onmessage: null, onerror: null, onclose: null }).close();
		this.#socket = undefined;
		this.connected = false;
	}

	#lost() {
		this.#drop();
		const pause = Math.min(backOff(this.#failures++), this.#timed ? HASTY_RETRY_MS : Infinity);
		this.#retry = setTimeout(() => this.#connect(), pause);
		this.#notify({ type: "offline" });
	}

	#stop() {
		this.#drop();
		clearTimeout(this.#retry);
		clearInterval(this.#beat);
	}

	/** @param {ServerMessage} message */
	#receive(message) {
		const { type } = message;
		this.#silence = 0;
		if (type === "snapshot") this.#restart(message);
		else if (type === "diff") {
			const { seq, by } = message;
			const isNew = seq > this.seq;
			if (this.#syncing || (isNew && !this.#advance(message))) return;
			if (by?.[0] === this.seat && by[1]) this.#answer(by[1]);
			if (!isNew) return;
		} else if (type === "ack") this.#answer(message.id);
		else if (type === "error" && message.id != null) {
			// The action's outcome is unknown, as after any lost socket.
			if (message.code === "unavailable") return this.#lost();
			this.#lastId = Math.max(this.#lastId, message.last_id ?? 0);
			return this.#answer(message.id, new Refusal(message.code, message.message));
		}
		this.#keepBeat();
		this.#notify(message);
	}

	/** @param {Snapshot} snapshot */
	#restart({ room, game, seq, state, options, timing, seat, last_id, clock }) {
		// What an old socket lost, or a missed diff answered, is sent again: the server knows a repeated id.
		// Anything else has its answer still to come, also after a snapshot that nobody asked for.
		const resend = !this.connected || (this.#syncing && Number(this.pending[0]?.id) <= (last_id ?? 0));
		Object.assign(this, { id: room, game, seq, state, options, timing, seat, connected: true });
		this.#setClock(clock);
		this.#syncing = false;
		this.#failures = 0;
		this.#lastId = last_id ?? 0;
		if (resend) this.#sendPending();
	}

	/** @param {Diff} diff */
	#advance({ seq, ops, by, clock }) {
		try {
			if (seq !== this.seq + 1) throw new RangeError("a diff is missing");
			applyOps(this.state, ops);
		} catch {
			this.#syncing = this.send({ type: "sync" });
			return false;
		}
		this.seq = seq;
		if (clock) this.#setClock(clock);
		else if (by) this.turnBegan = performance.now();
		return true;
	}

	/** @param {Clock | null} clock */
	#setClock(clock) {
		this.clock = clock;
		this.turnBegan = performance.now() - (clock?.waited_ms ?? clock?.elapsed_ms ?? 0);
	}

	/** @param {number} id @param {Refusal} [refusal] */
	#answer(id, refusal) {
		if (!refusal) this.#lastId = Math.max(this.#lastId, id);
		if (this.pending[0]?.id !== id) return;
		this.pending.shift()?.settle(refusal);
		this.#sendPending();
	}

	#sendPending() {
		const [next] = this.pending;
		if (!next || !this.connected) return;
		next.id ??= this.#lastId + 1;
		this.send({ type: "act", id: next.id, action: next.action });
	}
}
