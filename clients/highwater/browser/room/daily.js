import { fill, h, toast } from "../kit/dom.js";
import { api } from "../net/api.js";

/** @param {string} title @param {DailyEntry[]} entries */
const column = (title, entries) =>
	h(
		"div",
		{},
		h("b", {}, title),
		entries.length
			? h("ol", {}, ...entries.map(({ name, score }) => h("li", {}, h("bdi", {}, name), h("b", {}, score))))
			: h("p.muted", {}, "None yet"),
	);

/** The best scores in a game's challenge of a day. @param {{game: string}} room @param {string} [day] */
export function dailyTable({ game }, day) {
	const element = h("div.daily", { role: "group", "aria-label": "Best of the day", tabindex: 0 });
	api("GET", `games/${game}/daily?${day ? `day=${day}` : ""}`).then(
		({ people, bots }) => fill(element, column("People", people), column("Bots", bots)),
		toast,
	);
	return element;
}
