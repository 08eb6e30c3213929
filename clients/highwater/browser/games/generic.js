// The view of a game that has none: its state as text, and a button for each legal action.

import { button, field, fill, h, keyed, perFrame, rowForm } from "../kit/dom.js";

/** @param {unknown} value */
const isPlain = (value) => value === null || typeof value !== "object";
/** @param {unknown} value */
const isRow = (value) => Array.isArray(value) && value.every(isPlain);
/** @param {unknown} value */
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @param {unknown} value @returns {Child} */
function render(value) {
	if (isPlain(value) || isRow(value)) return asText(value);
	if (Array.isArray(value) && value.every(isRow)) {
		const cells = (/** @type {unknown[]} */ row) => row.map((cell) => h("td", {}, `${cell ?? ""}`));
		return h(
			"table.cells",
			{},
			value.map((row) => h("tr", {}, cells(row))),
		);
	}
	return h(
		"dl",
		{},
		Object.entries(value ?? {}).map(([key, item]) => [h("dt", {}, key), h("dd", {}, render(item))]),
	);
}

/** @param {Room} room @returns {View} */
export function mount(room) {
	const shown = h("div.card.generic", { tabindex: room.mode === "thumbnail" ? null : 0 });
	const actions = h("div.row");
	const offer = keyed(actions);
	const input = h("input", { required: true });
	const act = (/** @type {unknown} */ action) => room.act(action, room.state.turn ?? room.seat);
	function send() {
		let action = input.value;
		try {
			action = JSON.parse(action);
		} catch {} // then it is a plain word
		return act(action);
	}
	const form = rowForm(field("Action, as JSON", input), "Send", send);
	room.stage.append(shown, actions);
	return {
		update: perFrame(() => {
			const { game, legal, turn, status } = room.state;
			const mayAct = status === "playing" && room.localSeats.some((seat) => seat === (turn ?? seat));
			const choices = () => legal?.map((action) => button(asText(action), () => act(action)));
			fill(shown, render(game));
			offer([mayAct, legal], () => mayAct && (choices() ?? form));
		}),
	};
}
