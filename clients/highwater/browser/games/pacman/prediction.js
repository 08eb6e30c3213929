// Where a player's own Pac-Man is drawn, ahead of what the server has confirmed.
//
// The server decides everything. Each prediction starts afresh from its latest state, so a refused
// move or a wrong guess is put right as soon as the answer comes.

import { stepFrom } from "./ways.js";

const TRIPS_KEPT = 5;
/** On a slower link the ghosts would be drawn too far in Pac-Man's past. */
const LONGEST_TRIP_MS = 400;
/** In ticks. Pac-Man reaches a corner on the screen this long before a key would be too late for it. */
const GRACE = 0.7;
/** In ticks. When the server falls silent, Pac-Man stops after this long. */
const LONGEST_SILENCE = 2;

export class Prediction {
	/** The move that the state does not show yet. @type {{direction: Direction, at: number, to?: Pos} | undefined} */
	#sent;
	/** @type {number[]} */
	#trips = [];
	/** When the state's tick would have come on an even link. */
	#tickAt = 0;
	/** The state's tick, if the game is running. @type {number | undefined} */
	#tick;
	/** @type {Pos} */
	#cell = [0, 0];
	/** Whether the last tick moved Pac-Man. */
	#hasMoved = false;
	#room;
	#seat;

	/** @param {PacmanRoom} room @param {number} seat */
	constructor(room, seat) {
		this.#room = room;
		this.#seat = seat;
	}

	/** Notes a move as it is sent. @param {Direction} direction */
	sending(direction) {
		this.#sent = { direction, at: performance.now(), to: stepFrom(this.#maze, this.#player.pos, direction) };
	}

	/** Takes in a new state. @param {boolean} jump @param {number} now */
	update(jump, now) {
		const { status, paused, game } = this.#room.state;
		if (this.#sent && !this.#room.busy(this.#seat)) {
			if (this.#player.queued === this.#sent.direction)
				this.#trips = [...this.#trips, now - this.#sent.at].slice(-TRIPS_KEPT);
			this.#sent = undefined;
		}
		const tick = status === "playing" && !paused && !game.waiting ? game.tick : undefined;
		if (tick === this.#tick && !jump) return;
		const follows = !jump && tick === Number(this.#tick) + 1;
		// A tick can be late but never early, so a late one moves the beat only a little.
		const due = this.#tickAt + this.#period;
		this.#tickAt = follows && now > due && now - due < this.#period ? due + (now - due) / 8 : now;
		this.#hasMoved = follows && `${this.#cell}` !== `${this.#player.pos}`;
		[this.#tick, this.#cell] = [tick, [...this.#player.pos]];
	}

	/** In a game of turns: the cell, with the move that is on its way. */
	get cell() {
		const isOnItsWay = this.#room.timing === "turns" && this.#room.busy(this.#seat);
		return (isOnItsWay && this.#sent?.to) || this.#player.pos;
	}

	get isRunning() {
		return this.#tick !== undefined;
	}

	/**
	 * In a running arcade game: he is `short` of a step from `pos`, having eaten what was on `passed`.
	 * @param {number} now
	 */
	shown(now) {
		const ticks = this.#ticksBefore(now) + GRACE;
		const { hasMoved, ...place } = this.#run(Math.floor(ticks));
		return { ...place, short: hasMoved ? 1 - (ticks % 1) : 0 };
	}

	/** Where a direction that is sent now would first count. @param {number} now */
	next(now) {
		const { pos, heading, queued } = this.#run(this.isRunning ? Math.floor(this.#ticksBefore(now)) : 0);
		return { pos, heading: queued ?? heading };
	}

	/** How many ticks the server plays, after the state's, before it gets what is sent at `time`. @param {number} time */
	#ticksBefore(time) {
		const trips = this.#trips.toSorted((a, b) => a - b);
		const trip = Math.min(trips[trips.length >> 1] ?? 0, LONGEST_TRIP_MS);
		return Math.min((time - this.#tickAt) / this.#period, LONGEST_SILENCE) + trip / this.#period;
	}

	/** Pac-Man's part of the arcade's rules. @param {number} ticks */
	#run(ticks) {
		let { pos, dir: heading, queued } = this.#player;
		let hasMoved = this.#hasMoved;
		const sent = this.#room.busy(this.#seat) ? this.#sent : undefined;
		const arrives = sent && Math.max(0, Math.floor(this.#ticksBefore(sent.at)));
		const passed = [];
		for (let tick = 0; tick < ticks; tick++) {
			if (tick === arrives) queued = sent?.direction;
			if (queued && stepFrom(this.#maze, pos, queued)) [heading, queued] = [queued, null];
			const next = heading && stepFrom(this.#maze, pos, heading);
			passed.push(pos);
			[pos, hasMoved] = [next ?? pos, !!next];
		}
		return { pos, heading, queued, hasMoved, passed };
	}

	get #player() {
		return this.#room.state.game.players[this.#seat];
	}

	get #maze() {
		return { board: this.#room.state.game.board, wrap: this.#room.options.wrap };
	}

	get #period() {
		return 1000 / (this.#room.options.ticks_per_s ?? 1);
	}
}
