import { loadView } from "../games/index.js";
import { h, loadStyles, toast } from "../kit/dom.js";
import { play } from "../kit/sound.js";
import { held, hold } from "../kit/storage.js";
import { api } from "../net/api.js";

/** All that a game's view is given. It is the same in a live room, a replay and a thumbnail. */
export class Table {
	/** The view's own space: where the game is drawn. */
	stage = h("div.stage");
	/** The view's own space beside the stage, for cards. A thumbnail does not show it. */
	panel = h("div.stack");
	/** Set this to replace the tab's title. */
	title = "";
	/** How many times faster than life a replay runs. */
	speed = 1;
	saves = false;
	/** @type {View | undefined} */
	view;
	/** Called after the view, for each state. @type {((change: Change) => void)[]} */
	watchers = [];
	/** The sockets of the seats played here: two when a keyboard is shared. @type {LiveRoom[]} */
	controllers = [];
	#room;

	/** @param {"live" | "replay" | "thumbnail"} mode @param {Mirror} room @param {AbortSignal} signal */
	constructor(mode, room, signal) {
		this.mode = mode;
		this.#room = room;
		/** Aborted when the view is taken away. */
		this.signal = signal;
		this.id = room.id;
		this.game = room.game;
		this.options = room.options;
		this.timing = room.timing;
	}

	/** Changed in place: copy whatever you want to compare later. */
	get state() {
		return this.#room.state;
	}

	/** Our seat, or null for anyone who can only look. */
	get seat() {
		return this.controllers[0]?.seat ?? null;
	}

	get tokens() {
		return held(this.id);
	}

	/** Stores a replacement token. @param {Held} tokens */
	keep(tokens) {
		hold(this.id, tokens);
	}

	/** Sends an action, once. A refusal is shown to the user, and gives false. @param {Wire} action */
	async act(action, seat = this.seat) {
		try {
			await this.#controller(seat)?.act(action);
			return true;
		} catch (refusal) {
			// A move that crosses the ending on the wire is nobody's mistake.
			if (this.state.status !== "finished") toast(refusal);
			return false;
		}
	}

	/** Whether a seat's last action has yet to show in `state`. */
	busy(seat = this.seat) {
		const controller = this.#controller(seat);
		return !controller || controller.pending.length > 0 || controller.seq > this.#room.seq;
	}

	/** Calls one of this room's routes, such as "transfer". @param {string} method @param {string} path @param {Wire} [body] */
	call(method, path, body, token = this.tokens.token ?? this.tokens.host) {
		return api(method, `rooms/${this.id}/${path}`, body, token);
	}

	/** Plays notes, except in a thumbnail. @type {typeof play} */
	sound = (...notes) => {
		if (this.mode !== "thumbnail") play(...notes);
	};

	/** Loads the game's view and shows the present state. */
	async mount() {
		const { mount, styles, saves } = await loadView(this.game);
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
		for (const watcher of this.watchers) watcher(change);
	}

	/** @param {number | null} seat */
	#controller(seat) {
		return this.controllers.find((controller) => controller.seat === seat);
	}
}
