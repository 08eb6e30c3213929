// Choosing a bot, choosing one of its games, and the replay's controls.

import { fill, h } from "../../../browser/kit/dom.js";
import { signalSeries } from "../../../browser/kit/router.js";
import { EmbeddedRoom, unpackReplays, unzip } from "../../../browser/room/embedded.js";

/** @import { Recording } from "../../../browser/room/recording.js" */
/** Its lists are by side. @typedef {{ranks: number[], scores: number[], ending: string, moves: number, faults: boolean[]}} PlayedGame */
/** @typedef {{round: number, names: string[], games: PlayedGame[], replays: string}} PlayedMatch */

const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

/** The moves a second at which a view animates at its usual speed. */
const USUAL_RATE = 15;
const LONG_GAME = 300;

const one = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const input = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (one(selector));
/** `sides` has the seats that one bot plays. @type {{sides: number[][], matches: PlayedMatch[]}} */
const { sides, matches } = await unzip(one("#games").textContent);
for (const [n, replays] of JSON.parse(one("#replays").textContent).entries()) matches[n].replays = replays;

/** @param {number} seat */
function chip(seat) {
	const element = h("i.chip");
	element.style.background = `var(--seat${seat})`;
	return element;
}

class ReplayPlayer {
	/** @type {{room: EmbeddedRoom, recording: Recording, round: number, game: PlayedGame} | undefined} */
	#showing;
	#frame = 0;
	#slider = input("#move");
	#nextSignal = signalSeries(new AbortController().signal);

	constructor() {
		one("#play").onclick = () => (this.#frame ? this.#pause() : this.#play());
		this.#slider.oninput = () => {
			this.#pause();
			this.#draw(true);
		};
		matchMedia("(prefers-color-scheme: dark)").onchange = () => dispatchEvent(new Event("theme"));
	}

	/** @param {PlayedMatch} match @param {number} number which of its games */
	async show({ round, names, games, replays }, number) {
		const signal = this.#nextSignal();
		const recording = (await unpackReplays(replays))[number];
		if (signal.aborted) return;
		const room = new EmbeddedRoom(recording, signal);
		await room.showIn(one("#picture"));
		if (signal.aborted) return;
		const { moves } = games[number];
		this.#showing = { room, recording, round, game: games[number] };
		/** @param {number[]} seats @param {number} side */
		const label = (seats, side) => {
			const name = h("bdi", { id: `name${side}` }, names[(side + number) % names.length]);
			return h("p", {}, seats.map(chip), name, h("b", { id: `score${side}` }));
		};
		fill(one("#seats"), sides.map(label));
		Object.assign(this.#slider, { max: recording.diffs.length, value: recording.diffs.length });
		input("#play").disabled = !moves;
		this.#pause();
		if (moves && !matchMedia("(prefers-reduced-motion)").matches) this.#play();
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
		const { room, recording, round, game } = this.#showing;
		const [move, last] = [+this.#slider.value, +this.#slider.max];
		recording.seek(move);
		room.speed = this.#rate() / USUAL_RATE;
		room.update([], jump);
		for (const [side, seats] of sides.entries()) {
			const notes = () => seats.map((seat, n) => [n > 0 && " ", room.view?.seatNote?.(seat)]);
			fill(one(`#score${side}`), move < last ? notes() : game.scores[side].toLocaleString("en"));
		}
		one("#caption").textContent = `Round ${round} · ${move < last ? `move ${move} of ${last}` : game.ending}`;
	}
}

/** @param {PlayedGame} game @param {number} side */
function resultButton({ ranks, scores, faults }, side) {
	const isShared = ranks.filter((rank) => rank === ranks[side]).length > 1;
	const outcome = faults[side] || ranks[side] > 1 ? "Lost" : isShared ? "Drew" : "Won";
	const shown = { class: outcome.toLowerCase() };
	const figure = (/** @type {number} */ n) => scores[n].toLocaleString("en");
	if (sides.length > 2) {
		const place = faults[side] ? "Forfeit" : `${isShared ? "=" : ""}${PLACES[ranks[side] - 1]}`;
		return h("button", shown, h("b", {}, place), ` ${figure(side)}`);
	}
	const detail = faults.includes(true) ? "by forfeit" : `${figure(side)} : ${figure(1 - side)}`;
	return h("button", shown, h("b", {}, outcome), ` ${detail}`);
}

const player = new ReplayPlayer();
const standings = [...one("tbody").querySelectorAll(".bot")];
matches.sort((a, b) => a.round - b.round);

/** @param {PlayedMatch} match @param {number} side */
function matchRow(match, side) {
	const buttons = match.games.map((game, number) => {
		const button = resultButton(game, (side - number + sides.length) % sides.length);
		button.onclick = () => {
			one("#matches [aria-current]")?.removeAttribute("aria-current");
			button.setAttribute("aria-current", "true");
			player.show(match, number);
		};
		return button;
	});
	const others = match.names.filter((_, n) => n !== side).join(", ");
	const opponents = buttons.length ? h("bdi", {}, others) : h("i.muted", {}, "bye");
	const start = [h("span.muted", {}, `${match.round}`), opponents];
	return sides.length > 2 ? h("li.group", {}, start, h("div", {}, buttons)) : h("li", {}, start, buttons);
}

/** @param {string} name */
function choose(name) {
	const own = matches.filter((match) => match.names.includes(name));
	one("#chosen").replaceChildren("Games of ", h("bdi", {}, name));
	one("#matches").replaceChildren(...own.map((match) => matchRow(match, match.names.indexOf(name))));
	for (const bot of standings) bot.setAttribute("aria-current", `${bot.textContent === name}`);
	// It opens on the last game that has something to see.
	const games = own.flatMap((match) => match.games);
	const opener = Math.max(
		games.findLastIndex((game) => game.moves && !game.faults.includes(true)),
		0,
	);
	const button = one("#matches").querySelectorAll("button")[opener];
	button?.click();
	one("#matches").scrollTop = button?.offsetTop;
}

document.addEventListener("click", ({ target }) => {
	if (!(target instanceof HTMLElement && target.matches(".bot"))) return;
	choose(target.textContent ?? "");
	one("#player").scrollIntoView({ block: "nearest" });
});
one("#find").oninput = () => {
	const wanted = input("#find").value.trim().toLowerCase();
	for (const bot of standings)
		bot.closest("tr")?.toggleAttribute("hidden", !bot.textContent?.toLowerCase().includes(wanted));
};
choose(standings[0].textContent ?? "");
