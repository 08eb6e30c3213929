// The menu and the pages under it. The server says what is allowed, and why not.

import { ask, button, h, isGameKey, keyed, rowForm, tag, toast } from "../../kit/dom.js";
import { go } from "../../kit/router.js";
import { ARROWS, steer } from "../../kit/steering.js";
import { api } from "../../net/api.js";
import { dailyTable } from "../../room/daily.js";
import { food } from "./art.js";
import { gardenPages } from "./garden.js";

const ROUNDS = ["fetched", "guessed", "yard", "daily"];
const IN_THE_PICTURE = ["fetch", "guessing", "bought", "asleep"];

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
	let doubted = 0;
	async function guess() {
		const [value, { low = 0, high = 0 }] = [+number.value, pet().guess ?? {}];
		const ruledOut = value >= 1 && value <= 100 && (value < low || value > high) && value !== doubted;
		doubted = ruledOut ? value : 0;
		if (ruledOut) toast(`${value} is ruled out: it is from ${low} to ${high}. Type it again to spend a try.`);
		if (ruledOut || (await send("guess", { number: value }))) form.reset();
	}
	const form = rowForm(number, "Guess", guess);
	let [page, shown, outcome, lastGame, creators] = ["main", "", "", "", ""];

	/** @param {string} next */
	function open(next) {
		page = next;
		draw();
	}
	const back = { label: "Go back", run: () => open("main") };
	const toGarden = { label: "Go back", run: () => open("garden") };
	const stop = (/** @type {string} */ label) => ({ label, run: () => send("stop") });

	/** @param {string} what @returns {Choice} */
	function choice(what) {
		const { label, refusal, owner_only } = entry(what);
		const off = (owner_only && barred) || refusal;
		const key = `${pet().menu.indexOf(entry(what)) + 1}`;
		const run = () => (["buy", "sleep", "about"].includes(what) ? open(what) : send(what));
		return { label, off, key, run: what === "destruct" ? destruct : run };
	}

	function destruct() {
		ask(`Self-destruct ${pet().name}?`, entry("destruct").help, "Yes, self-destruct", async () => {
			if (pet().activity === "confirming" || (await send("destruct"))) await send("confirm");
		});
	}

	/** @param {Pet["foods"][0]} chosen @param {number} index */
	function buy({ name, warning }, index) {
		const eat = async () => (await send("buy", { food: index + 1 })) && open("fed");
		return warning ? ask(`Buy the ${name.toLowerCase()}?`, warning, "Buy it anyway", eat) : eat();
	}

	/** @returns {Choice} */
	function gate() {
		const { garden } = pet();
		const note = garden?.new.map((part) => garden.notes[part])[0] ?? "Things to buy, tricks and new yards";
		const run = async () => (garden || (await send("garden"))) && open("garden");
		return { label: "Garden", key: "G", note, isNew: garden?.new.length !== 0, run };
	}

	/** @returns {MenuPage} */
	function played() {
		const label = "Play again";
		if (!pet().garden || ["fetched", "guessed"].includes(lastGame))
			return [
				outcome,
				null,
				[back, { ...choice(lastGame === "guessed" ? "guessing" : "fetch"), label, key: "2" }],
			];
		const isDaily = lastGame === "daily";
		const run = () => (isDaily ? room.call("POST", "daily", {}) : send("yard"));
		const again = { label, run, note: !isDaily && pet().garden?.yard.name };
		return [outcome, isDaily && dailyTable(room), [toGarden, again]];
	}

	/** @type {Record<string, () => MenuPage>} */
	const pages = {
		...gardenPages(room, open),
		bought: () => [outcome, null, [toGarden]],
		main: () => [
			"",
			h("p.muted.keys", {}, "1 to 6 and G, or arrows and Enter. Any other key leaves."),
			[...pet().menu.map((item) => choice(item.do)), gate()],
		],
		visiting: () => [
			"You are visiting",
			h(
				"p",
				{},
				"Only its owner and carers can look after this pet. To join as a carer, you need a password from the owner.",
			),
			[{ ...choice("about"), key: "1" }],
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
					run: () => buy(pet().foods[index], index),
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
			h("p", {}, entry("sleep").help, " Leaving this page or losing the connection wakes it."),
			[{ label: "Go to sleep", run: () => send("sleep") }, back],
		],
		asleep: () => ["", null, [{ label: "Wake up", key: "2", run: () => send("wake") }, choice("destruct")]],
		dead: () => [pet().feeling, null, [{ ...choice("destruct"), note: "Start again with a new pet" }]],
		confirming: () => [
			`Self-destruct ${pet().name}?`,
			h("p", {}, entry("destruct").help),
			[stop("No, keep it"), { ...choice("destruct"), off: barred }],
		],
		fetch: () => [
			`${pet().fetch?.points} points · ${pet().fetch?.moves_left} moves left`,
			[
				h("p.muted.keys", {}, "Steer to the treats with the arrow keys."),
				pad,
				pet().fetch?.name &&
					h("p.muted", {}, `${pet().fetch?.name}. Mud takes two moves, and a bone is worth three treats.`),
			],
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
		played,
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

	const buttons = () => [...element.querySelectorAll("button")].filter((each) => each.closest(".entries"));
	const indexOf = (/** @type {unknown} */ target) =>
		buttons().indexOf(/** @type {HTMLButtonElement} */ (target));

	/** @param {Choice} choice @param {number} index */
	function choiceButton({ label, run, note, off, icon, isNew, key }, index) {
		const text = h(
			"span",
			{},
			label,
			isNew && [" ", tag("new")],
			h("small", {}, note),
			off && h("small.lock", {}, off),
		);
		return Object.assign(
			button([h("kbd", {}, key ?? index + 1), icon, text], () => (off ? toast(off) : run())),
			{ ariaDisabled: `${!!off}`, value: key ?? index + 1 },
		);
	}

	function draw() {
		const { activity, fetch, guess } = pet();
		const isBusy = activity !== "awake";
		if (seated && (isBusy || (!pet().garden && /garden|shop|tricks|daily/.test(page)))) page = "main";
		const busy = isBusy && activity in pages;
		const watched = page === "about" ? page : fetch || guess ? activity : "visiting";
		const now = !seated ? watched : busy ? activity : page;
		const [heading, text, choices] = pages[now]();
		const focused = document.activeElement;
		const index = now === shown ? Math.max(indexOf(focused), 0) : 0;
		const ours = element.contains(focused) || (now !== shown && !focused?.closest("input, dialog"));
		show([now, heading, choices, creators], () => [
			heading && h("h2", {}, heading),
			now !== "main" && text,
			h("div.entries", {}, choices.map(choiceButton)),
			now === "main" && text,
		]);
		if (seated && ours && !element.contains(document.activeElement))
			(now === "guessing" ? number : buttons()[index])?.focus({ preventScroll: true });
		const isNewPage = now !== shown;
		element.dataset.page = shown = now;
		// On a phone, reaching an entry may have scrolled the picture away, where these pages take place.
		if (seated && isNewPage && IN_THE_PICTURE.includes(now))
			for (const part of [pad, scene]) part.scrollIntoView({ block: "nearest" });
	}

	/** @param {KeyboardEvent} event */
	function press(event) {
		const { key, target, repeat } = event;
		if (!seated || room.state.result || !(isGameKey(event) || (target === number && key === "Escape")))
			return;
		const all = buttons();
		const chosen = all.find(({ value }) => value === key.toUpperCase());
		const arrow = ARROWS.indexOf(key);
		if (arrow >= 0 && shown !== "fetch") {
			const next = indexOf(target) + (arrow % 2 ? 1 : -1);
			all.at(next % all.length)?.focus();
		} else if (repeat || room.busy())
			return; // it may be meant for the page to come
		else if (chosen) chosen.click();
		else if (["main", "asleep", "dead"].includes(shown) && /^([^\s1-6gG]|Escape)$/.test(key)) go("./");
		else if (key === "Escape")
			pet().activity === "awake"
				? open(/shop|tricks|daily|bought/.test(shown) ? "garden" : "main")
				: send("stop");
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
				if (kind === "ate" || kind === "bought") outcome = text;
				if (seated && ROUNDS.includes(kind)) [page, outcome, lastGame] = ["played", text, kind];
			}
			draw();
		},
	};
}
