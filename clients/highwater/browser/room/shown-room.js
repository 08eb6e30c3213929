import { lookOf } from "../games/index.js";
import { loadPackaged } from "../games/packaged.js";
import { h, loadStyles, toast } from "../kit/dom.js";
import { play } from "../kit/sound.js";
import { held, hold } from "../kit/storage.js";
import { api } from "../net/api.js";
import { mayAct, waitingIn } from "./states.js";

/** A room on the screen, with its game's view. The view sees only the `Room` part. @implements {Room} */
export class ShownRoom {
	stage = h("div.stage");
	panel = h("div.stack");
	title = "";
	speed = 1;
	saves = false;
	/** @type {View | undefined} */
	view;
	/** @type {((change: Change) => void)[]} */
	#listeners = [];
	/** The sockets of the seats played here: two when a keyboard is shared. @type {LiveRoom[]} */
	sockets = [];
	#mirror;

	/** @param {Room["mode"]} mode @param {Mirror} mirror @param {AbortSignal} signal */
	constructor(mode, mirror, signal) {
		this.mode = mode;
		this.#mirror = mirror;
		this.signal = signal;
		this.id = mirror.id;
		this.game = mirror.game;
		this.options = mirror.options;
		this.timing = mirror.timing;
	}

	get state() {
		return this.#mirror.state;
	}

	get seat() {
		return this.sockets[0]?.seat ?? null;
	}

	get localSeats() {
		return this.sockets.flatMap(({ seat }) => seat ?? []);
	}

	/** @returns {Viewer} */
	get viewer() {
		return this.seat;
	}

	get waiting() {
		return waitingIn(this.state);
	}

	/** @param {number | null} seat */
	legalFor(seat) {
		const state = this.#socket(seat)?.state;
		return state && mayAct(state, seat) ? state.legal : [];
	}

	get tokens() {
		return held(this.id);
	}

	/** @param {StoredRoom} tokens */
	storeTokens(tokens) {
		hold(this.id, tokens);
	}

	/** @param {(change: Change) => void} listener */
	onUpdate(listener) {
		this.#listeners.push(listener);
	}

	/** @param {unknown} action */
	async act(action, seat = this.seat) {
		try {
			await this.#socket(seat)?.act(action);
			return true;
		} catch (refusal) {
			// A move sent just before the game ended is not the player's mistake.
			if (this.state.status !== "finished") toast(refusal);
			return false;
		}
	}

	busy(seat = this.seat) {
		const socket = this.#socket(seat);
		return !socket || socket.pending.length > 0 || socket.seq > this.#mirror.seq;
	}

	/** @type {Room["call"]} */
	call(method, path, body, token = this.tokens.token ?? this.tokens.host) {
		return api(method, `rooms/${this.id}/${path}`, body, token);
	}

	/** @type {typeof play} */
	sound = (...notes) => {
		if (this.mode !== "thumbnail") play(...notes);
	};

	/** Loads the game's view and shows the present state. @param {PackagedView} [packaged] */
	async mount(packaged) {
		const { mount, styles, saves } = await (packaged ? loadPackaged(packaged) : lookOf(this.game).view());
		if (styles) await loadStyles(styles);
		if (this.signal.aborted) return;
		this.saves = !!saves;
		this.view = mount(this);
		this.update([], true);
	}

	/** @param {GameEvent[]} events @param {boolean} jump */
	update(events, jump) {
		if (!this.view) return;
		const change = { events, jump: jump || document.hidden };
		this.view.update(change);
		for (const listener of this.#listeners) listener(change);
	}

	/** @param {number | null} seat */
	#socket(seat) {
		return this.sockets.find((socket) => socket.seat === seat);
	}
}
