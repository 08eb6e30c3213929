// The replay and its controls, in a page that holds player.html.

import { fill, h } from "../../browser/kit/dom.js";
import { signalSeries } from "../../browser/kit/router.js";
import { analysis } from "../../browser/room/analysis.js";
import { EmbeddedRoom } from "../../browser/room/embedded.js";
import { replayKeys } from "../../browser/room/replay-keys.js";

/** @import { Recording } from "../../browser/room/recording.js" */
/**
 * What the page knows better than the replay does. The lists are by side, and `sides` has their seats.
 * @typedef {{title: string, sides?: number[][], names?: string[], scores?: number[], ending?: string}} About
 */

/** The moves a second at which a view animates at its usual speed. */
const USUAL_RATE = 15;
const LONG_GAME = 300;

export const one = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
export const input = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (one(selector));

/** @param {number} seat */
function chip(seat) {
	const element = h("i.chip");
	element.style.background = `var(--seat${seat})`;
	return element;
}

export class ReplayPlayer {
	/** @type {{room: EmbeddedRoom, recording: Recording, about: About, sides: number[][]} | undefined} */
	#showing;
	#frame = 0;
	#slider = input("#move");
	#nextSignal = signalSeries(new AbortController().signal);

	constructor() {
		one("#play").onclick = () => (this.#frame ? this.#pause() : this.#play());
		this.#slider.oninput = () => this.#stopAt(+this.#slider.value);
		const position = () => +this.#slider.value;
		const toggle = () => one("#play").click();
		one("#player").onkeydown = replayKeys(position, (to) => this.#stopAt(to), toggle);
		matchMedia("(prefers-color-scheme: dark)").onchange = () => dispatchEvent(new Event("theme"));
	}

	/** @param {Promise<Recording>} coming @param {About} about */
	async show(coming, about) {
		const signal = this.#nextSignal();
		const recording = await coming;
		if (signal.aborted) return;
		const room = new EmbeddedRoom(recording, signal);
		await room.showIn(one("#picture"));
		if (signal.aborted) return;
		const sides = about.sides ?? room.state.seats.map((_, seat) => [seat]);
		const moves = recording.diffs.length > 1;
		this.#showing = { room, recording, about, sides };
		/** @param {number[]} seats @param {number} side */
		const label = (seats, side) => {
			const name = h("bdi", { id: `name${side}` }, about.names?.[side] ?? room.state.seats[seats[0]]?.name);
			return h("p", {}, seats.map(chip), name, h("b", { id: `score${side}` }));
		};
		fill(one("#seats"), sides.map(label));
		fill(one("#analysis"), analysis(room, recording, (to) => this.#stopAt(to)));
		Object.assign(this.#slider, { max: recording.diffs.length, value: recording.diffs.length });
		input("#play").disabled = !moves;
		this.#pause();
		if (moves && !matchMedia("(prefers-reduced-motion)").matches) this.#play();
		this.#draw(true);
	}

	/** @param {number} position */
	#stopAt(position) {
		this.#pause();
		this.#slider.value = `${Math.min(position, +this.#slider.max)}`;
		this.#draw(true);
	}

	#play() {
		const last = +this.#slider.max;
		let move = +this.#slider.value % last;
		let before = performance.now();
		const advance = () => {
			// Capped, so that a tab that was hidden carries on from where it was.
			move += (Math.min(performance.now() - before, 250) / 1000) * this.#rate();
			before = performance.now();
			if (Math.floor(move) !== +this.#slider.value) {
				this.#slider.value = `${Math.floor(move)}`;
				this.#draw(move < 1);
			}
			if (move < last) this.#frame = requestAnimationFrame(advance);
			else this.#pause();
		};
		one("#play").textContent = "Pause";
		advance();
	}

	/** Moves a second. A short game is slowed, or it would be over before it was seen. */
	#rate() {
		return +input("#speed").value * Math.min(1, Math.max(+this.#slider.max / LONG_GAME, 1 / 20));
	}

	#pause() {
		cancelAnimationFrame(this.#frame);
		this.#frame = 0;
		one("#play").textContent = "Play";
	}

	/** @param {boolean} jump */
	#draw(jump) {
		if (!this.#showing) return;
		const { room, recording, about, sides } = this.#showing;
		const [move, last] = [+this.#slider.value, +this.#slider.max];
		recording.seek(move);
		room.speed = this.#rate() / USUAL_RATE;
		room.update([], jump);
		for (const [side, seats] of sides.entries()) {
			const notes = () => seats.map((seat, n) => [n > 0 && " ", room.view?.seatNote?.(seat)]);
			const final = (about.scores ?? room.state.result?.scores)?.[side]?.toLocaleString("en");
			fill(one(`#score${side}`), move < last ? notes() : final);
		}
		const ending = about.ending ?? room.state.ending;
		one("#caption").textContent = `${about.title} · ${move < last ? `move ${move} of ${last}` : ending}`;
	}
}

