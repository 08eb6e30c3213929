import { attempt, dialog, field, fill, h } from "../kit/dom.js";
import { placeRefusal } from "../kit/refusals.js";
import { startRoom } from "../room/start.js";
import { schemaFields } from "./schema-form.js";

const ROOM = {
	seed: { type: "string", description: "The same seed gives the same game" },
	password: { type: "string", description: "Needed to sit, not to watch" },
};
const LISTED = { listed: { type: "boolean", default: true, description: "Show it in the lobby" } };
/** Who may take the other seats, besides bots. A room for a friend is kept out of the lobby. */
const PEOPLE = ["A friend, by link", "Anyone, from the lobby", "A friend at this keyboard"];
const [BY_LINK, AT_KEYBOARD] = [0, 2];
const SECRETS = {
	open_viewing: { type: "boolean", default: false, description: "Anyone may see the players' secrets" },
};
const PACE = {
	steps_per_s: { type: "number", default: 4, minimum: 0.1, maximum: 1000 },
	paused: { type: "boolean", default: false, description: "Wait at the start" },
	repeat: { type: "boolean", default: false, description: "Go on to another run" },
};
const CLOCK = {
	clock: { type: "boolean", default: true, description: "Limit thinking time" },
	move_s: { type: "number", default: 5, minimum: 0, title: "Free seconds a move" },
	bank_s: { type: "number", default: 300, minimum: 0, title: "Seconds in reserve" },
};

/** Fields that start from other values than their defaults. `read` gives those too. @param {Properties} properties @param {Fields} [values] @param {string} [under] */
function fieldsFrom(properties, values, under) {
	const shown = Object.entries(properties).map(([name, schema]) => [
		name,
		values && name in values ? { ...schema, default: values[name] } : schema,
	]);
	const { element, read } = schemaFields(Object.fromEntries(shown), under);
	return { element, changes: read, read: () => (values || read()) && { ...values, ...read() } };
}

/** The options, pace and clock, starting from a preset's. @param {GameInfo} info @param {RoomSettings} preset */
function gameFields(info, preset) {
	const usual = preset.clock === undefined ? info.clock : preset.clock;
	const options = fieldsFrom(info.options.properties ?? {}, preset.options, "options");
	const pace = fieldsFrom(info.timing === "simulation" ? PACE : {}, preset.pace);
	const clock = fieldsFrom(info.seats > 1 && info.timing === "turns" ? CLOCK : {}, {
		...usual,
		clock: !!usual,
	});
	function readClock() {
		const { clock: isOn, ...times } = clock.read() ?? {};
		return clock.changes() ? (isOn ? times : null) : preset.clock;
	}
	return {
		elements: [options, pace, clock].map(({ element }) => element),
		read: () => ({ options: options.read(), pace: pace.read(), clock: readClock(), daily: preset.daily }),
	};
}

/** @param {Preset[]} presets @param {Preset} first @param {(settings: RoomSettings) => void} choose */
function presetPicker(presets, first, choose) {
	const choices = presets.map(({ name, title, seats, settings }) => {
		const input = h("input", {
			type: "radio",
			name: "preset",
			checked: name === first.name,
			onchange: () => choose(settings),
		});
		return h(
			"label.check",
			{},
			input,
			h("b", {}, title),
			seats > 2 && h("small.muted", {}, `${seats} seats`),
		);
	});
	return h("div.presets", { role: "radiogroup", "aria-label": "Kind of game" }, choices);
}

/** Asks for a game's options and starts it. @param {GameInfo} info @param {Preset} [first] chosen at first */
export function newRoomDialog(info, verb = "Start", first = info.presets?.[0]) {
	const { presets = [] } = info;
	const versus = [info, ...presets].some(({ seats }) => seats > 1);
	const room = fieldsFrom({ ...ROOM, ...(!versus && LISTED), ...(info.secrets && SECRETS) });
	const opponent = h(
		"select",
		{},
		PEOPLE.map((who) => h("option", { value: "" }, who)),
		info.house_bots.map((value) => h("option", { value }, `The ${value} bot`)),
	);
	const failure = h("p.lost", { role: "alert" });
	const raw = h("div.stack");
	/** @type {ReturnType<typeof gameFields>} */
	let game;
	/** @param {RoomSettings} settings */
	function startFrom(settings) {
		game = gameFields(info, settings);
		fill(raw, game.elements, room.element);
	}
	startFrom(first?.settings ?? {});

	async function create() {
		try {
			const { seed, ...settings } = room.read() ?? {};
			// As on the command line, digits are a number.
			const chosen = {
				...settings,
				seed: /^-?\d{1,15}$/.test(`${seed}`) ? Number(seed) : seed,
				...game.read(),
				...(versus && { listed: opponent.selectedIndex !== BY_LINK }),
			};
			await startRoom(info, chosen, { bot: opponent.value, partner: opponent.selectedIndex === AT_KEYBOARD });
		} catch (error) {
			failure.textContent = placeRefusal(form, error);
			raw.closest("details")?.setAttribute("open", "");
		}
	}

	const form = h(
		"form.stack",
		{ onsubmit: attempt(create) },
		first && presetPicker(presets, first, startFrom),
		versus ? field("Opponent", opponent) : info.owned && h("p", {}, "These cannot be changed afterwards."),
		presets.length && !info.owned
			? h("details", { open: versus && presets.length > 1 }, h("summary", {}, "More options"), raw)
			: raw,
		h("div.stack.footer", {}, failure, h("button.primary", {}, verb)),
	);
	dialog(info.title, form);
	if (info.owned || presets.length) form.querySelector("input")?.focus();
}
