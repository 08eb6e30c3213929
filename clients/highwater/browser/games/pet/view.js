// A pet at home: its picture, meters, alarm and diary.

import { announce, button, clockText, fill, h, keyed } from "../../kit/dom.js";
import { shortened } from "../../room/wording.js";
import { accessCard, wakeOnLeaving } from "./access.js";
import { bone, creature, food } from "./art.js";
import { menu } from "./menu.js";
import { sleepClock } from "./sleep.js";
import { belongings, clothes, owned } from "./things.js";

export const styles = new URL("pet.css", import.meta.url);

const METERS = /** @type {const} */ (["life", "fullness", "stamina"]);
/** @type {Record<string, number[]>} */
const TUNES = {
	ate: [330, 262, 392],
	born: [523, 659, 784],
	fetched: [523, 784],
	guessed: [659, 523],
	yard: [523, 784],
	daily: [523, 784],
	bought: [523, 659, 784, 1047],
	learnt: [392, 523, 659, 784],
	trick: [659, 784],
};

const age = (/** @type {number} */ hours) =>
	`${hours < 24 ? "" : `${Math.floor(hours / 24)} d `}${hours % 24} h`;
const entry = (/** @type {DiaryEntry} */ { age_h, text }) =>
	h("li", {}, h("small.muted", {}, `${age(age_h)} old`), text);

/** Bars are full at 100, which only stamina can pass. @param {Pet} pet */
const meters = (pet) => [
	METERS.map((name) =>
		h(
			"label",
			{},
			name,
			h("b", {}, pet[name]),
			h("meter", { value: pet[name], max: 100, low: 15, high: 35, optimum: 100 }),
		),
	),
	h("p", {}, "cash", h("b", {}, pet.cash)),
	h("p", {}, "record", h("b", { title: "Best round of fetch" }, pet.high_score)),
];

/** @param {PetRoom} room @returns {View<PetEvent>} */
export function mount(room) {
	const figure = h("div.creature");
	const [yard, things] = [h("div.yard"), h("div.things")];
	const caption = h("p.caption");
	const scene = h("div.scene", { role: "img" }, h("div.ground", {}, things, yard, figure), caption);
	const countdown = h("b");
	const siren = h("div.alarm");
	const [bars, away, diary] = [h("div.meters"), h("section.card.away"), h("ol.diary")];
	const [showFigure, showYard, showSiren, showThings] = [figure, yard, siren, things].map(keyed);
	const [showBars, showAway, showDiary] = [bars, away, diary].map(keyed);
	const home = h("div.pet.stack", {}, siren, scene);
	const live = room.mode === "live";
	const parts = live ? [menu(room, scene), accessCard(room)] : [];
	let returned = live;
	let points = 0;

	room.stage.append(home);
	if (room.mode !== "thumbnail") home.append(bars, parts[0]?.element ?? "");
	bars.after(away);
	room.panel.append(
		h("section.card", {}, h("h2", {}, "Diary"), h("div.feed", { tabindex: 0 }, diary)),
		parts[1]?.element ?? "",
	);
	if (room.seat === 0) wakeOnLeaving(room);
	const sleepNow = sleepClock(room, drawPet);

	function drawPet() {
		const pet = { ...room.state.game, sleep: sleepNow() };
		drawScene(pet);
		drawAlarm(pet);
		return pet;
	}

	/** @param {Pet} pet */
	function drawScene(pet) {
		const { name, species, mood, stage, fetch, sleep, guess } = pet;
		Object.assign(scene.dataset, { species, mood, stage, playing: !!fetch, warning: !!sleep?.warning });
		scene.ariaLabel = pet.feeling;
		const has = owned(pet);
		showThings(has, () => belongings(has));
		showFigure([species, mood, clothes(has)], () => creature(pet, clothes(has)));
		showYard(fetch?.yard, () =>
			[...(fetch?.yard.join("") ?? "")].map((cell) =>
				h("i", { "data-cell": cell }, cell === "*" ? food(0) : cell === "$" && bone()),
			),
		);
		figure.style.translate = fetch ? `${fetch.pos[1] * 100}% ${fetch.pos[0] * 100}%` : "";
		const hint = guess && (guess.hint ? `${guess.tried.at(-1)}? Go ${guess.hint}!` : "Guess my number!");
		const says = hint ?? (sleep && `Wake me within ${clockText(sleep.left_s)}`);
		fill(
			caption,
			!fetch && [h("span", {}, h("bdi", {}, name), ` · ${age(pet.age_h)} old`), says && h("q", {}, says)],
		);
		if (fetch && fetch.points > points) room.sound([880, 1175]);
		points = fetch?.points ?? 0;
	}

	/** @param {Pet} pet */
	function drawAlarm({ name, sleep, mood }) {
		const left = sleep ? clockText(sleep.left_s) : "";
		const wake = room.seat !== null && button("Wake up now", () => room.act({ do: "wake" }));
		siren.hidden = !sleep?.warning;
		showSiren(
			siren.hidden,
			() =>
				!siren.hidden && [
					h("p", { role: "alert" }, `${name} is sinking into a deep sleep!`),
					countdown,
					wake,
				],
		);
		if (sleep?.warning && live && countdown.textContent !== left && sleep.left_s % 3 === 0)
			room.sound([988, 0, 988], 0.12, "square");
		countdown.textContent = left;
		room.title = sleep?.warning ? `⚠ ${left} WAKE ${name}!` : `${name} is ${mood} ${left}`.trim();
	}

	/** @param {Pet} pet */
	function drawAway({ meanwhile, diary }) {
		const { text, unread } = meanwhile[room.seat ?? -1] ?? {};
		// It is news only on coming back, and acting shows that it has been read.
		returned = (returned || document.hidden) && !!(text || unread);
		away.hidden = !returned;
		showAway([text, unread], () => [
			h("h2", {}, "While you were away"),
			h("p", {}, text),
			h("ol.diary", {}, unread > 0 && diary.slice(-Math.min(unread, 3)).map(entry)),
		]);
	}

	/** @param {PetEvent} event */
	function react({ kind, text, food: eaten, trick }) {
		announce(text);
		if (!TUNES[kind]) return;
		room.sound(TUNES[kind]);
		figure.querySelector(".snack")?.remove();
		if (eaten) figure.append(h("span.snack", {}, food(eaten - 1)));
		figure.firstElementChild?.setAttribute("data-move", trick ?? "hop");
		if (trick) scene.scrollIntoView({ block: "nearest" });
	}
	figure.onanimationend = ({ target }) => /** @type {Element} */ (target).removeAttribute("data-move");

	return {
		ownEvents: true,
		ownEnding: true,
		status() {
			const { feeling, name } = room.state.game;
			return feeling.replace(name, () => shortened(name));
		},
		seatNote: (seat) => h("small.muted", {}, seat ? "carer" : "owner"),
		update(change) {
			const { result } = room.state;
			const pet = drawPet();
			drawAway(pet);
			showBars([METERS.map((name) => pet[name]), pet.cash, pet.high_score], () => meters(pet));
			showDiary(pet.diary, () => pet.diary.map(entry));
			for (const part of parts) result ? part.element.remove() : part.update(change);
			if (!change.jump) change.events.forEach(react);
		},
	};
}
