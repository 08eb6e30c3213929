import { lookOf } from "../games/index.js";
import { loadPackaged } from "../games/packaged.js";
import { h, loadStyles, toast } from "../kit/dom.js";
import { play } from "../kit/sound.js";
import { held, hold } from "../kit/storage.js";
import { api } from "../net/api.js";
import { SharedKeyboard } from "./keyboard.js";
import { isFor, mayAct, seenBy, waitingIn } from "./states.js";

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
	#keyboard = new SharedKeyboard();
	/** @type {Viewer} */
	#chosen;
	/** False for a game whose seats only move at once, so that every viewer would see the same. */
	hasSecrets = true;
	/** What lets a watcher see all of a live game. @type {{token?: string} | undefined} */
	right;
	/** Gets every event, whoever may see it. @type {(events: GameEvent[]) => void} */
	record = () => {};

	/** @param {Room["mode"]} mode @param {Mirror} mirror @param {AbortSignal} signal */
	constructor(mode, mirror, signal) {
		this.mode = mode;
		this.#mirror = mirror;
		// A live game may be on a projector that its players can see.
		this.#chosen = mode === "live" ? null : "all";
		this.signal = signal;
		this.id = mirror.id;
		this.game = mirror.game;
		this.options = mirror.options;
		this.timing = mirror.timing;
	}

	/** @returns {RoomState} */
	get state() {
		const { state } = this.#shown ?? this.#mirror;
		if (this.#keyboard.covered) return { ...state, private: {}, legal: null };
		return state.revealed ? seenBy(state, this.#chosen) : state;
	}

	get seat() {
		return this.#shown?.seat ?? null;
	}

	get localSeats() {
		return this.sockets.flatMap(({ seat }) => seat ?? []);
	}

	/** @returns {Viewer} */
	get viewer() {
		if (this.#mirror.state.revealed) return this.#chosen;
		return this.#keyboard.covered ? null : (this.seat ?? this.#mirror.viewer ?? null);
	}

	/** Whether we have everyone's secrets, and so can show any viewer's state. */
	get mayChoose() {
		return !!this.#mirror.state.revealed && this.hasSecrets;
	}

	/** @param {Viewer} viewer */
	choose(viewer) {
		this.#chosen = viewer;
		this.#show([], true);
	}

	/** At a shared keyboard, the seat whose player has yet to ask for its secrets. */
	get coveredSeat() {
		return this.#keyboard.covered && !this.state.result ? this.seat : null;
	}

	uncover(forGood = false) {
		Object.assign(this.#keyboard, { covered: false, asks: !forGood });
		this.#show([], true);
	}

	get waiting() {
		return waitingIn(this.state);
	}

	/** @param {number | null} seat */
	legalFor(seat) {
		const socket = this.#socket(seat);
		// A partner's socket may lag, and brings no updates where all seats have the same state.
		const state = socket && (socket.state.waiting ? socket : this.#mirror).state;
		if (this.#keyboard.hasSecrets && seat !== this.viewer) return [];
		return state && mayAct(state, seat) ? state.legal : [];
	}

	get tokens() {
		return held(this.id);
	}

	/** The token of a seat that is played here. */
	tokenOf(seat = this.seat) {
		return this.sockets[1]?.seat === seat ? this.tokens.partner : this.tokens.token;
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
		return !socket || socket.pending.length > 0 || socket.seq > (this.#shown ?? socket).seq;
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

	/** @param {GameEvent[]} events @param {boolean} jump @param {LiveRoom} [from] which socket had them */
	update(events, jump, from = this.sockets[0]) {
		// What both seats at a keyboard are told is taken from the one that is shown.
		const news = from === this.#shown ? events : events.filter((event) => !isFor(event, this.seat));
		const hasPassed = this.sockets.length > 1 && this.#keyboard.follow(this.sockets);
		this.record(news);
		this.#show(news, jump || hasPassed);
	}

	/** @param {GameEvent[]} events @param {boolean} jump */
	#show(events, jump) {
		if (!this.view) return;
		const change = {
			events: events.filter((event) => isFor(event, this.viewer)),
			jump: jump || document.hidden,
		};
		this.view.update(change);
		for (const listener of this.#listeners) listener(change);
	}

	/** @returns {LiveRoom | undefined} */
	get #shown() {
		return this.sockets[this.#keyboard.shown];
	}

	/** @param {number | null} seat */
	#socket(seat) {
		return this.sockets.find((socket) => socket.seat === seat);
	}
}
