// A list that fits its box on a large screen: in columns, in smaller type, and at last in pages.

import { button, fill, h } from "../kit/dom.js";

/** Where the tournament's page is as tall as the screen. tournament.css has the same query. */
const FITTED = matchMedia("(min-width: 1000px) and (min-height: 560px)");
const TURN_MS = 8000;

/** Items, and the room that one needs, in em. `head` makes a column's heading. @typedef {{items: Element[], width: number, height: number, head?: () => Element}} Listing */

/**
 * The largest type in which all of a listing fits a box, or else the smallest that a room can read.
 * @param {Listing} listing @param {{width: number, height: number}} box
 */
function fit({ items, width, height, head }, box) {
	const smallest = Math.max(13, innerHeight / 64);
	for (let size = Math.max(smallest, innerHeight / 34); ; size = Math.max(smallest, size - 1)) {
		const rows = Math.max(1, Math.floor(box.height / size / height) - (head ? 1 : 0));
		const columns = Math.floor(box.width / size / width);
		if (rows * columns >= items.length || size === smallest) return { size, rows, columns: columns || 1 };
	}
}

/** Pages turn by themselves, until somebody turns one. @param {string} name @param {AbortSignal} signal */
export function pager(name, signal) {
	const element = h("div.fitted", { role: "group", "aria-label": name, tabindex: 0 });
	const place = h("span");
	/** @type {Listing} */
	let listing = { items: [], width: 1, height: 1 };
	let [page, pages, isPaused] = [0, 1, false];

	function draw() {
		const { items, head, height } = listing;
		const whole = { size: 0, rows: items.length || 1, columns: 1 };
		const { size, rows, columns } = FITTED.matches ? fit(listing, element.getBoundingClientRect()) : whole;
		pages = Math.ceil(items.length / (rows * columns)) || 1;
		page %= pages;
		const shown = items.slice(page * rows * columns, (page + 1) * rows * columns);
		const length = pages > 1 ? rows : Math.ceil(shown.length / Math.ceil(shown.length / rows));
		const column = (/** @type {unknown} */ _, /** @type {number} */ n) =>
			h("div", {}, head?.(), shown.slice(n * length, (n + 1) * length));
		element.style.fontSize = size ? `${size}px` : "";
		element.style.setProperty("--item", `${height}em`);
		fill(element, Array.from({ length: pages > 1 ? columns : Math.ceil(shown.length / length) }, column));
		controls.hidden = pages === 1;
		place.textContent = `${page + 1} of ${pages}`;
	}

	/** @param {number} by @param {boolean} pause */
	function turn(by, pause) {
		[page, isPaused] = [page + pages + by, pause];
		fill(toggle, pause ? "Resume" : "Pause");
		draw();
	}

	const toggle = button("Pause", () => turn(0, !isPaused));
	const [back, on] = [button("‹", () => turn(-1, true)), button("›", () => turn(1, true))];
	[back.ariaLabel, on.ariaLabel] = [`Previous page of ${name}`, `Next page of ${name}`];
	const controls = h("div.row.paging", { hidden: true }, back, place, on, toggle);
	// No row may change under a press that is about to come.
	const isInUse = () => element.querySelector("button:hover, :focus");
	const timer = setInterval(() => pages > 1 && !isPaused && !isInUse() && turn(1, false), TURN_MS);
	const observer = new ResizeObserver(() => requestAnimationFrame(draw));
	observer.observe(element);
	signal.addEventListener("abort", () => {
		clearInterval(timer);
		observer.disconnect();
	});
	let shownKey = "";
	return {
		element,
		controls,
		/** Like `keyed`. @param {unknown} key @param {() => Listing} build */
		show(key, build) {
			if (JSON.stringify(key) === shownKey) return;
			[shownKey, listing] = [JSON.stringify(key), build()];
			draw();
		},
	};
}
