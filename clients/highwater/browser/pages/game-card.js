// A game in the lobby, and the ways to start it.

import { lookOf } from "../games/index.js";
import { packagedFile } from "../games/packaged.js";
import { attempt, button, h } from "../kit/dom.js";
import { recall, remember } from "../kit/storage.js";
import { readSave } from "../kit/text-file.js";
import { gameInfo } from "../net/api.js";
import { quickMatch } from "../room/quick-match.js";
import { startRoom } from "../room/start.js";
import { newRoomDialog } from "./new-room.js";

const QUICK_PRESETS = 3;
const VERBS = { turns: "Play", "real-time": "Play", simulation: "Run", lasting: "Start" };

/** The preset that was last picked on a game's card, or its first. @param {GameInfo} info */
const pickedPreset = ({ name, presets }) =>
	presets?.find((preset) => preset.name === recall(`preset:${name}`)) ?? presets?.[0];

/** @param {GameInfo} info @param {Preset[]} presets */
function presetMenu(info, presets) {
	const picked = pickedPreset(info);
	const options = presets.map((each) =>
		h("option", { value: each.name, selected: each === picked }, each.title),
	);
	const menu = h("select", { "aria-label": `Kind of ${info.title}` }, options);
	menu.onchange = () => remember(`preset:${info.name}`, menu.value);
	return menu;
}

/** Each starts a game at once, of the kind that the card's menu shows. @param {GameInfo} info */
function versusButtons(info) {
	const { seats, house_bots: bots } = info;
	// They are listed from the weakest, and the middle one suits a newcomer.
	const bot = bots[Math.floor(bots.length / 2)];
	/** @param {Fields} settings @param {Company} [company] */
	const start = (settings, company) =>
		startRoom(info, { ...pickedPreset(info)?.settings, ...settings }, company);
	return [
		button(seats > 2 ? "Play friends" : "Play a friend", () => start({ listed: false }), ".primary"),
		bot && button(seats > 2 ? "Play bots" : "Play a bot", () => start({}, { bot })),
		info.timing === "turns" && button("Quick match", () => quickMatch(info, pickedPreset(info))),
		seats === 2 && button("One keyboard", () => start({ clock: null }, { partner: true })),
	];
}

/** @param {GameInfo} info @param {string} verb */
function soloButtons(info, verb) {
	const { owned, presets, timing } = info;
	// A game that runs by itself can be watched or played, so its first presets are one click away.
	if (timing === "simulation" && presets)
		return presets
			.slice(0, QUICK_PRESETS)
			.map(({ title, settings }, n) => button(title, () => startRoom(info, settings), n ? "" : ".primary"));
	return button(verb, () => (owned || presets ? newRoomDialog(info, verb) : startRoom(info)), ".primary");
}

/** @param {GameInfo} info */
export function gameCard(info) {
	const { title, summary, presets } = info;
	const isVersus = info.seats > 1;
	const { art, verb = VERBS[info.timing] ?? "Play" } = lookOf(info.name);
	const more = button("More", () => newRoomDialog(info, "Start", pickedPreset(info)), ".quiet");
	more.ariaLabel = "More options";
	const menu = isVersus && presets && presetMenu(info, presets);
	const study = info.study && h("a.button.quiet", { href: `study?game=${info.name}` }, "Study");
	return h(
		`section.card.game${isVersus ? ".versus" : ""}`,
		{ "aria-label": title },
		h("img", { src: packagedFile(info, "art.svg") ?? `static/games/${art}`, alt: "" }),
		h("h2", {}, title),
		h("p.muted", {}, summary),
		menu && h("div.row", {}, menu, more),
		h(
			"div.row",
			{},
			isVersus ? versusButtons(info) : soloButtons(info, verb),
			!info.owned && !menu && more,
			study,
		),
	);
}

/** Continues any game from its save. Only a game for several has anything more to ask. */
export function saveLoader() {
	async function load() {
		const [file] = input.files ?? [];
		input.value = "";
		if (!file) return;
		const { game, options } = await readSave(file);
		const info = await gameInfo(game);
		if (info.seats < 2) return startRoom(info, { options });
		const preset = { name: "", title: `Continue from ${file.name}`, seats: 0, settings: { options } };
		newRoomDialog({ ...info, presets: [preset] }, "Continue");
	}
	const input = h("input", { type: "file", hidden: true, onchange: attempt(load) });
	return [button("Load a saved game", () => input.click()), input];
}
