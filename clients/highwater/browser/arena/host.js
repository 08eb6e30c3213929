// The dialog that opens a tournament.

import { attempt, dialog, field, fill, h } from "../kit/dom.js";
import { go } from "../kit/router.js";
import { api, listGames } from "../net/api.js";
import { schemaFields } from "../pages/schema-form.js";
import { key } from "./account.js";
import { FORMATS, gameMenu } from "./parts.js";

/** @param {string} name @param {number} [min] @param {Fields} [more] */
const numberInput = (name, min, more) => h("input", { type: "number", name, min, required: true, ...more });

/** @param {Ladder} ladder */
export async function hostDialog(ladder) {
	const games = await listGames();
	const name = h("input", { name: "name", required: true });
	const game = gameMenu(ladder.games, ladder.game);
	const size = h("select");
	const formats = Object.entries(FORMATS).map(([value, title]) => h("option", { value }, title));
	const format = h("select", { onchange: () => (roundsBox.hidden = format.value !== "swiss") }, formats);
	const rounds = numberInput("rounds", 1, { max: 30, required: false, placeholder: "Enough for a winner" });
	const [move, bank] = ["clock.move_s", "clock.bank_s"].map((path) => numberInput(path, 0, { step: "any" }));
	const showUp = numberInput("show_up_s", 1, { value: 120 });
	const box = (/** @type {string} */ label, /** @type {HTMLElement} */ control) =>
		h("div", {}, field(label, control));
	const [sizeBox, roundsBox] = [box("Size", size), box("Rounds", rounds)];
	const more = h("details");
	let readOptions = () => ({});

	const chosenGame = () => games.find((each) => each.name === game.value);
	const presets = () =>
		chosenGame()?.presets?.filter(({ seats, settings }) => seats > 1 && !settings.daily) ?? [];

	function chooseSize() {
		const { options = {}, clock } = presets()[size.selectedIndex]?.settings ?? {};
		const times = clock ?? chosenGame()?.clock;
		[move.value, bank.value] = [`${times?.move_s ?? 5}`, `${times?.bank_s ?? 300}`];
		const properties = Object.entries(chosenGame()?.options.properties ?? {}).map(([option, schema]) => [
			option,
			{ ...schema, default: options[option] ?? schema.default },
		]);
		const { element, read } = schemaFields(Object.fromEntries(properties), "options");
		readOptions = () => ({ ...options, ...read() });
		fill(more, h("summary", {}, "The game's options"), element);
		more.hidden = !properties.length;
	}

	function chooseGame() {
		fill(
			size,
			presets().map(({ title }) => h("option", {}, title)),
		);
		sizeBox.hidden = !size.length;
		more.open = !size.length;
		chooseSize();
	}

	async function create() {
		const asked = {
			name: name.value,
			game: game.value,
			format: format.value,
			rounds: (!roundsBox.hidden && rounds.valueAsNumber) || null,
			options: readOptions(),
			clock: { move_s: move.valueAsNumber, bank_s: bank.valueAsNumber },
			show_up_s: showUp.valueAsNumber,
		};
		go(`t/${(await api("POST", "tournaments", asked, key())).id}`);
	}

	game.onchange = chooseGame;
	size.onchange = chooseSize;
	chooseGame();
	const times = [
		box("Free seconds a move", move),
		box("Seconds in reserve", bank),
		box("Seconds to show up", showUp),
	];
	const form = h(
		"form.stack.hosting",
		{ onsubmit: attempt(create) },
		box("Name", name),
		h("div.fields", {}, box("Game", game), sizeBox, box("Format", format), roundsBox),
		h("div.fields", {}, times),
		more,
		h("div.stack.footer", {}, h("button.primary", {}, "Open the sign-up")),
	);
	dialog("Host a tournament", form);
	name.focus();
}
