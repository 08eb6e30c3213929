// Choosing a bot, choosing one of its games, and the replay's controls.

/** @param {string} selector @returns {any} */
const one = (selector) => document.querySelector(selector);

/** Text goes in as text, never as markup. @param {string} tag @param {string} className @param {(Node | string)[]} children */
function make(tag, className, ...children) {
	const element = Object.assign(document.createElement(tag), { className });
	element.append(...children);
	return element;
}

/** @returns {Promise<{cellPoints: number, matches: Match[]}>} */
function unpackGames() {
	const bytes = Uint8Array.from(atob(one("#games").textContent), (letter) => letter.charCodeAt(0));
	return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Theatre {
	/** @type {{replay: Replay, round: number, ending: string} | undefined} */
	#showing;
	#frame = 0;
	#slider = one("#move");

	constructor() {
		one("#play").onclick = () => (this.#frame ? this.#pause() : this.#play());
		this.#slider.oninput = () => {
			this.#pause();
			this.#draw();
		};
		matchMedia("(prefers-color-scheme: dark)").onchange = () => this.#draw();
	}

	/** @param {Match} match @param {number} number which of its games @param {number} cellPoints */
	show({ round, names, board, games }, number, cellPoints) {
		const { moves, ending } = games[number];
		this.#showing = { replay: new Replay(board, moves, cellPoints), round, ending };
		for (const seat of [0, 1]) one(`#name${seat}`).textContent = names[seat ^ number];
		Object.assign(this.#slider, { max: moves.length, value: moves.length });
		one("#play").disabled = !moves;
		this.#pause();
		if (moves && !matchMedia("(prefers-reduced-motion)").matches) this.#play();
		this.#draw();
	}

	#play() {
		const last = +this.#slider.max;
		let move = +this.#slider.value % last;
		let before = performance.now();
		const advance = () => {
			// Capped, so that a tab that was hidden carries on from where it was.
			move += (Math.min(performance.now() - before, 250) / 1000) * one("#speed").value;
			before = performance.now();
			if (Math.floor(move) !== +this.#slider.value) {
				this.#slider.value = Math.floor(move);
				this.#draw();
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

	#draw() {
		if (!this.#showing) return;
		const { replay, round, ending } = this.#showing;
		const [move, last] = [+this.#slider.value, +this.#slider.max];
		replay.draw(one("canvas"), move).forEach((score, seat) => {
			one(`#score${seat}`).textContent = score.toLocaleString("en");
		});
		one("#caption").textContent = `Round ${round} · ${move < last ? `move ${move} of ${last}` : ending}`;
	}
}

/** @param {Game} game @param {number} seat */
function resultButton({ winner, scores, faults }, seat) {
	const outcome = winner === seat ? "Won" : winner === null && !faults[seat] ? "Drew" : "Lost";
	const figures = [scores[seat], scores[1 - seat]].map((score) => score.toLocaleString("en"));
	const detail = faults.includes(true) ? "by forfeit" : figures.join(" : ");
	return make("button", outcome.toLowerCase(), make("b", "", outcome), ` ${detail}`);
}

unpackGames().then(({ cellPoints, matches }) => {
	const theatre = new Theatre();
	/** @type {HTMLButtonElement[]} */
	const standings = [...one("tbody").querySelectorAll(".bot")];
	matches.sort((a, b) => a.round - b.round);

	/** @param {Match} match @param {number} side */
	function matchRow(match, side) {
		const buttons = match.games.map((game, number) => {
			const button = resultButton(game, side ^ number);
			button.onclick = () => {
				one("#matches [aria-current]")?.removeAttribute("aria-current");
				button.setAttribute("aria-current", "true");
				theatre.show(match, number, cellPoints);
			};
			return button;
		});
		const opponent = buttons.length ? make("bdi", "", match.names[1 - side]) : make("i", "muted", "bye");
		return make("li", "", make("span", "muted", `${match.round}`), opponent, ...buttons);
	}

	/** @param {string} name */
	function choose(name) {
		const own = matches.filter((match) => match.names.includes(name));
		one("#chosen").replaceChildren("Games of ", make("bdi", "", name));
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
		one("#theatre").scrollIntoView({ block: "nearest" });
	});
	one("#find").oninput = () => {
		const wanted = one("#find").value.trim().toLowerCase();
		for (const bot of standings)
			bot.closest("tr")?.toggleAttribute("hidden", !bot.textContent?.toLowerCase().includes(wanted));
	};
	choose(standings[0].textContent ?? "");
});
