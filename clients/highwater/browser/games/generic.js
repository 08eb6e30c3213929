// The view of a game that has none: its state as text, and a button for each legal action.

import { button, field, fill, h, keyed, perFrame, rowForm } from "../kit/dom.js";

/** @param {Wire} value */
const isPlain = (value) => value === null || typeof value !== "object";
/** @param {Wire} value */
const isRow = (value) => Array.isArray(value) && value.every(isPlain);
/** @param {Wire} value */
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @param {Wire} value @returns {Child} */
function render(value) {
	if (isPlain(value) || isRow(value)) return asText(value);
	if (Array.isArray(value) && value.every(isRow)) {
		const cells = (/** @type {Wire[]} */ row) => row.map((cell) => h("td", {}, `${cell ?? ""}`));
		return h(
			"table.cells",
			{},
			value.map((row) => h("tr", {}, cells(row))),
		);
	}
	return h(
		"dl",
		{},
		Object.entries(value).map(([key, item]) => [h("dt", {}, key), h("dd", {}, render(item))]),
	);
}

/** @param {Table} table @returns {View} */
export function mount(table) {
	const shown = h("div.card.generic", { tabindex: table.mode === "thumbnail" ? null : 0 });
	const actions = h("div.row");
	const offer = keyed(actions);
	const input = h("input", { required: true });
	const act = (/** @type {Wire} */ action) => table.act(action, table.state.turn ?? table.seat);
	function send() {
		let action = input.value;
		try {
			action = JSON.parse(action);
		} catch {} // then it is a plain word
		return act(action);
	}
	const form = rowForm(field("Action, as JSON", input), "Send", send);
	table.stage.append(shown, actions);
	return {
		update: perFrame(() => {
			const { game, legal, turn, status } = table.state;
			const mayAct = status === "playing" && table.controllers.some(({ seat }) => seat === (turn ?? seat));
			const choices = () => legal?.map((action) => button(asText(action), () => act(action)));
			fill(shown, render(game));
			offer([mayAct, legal], () => mayAct && (choices() ?? form));
		}),
	};
}
