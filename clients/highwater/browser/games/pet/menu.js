// The menu and the pages under it. The server says what is allowed, and why not.

import { button, h, isGameKey, keyed, rowForm, toast } from "../../kit/dom.js";
import { go } from "../../kit/router.js";
import { ARROWS, steer } from "../../kit/steering.js";
import { api } from "../../net/api.js";
import { food } from "./art.js";

/** @typedef {{label: string, run: () => unknown, note?: Child, off?: string | null, icon?: Node}} Choice */

/** @param {PetRoom} room @param {HTMLElement} scene */
export function menu(room, scene) {
	const element = h("section.card.menu", { "aria-label": "Menu" });
	const show = keyed(element);
	const seated = room.seat !== null;
	const barred = room.seat ? "Only the owner may" : null;
	const send = (/** @type {string} */ what, more = {}) => room.act({ do: what, ...more });
	const pet = () => room.state.game;
	/** @param {string} what */
	const entry = (what) => /** @type {MenuItem} */ (pet().menu.find((item) => item.do === what));
	const { pad } = steer(room, scene, { action: (to) => ({ do: "step", to }), active: () => !!pet().fetch });
	const number = h("input", { type: "number", required: true, "aria-label": "Your guess" });
	/** @type {() => Promise<unknown>} */
	const guess = async () => (await send("guess", { number: +number.value })) && form.reset();
	const form = rowForm(number, "Guess", guess);
	let [page, shown, outcome, lastGame, creators] = ["main", "", "", "", ""];

	/** @param {string} next */
	function open(next) {
		page = next;
		draw();
	}
	const back = { label: "Go back", run: () => open("main") };
	const stop = (/** @type {string} */ label) => ({ label, run: () => send("stop") });

	/** @param {string} what @returns {Choice} */
	function choice(what) {
		const { label, refusal, owner_only } = entry(what);
		const off = (owner_only && barred) || refusal;
		return { label, off, run: () => (["buy", "sleep", "about"].includes(what) ? open(what) : send(what)) };
	}

	/** Each gives its heading, its text and its choices. @type {Record<string, () => [string, Child, Choice[]]>} */
	const pages = {
		main: () => [
			"",
			h("p.muted.keys", {}, "1 to 6, or arrows and Enter. Any other key leaves."),
			pet().menu.map((item) => choice(item.do)),
		],
		visiting: () => [
			"You are visiting",
			h("p", {}, "Only its owner and carers can look after this pet."),
			[choice("about")],
		],
		buy: () => [
			"Buy food",
			null,
			[
				...pet().foods.map(({ name, price, gives, lock }, index) => ({
					label: name,
					note: `${price ? `${price} cash` : "Free"}: ${gives}`,
					off: lock,
					icon: food(index),
					run: async () => (await send("buy", { food: index + 1 })) && open("fed"),
				})),
				back,
			],
		],
		fed: () => [
			outcome,
			null,
			[
				{ label: "Cancel", note: "The food menu again", run: () => open("buy") },
				{ ...back, note: "The main menu" },
			],
		],
		sleep: () => [
			"Before it lies down",
			h("p", {}, entry("sleep").help, " Leaving this page wakes it."),
			[{ label: "Go to sleep", run: () => send("sleep") }, back],
		],
		asleep: () => ["", null, [{ label: "Wake up", run: () => send("wake") }, choice("destruct")]],
		dead: () => [pet().feeling, null, [{ ...choice("destruct"), note: "Start again with a new pet" }]],
		confirming: () => [
			`Self-destruct ${pet().name}?`,
			h("p", {}, entry("destruct").help),
			[stop("No, keep it"), { label: "Yes, self-destruct", off: barred, run: () => send("confirm") }],
		],
		fetch: () => [
			`${pet().fetch?.points} points · ${pet().fetch?.moves_left} moves left`,
			[h("p.muted.keys", {}, "Steer to the treats with the arrow keys."), pad],
			seated ? [stop("Stop playing")] : [],
		],
		guessing() {
			const { low, high, tries_left } = pet().guess ?? {};
			return [
				`From ${low} to ${high} · tries left: ${tries_left}`,
				seated && form,
				seated ? [stop("Give up")] : [],
			];
		},
		played: () => [outcome, null, [back, { ...choice(lastGame), label: "Play again" }]],
		about: () => [
			"About",
			h(
				"dl",
				{},
				[...pet().menu, { label: "Creators", help: creators }].map(({ label, help }) => [
					h("dt", {}, label === "About" ? "Time" : label),
					h("dd", {}, help),
				]),
			),
			[back],
		],
	};

	const buttons = () => [...element.querySelectorAll("button")].filter((each) => each.closest(".choices"));
	const indexOf = (/** @type {unknown} */ target) =>
		buttons().indexOf(/** @type {HTMLButtonElement} */ (target));

	/** @param {Choice} choice @param {number} index */
	function choiceButton({ label, run, note, off, icon }, index) {
		const text = h("span", {}, label, h("small", {}, note), off && h("small.lock", {}, off));
		return Object.assign(
			button([h("kbd", {}, index + 1), icon, text], () => (off ? toast(off) : run())),
			{ ariaDisabled: `${!!off}` },
		);
	}

	function draw() {
		const { activity, fetch, guess } = pet();
		if (seated && activity !== "awake") page = "main";
		const busy = activity !== "awake" && activity in pages;
		const watched = page === "about" ? page : fetch || guess ? activity : "visiting";
		const now = !seated ? watched : busy ? activity : page;
		const [heading, text, choices] = pages[now]();
		const focused = document.activeElement;
		const index = now === shown ? Math.max(indexOf(focused), 0) : 0;
		const ours = element.contains(focused) || (now !== shown && !focused?.closest("input, dialog"));
		show([now, heading, choices, creators], () => [
			heading && h("h2", {}, heading),
			now !== "main" && text,
			h("div.choices", {}, choices.map(choiceButton)),
			now === "main" && text,
		]);
		if (seated && ours && !element.contains(document.activeElement))
			(now === "guessing" ? number : buttons()[index])?.focus({ preventScroll: true });
		element.dataset.page = shown = now;
	}

	/** @param {KeyboardEvent} event */
	function press(event) {
		const { key, target, repeat } = event;
		if (!seated || room.state.result || !(isGameKey(event) || (target === number && key === "Escape")))
			return;
		const all = buttons();
		const arrow = ARROWS.indexOf(key);
		if (arrow >= 0 && shown !== "fetch") {
			const next = indexOf(target) + (arrow % 2 ? 1 : -1);
			all.at(next % all.length)?.focus();
		} else if (repeat || room.busy())
			return; // it may be meant for the page to come
		else if (all[+key - 1]) all[+key - 1].click();
		else if (["main", "asleep", "dead"].includes(shown) && /^(\S|Escape)$/.test(key)) go("./");
		else if (key === "Escape") pet().activity === "awake" ? open("main") : send("stop");
		else return;
		event.preventDefault();
	}
	addEventListener("keydown", press, { signal: room.signal });
	api("GET", "server").then((server) => {
		creators = server.creators.join(", ");
		draw();
	}, toast);

	return {
		element,
		/** @param {Change} change */
		update({ events }) {
			for (const { kind, text } of events) {
				if (kind === "ate") outcome = text;
				if (seated && ["fetched", "guessed"].includes(kind))
					[page, outcome, lastGame] = ["played", text, shown];
			}
			draw();
		},
	};
}
