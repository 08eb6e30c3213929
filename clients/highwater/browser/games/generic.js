// The view of a game that has none: its state as text, and a button for each legal action.

import { button, field, fill, h, keyed, perFrame, rowForm } from "../kit/dom.js";
import { isSecret, nameOf } from "../room/states.js";
import { moveTrace } from "./trace.js";

/** More actions than this get a search box, and more than that are left to it. */
const [FEW_ACTIONS, MOST_ACTIONS] = [12, 200];

/** @param {unknown} value */
const isPlain = (value) => value === null || typeof value !== "object";
/** @param {unknown} value @returns {value is unknown[]} */
const isRow = (value) => Array.isArray(value) && value.every(isPlain);
/** @param {unknown} value */
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** Lines of one length, which a proportional font would bend. @param {unknown[]} row */
const isDrawing = (row) =>
	row.length > 2 &&
	row.every(
		(line) =>
			typeof line === "string" &&
			/^\W|\W\W/.test(line) &&
			line.length > 3 &&
			line.length === `${row[0]}`.length,
	);

/** @param {unknown} value @returns {Child} */
function render(value) {
	if (typeof value === "string" && value.includes("\n")) return h("pre", {}, value.trimEnd());
	if (value === null || value === "" || (!isPlain(value) && !isSecret(value)))
		return h("span.muted", {}, "none");
	if (isPlain(value)) return typeof value === "boolean" ? (value ? "yes" : "no") : asText(value);
	if (isRow(value)) {
		if (isDrawing(value)) return h("pre", {}, value.join("\n"));
		return h(
			"ul.items",
			{},
			value.map((item) => h("li", {}, item === null ? "·" : asText(item))),
		);
	}
	if (Array.isArray(value) && value.every(isRow)) {
		const cells = (/** @type {unknown[]} */ row) => row.map((cell) => h("td", {}, `${cell ?? ""}`));
		return h(
			"table.cells",
			{},
			value.map((row) => h("tr", {}, cells(row))),
		);
	}
	const name = (/** @type {string} */ key) => (Array.isArray(value) ? +key + 1 : key.replaceAll("_", " "));
	return h(
		"dl",
		{},
		Object.entries(value ?? {}).map(([key, item]) => [h("dt", {}, name(key)), h("dd", {}, render(item))]),
	);
}

/** The private views that are shown, each apart from what everyone sees. @param {Room} room */
function secrets({ state, viewer, localSeats }) {
	const owners =
		state.revealed?.entries() ??
		(typeof viewer === "number" ? [/** @type {const} */ ([viewer, state.private])] : []);
	return [...owners].map(([seat, own]) => {
		const isOurs = localSeats.length === 1 && localSeats[0] === seat;
		const title = isOurs ? "Only you see" : `Only ${nameOf(state, seat)} sees`;
		const card = h(
			"section.card.generic.private",
			{ "aria-label": title, tabindex: 0 },
			h("h2", {}, title),
			render(own),
		);
		card.style.setProperty("--seat", `var(--seat${seat % 8})`);
		return isSecret(own) && card;
	});
}

/** @param {unknown[]} legal @param {(action: unknown) => unknown} act */
function choices(legal, act) {
	const list = h("div.row.choices");
	const search = h("input", { type: "search", oninput: narrow, autocapitalize: "off" });
	function matching() {
		const wanted = search.value.trim().toLowerCase();
		const isExact = (/** @type {unknown} */ action) => +(asText(action).toLowerCase() === wanted);
		const found = legal.filter((action) => asText(action).toLowerCase().includes(wanted));
		return found.sort((a, b) => isExact(b) - isExact(a));
	}
	function narrow() {
		const found = matching();
		const more = found.length - MOST_ACTIONS;
		const note = more > 0 ? `Type to find the other ${more}` : !found.length && "No action matches";
		const buttons = found.slice(0, MOST_ACTIONS).map((action) => button(asText(action), () => act(action)));
		fill(list, buttons, note && h("span.muted", {}, note));
	}
	narrow();
	const playFirst = () => search.value && matching().length && act(matching()[0]);
	const form = rowForm(field(`Find one of ${legal.length} actions`, search), "Play the first", playFirst, "");
	return [legal.length > FEW_ACTIONS && form, list];
}

/** For a game that lists no actions. @param {(action: unknown) => unknown} act */
function freeForm(act) {
	const input = h("input", { required: true });
	return rowForm(field("Action, as JSON", input), "Send", () => {
		let action = input.value;
		try {
			action = JSON.parse(action);
		} catch {} // then it is a plain word
		return act(action);
	});
}

/** @param {Room} room @returns {View} */
export function mount(room) {
	const shown = h("div.card.generic", { tabindex: room.mode === "thumbnail" ? null : 0 });
	const [own, actions] = [h("div.secrets"), h("div.stack.actions")];
	const [showGame, showOwn, offer] = [shown, own, actions].map(keyed);
	const mover = () =>
		[room.seat, ...room.localSeats].find((seat) => room.legalFor(seat)?.length !== 0) ?? null;
	const trace = moveTrace(room);
	/** @param {unknown} action */
	function act(action) {
		trace.sending(asText(action));
		return room.act(action, mover());
	}
	const form = freeForm(act);
	/** The actions come and go with the turn, and whoever plays by keyboard must not lose their place. */
	let hadFocus = "";
	room.stage.append(shown, own, actions, trace.element);
	const draw = perFrame(() => {
		const { state, viewer } = room;
		const legal = room.legalFor(mover());
		hadFocus = actions.querySelector(":focus-visible")?.localName ?? hadFocus;
		showGame(state.game, () => render(state.game));
		showOwn([viewer, state.private, state.revealed, state.seats], () => secrets(room));
		offer([mover(), legal], () => (legal ? choices(legal, act) : form));
		if (!hadFocus || document.activeElement !== document.body) return;
		const next = actions.querySelector(hadFocus) ?? actions.querySelector("button");
		if (next instanceof HTMLElement) next.focus({ preventScroll: true });
		if (next) hadFocus = "";
	});
	return {
		update(change) {
			trace.update(change);
			draw();
		},
	};
}
