import { attempt, dialog, field, h } from "../kit/dom.js";
import { startRoom } from "../room/start.js";
import { schemaFields } from "./schema-form.js";

const ROOM = {
	seed: { type: "string", description: "The same seed gives the same game" },
	password: { type: "string", description: "Needed to sit, not to watch" },
	listed: { type: "boolean", default: true, description: "Show it in the lobby" },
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

/** Asks for a game's options and starts it. @param {GameInfo} info */
export function newRoomDialog(info, verb = "Start") {
	const versus = info.seats === 2;
	const options = schemaFields(info.options.properties ?? {});
	const room = schemaFields(ROOM);
	const pace = schemaFields(info.timing === "simulation" ? PACE : {});
	const clock = schemaFields(versus && info.timing === "turns" ? CLOCK : {});
	const bots = info.house_bots.map((value) => h("option", { value }, `The ${value} bot`));
	const opponent = h(
		"select",
		{},
		h("option", { value: "" }, "A friend, by link"),
		h("option", { value: "" }, "A friend at this keyboard"),
		bots,
	);
	const failure = h("p.lost", { role: "alert" });

	async function create() {
		try {
			const { seed, ...settings } = room.read() ?? {};
			const times = clock.read();
			const chosen = {
				...settings,
				// As on the command line, digits are a number.
				seed: /^-?\d{1,15}$/.test(`${seed}`) ? Number(seed) : seed,
				options: options.read(),
				pace: pace.read(),
				clock: times?.clock === false ? null : times,
			};
			await startRoom(info, chosen, { bot: opponent.value, partner: opponent.selectedIndex === 1 });
		} catch (error) {
			failure.textContent = /** @type {Error} */ (error).message;
		}
	}

	const groups = [options, room, pace, clock].map(({ element }) => element);
	const footer = h("div.stack.footer", {}, failure, h("button.primary", {}, verb));
	const lead = versus
		? field("Opponent", opponent)
		: info.owned && h("p", {}, "These cannot be changed afterwards.");
	const form = h("form.stack", { onsubmit: attempt(create) }, lead, groups, footer);
	dialog(info.title, form);
	if (info.owned) form.querySelector("input")?.focus();
}
