// Choosing a bot, choosing one of its games, and the replay's controls.

import { fill, h } from "../../../browser/kit/dom.js";
import { signalSeries } from "../../../browser/kit/router.js";
import { ShownRoom } from "../../../browser/room/shown-room.js";
import { recordingOf, unzip } from "./replays.js";

/** @import { PlayedGame, PlayedMatch } from "./replays.js" */

/** The moves a second at which a view animates at its usual speed. */
const USUAL_RATE = 15;

const one = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const input = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (one(selector));
const replays = await unzip(one("#games").textContent);

class ReplayPlayer {
	/** @type {{room: ShownRoom, recording: ReturnType<typeof recordingOf>, round: number, ending: string} | undefined} */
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
	show(match, number) {
		const { round, names, games } = match;
		const { moves, ending } = games[number];
		const recording = recordingOf(replays, match, games[number]);
		const room = new ShownRoom("thumbnail", recording, this.#nextSignal());
		fill(one("#picture"), room.stage);
		room.mount();
		this.#showing = { room, recording, round, ending };
		for (const seat of [0, 1]) one(`#name${seat}`).textContent = names[seat ^ number];
		Object.assign(this.#slider, { max: moves.length, value: moves.length });
		input("#play").disabled = !moves.length;
		this.#pause();
		if (moves.length && !matchMedia("(prefers-reduced-motion)").matches) this.#play();
		this.#draw(true);
	}

	#play() {
		const last = +this.#slider.max;
		let move = +this.#slider.value % last;
		let before = performance.now();
		const advance = () => {
			// Capped, so that a tab that was hidden carries on from where it was.
			move += (Math.min(performance.now() - before, 250) / 1000) * +input("#speed").value;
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

	#pause() {
		cancelAnimationFrame(this.#frame);
		this.#frame = 0;
		one("#play").textContent = "Play";
	}

	/** @param {boolean} jump */
	#draw(jump) {
		if (!this.#showing) return;
		const { room, recording, round, ending } = this.#showing;
		const [move, last] = [+this.#slider.value, +this.#slider.max];
		recording.seek(move);
		room.speed = +input("#speed").value / USUAL_RATE;
		room.update([], jump);
		/** @type {RoomState & {scores: number[]}} */ (recording.state).scores.forEach((score, seat) => {
			one(`#score${seat}`).textContent = score.toLocaleString("en");
		});
		one("#caption").textContent = `Round ${round} · ${move < last ? `move ${move} of ${last}` : ending}`;
	}
}

/** @param {PlayedGame} game @param {number} seat */
function resultButton({ winner, scores, faults }, seat) {
	const outcome = winner === seat ? "Won" : winner === null && !faults[seat] ? "Drew" : "Lost";
	const figures = [scores[seat], scores[1 - seat]].map((score) => score.toLocaleString("en"));
	const detail = faults.includes(true) ? "by forfeit" : figures.join(" : ");
	return h("button", { class: outcome.toLowerCase() }, h("b", {}, outcome), ` ${detail}`);
}

const { matches } = replays;
const player = new ReplayPlayer();
const standings = [...one("tbody").querySelectorAll(".bot")];
matches.sort((a, b) => a.round - b.round);

/** @param {PlayedMatch} match @param {number} side */
function matchRow(match, side) {
	const buttons = match.games.map((game, number) => {
		const button = resultButton(game, side ^ number);
		button.onclick = () => {
			one("#matches [aria-current]")?.removeAttribute("aria-current");
			button.setAttribute("aria-current", "true");
			player.show(match, number);
		};
		return button;
	});
	const opponent = buttons.length ? h("bdi", {}, match.names[1 - side]) : h("i.muted", {}, "bye");
	return h("li", {}, h("span.muted", {}, `${match.round}`), opponent, ...buttons);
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
		games.findLastIndex((game) => game.moves.length && !game.faults.includes(true)),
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
