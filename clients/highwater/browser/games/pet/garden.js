// The garden's pages: the shop, tricks and yards.

import { h } from "../../kit/dom.js";
import { dailyTable } from "../../room/daily.js";
import { thing } from "./things.js";

const ON_SHOW = 4;

/** @param {PetRoom} room @param {(page: string) => void} open @returns {Record<string, () => MenuPage>} */
export function gardenPages(room, open) {
	const garden = () => /** @type {Garden} */ (room.state.game.garden);
	const back = (page = "garden") => ({ label: "Go back", run: () => open(page) });
	/** @param {string} page @param {string} label @param {() => unknown} run */
	const part = (page, label, run = () => open(page)) => ({
		label,
		run,
		note: garden().notes[page],
		isNew: garden().new.includes(page),
	});
	return {
		garden: () => [
			"The garden",
			null,
			[
				part("shop", "Shop"),
				part("tricks", "Tricks"),
				part("yard", garden().yard.name, () => room.act({ do: "yard" })),
				{ label: "Yard of the day", note: "The same for every pet here", run: () => open("daily") },
				back("main"),
			],
		],
		shop: () => [
			"The shop",
			null,
			[
				...garden()
					.things.filter(({ owned }) => !owned)
					.slice(0, ON_SHOW)
					.map(({ id, name, price, lock }) => ({
						label: name,
						note: `${price} cash`,
						off: lock,
						icon: thing(id),
						run: async () => (await room.act({ do: "shop", thing: id })) && open("bought"),
					})),
				back(),
			],
		],
		tricks: () => [
			"Tricks",
			null,
			[
				...garden().tricks.map(({ id, name, known, tip, lock }) => ({
					label: known || lock ? name : `Learn: ${name}`,
					note: !lock && (tip ? `Earns ${tip} cash today` : "Just for fun"),
					off: lock,
					isNew: !known && !lock,
					run: () => room.act({ do: "trick", trick: id }),
				})),
				back(),
			],
		],
		daily: () => [
			"The yard of the day",
			[
				h("p", {}, "Too many treats to fetch, so pick your route. A better round wins cash."),
				dailyTable(room),
			],
			[{ label: "Play", run: () => room.call("POST", "daily", {}) }, back()],
		],
	};
}
