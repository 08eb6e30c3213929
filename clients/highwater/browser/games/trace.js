// The moves of a game that reports no events, worked out from how its public state changes.

import { append, fill, h } from "../kit/dom.js";
import { nameOf } from "../room/states.js";

const [MOST_CHANGES, LONGEST_VALUE] = [3, 24];

/** @param {unknown} before @param {unknown} after @param {string[]} path @returns {string[]} */
function changes(before, after, path = []) {
	if (JSON.stringify(before) === JSON.stringify(after)) return [];
	if (after && typeof after === "object") {
		const name = (/** @type {string} */ key) =>
			Array.isArray(after) ? `${+key + 1}` : key.replaceAll("_", " ");
		return Object.entries(after).flatMap(([key, value]) =>
			changes(Object(before)[key], value, [...path, name(key)]),
		);
	}
	const text = `${after ?? "none"}`;
	return text.length > LONGEST_VALUE || text.includes("\n") ? [] : [`${path.join(" ")}: ${text}`];
}

/** @param {Room} room */
export function moveTrace(room) {
	const lines = h("ol");
	const element = h("section.card.feed.trace", { "aria-label": "Moves", tabindex: 0, hidden: true }, lines);
	/** @type {{game: unknown, own: string, waiting: number[]} | undefined} */
	let last;
	/** Our own action, which nobody else may be allowed to know. @type {string | undefined} */
	let sent;
	return {
		element,
		/** @param {string} action */
		sending(action) {
			if (room.localSeats.length === 1) sent = action;
		},
		/** @param {Change} change */
		update({ events, jump }) {
			const { state, waiting, seat } = room;
			if (room.timing !== "turns" || room.mode === "thumbnail") return;
			const [before, own] = [last, JSON.stringify([state.game, state.private, waiting])];
			last =
				state.status === "playing"
					? { game: structuredClone(state.game), own, waiting: [...waiting] }
					: undefined;
			if (jump && room.mode === "replay") fill(lines);
			if (before && !jump && before.own !== own && events.every(({ kind }) => kind === "end")) {
				const done = before.waiting.filter((n) => before.waiting.length === 1 || !waiting.includes(n));
				const isOurs = sent !== undefined && !room.busy(seat);
				const who = isOurs
					? `You played ${sent}`
					: `${done.length === 1 ? nameOf(state, done[0]) : "A player"} moved`;
				const found = changes(before.game, state.game);
				const what = [...found.slice(0, MOST_CHANGES), ...(found.length > MOST_CHANGES ? ["…"] : [])];
				// A game that is resigned or runs out of time ends without a move.
				if (isOurs || found.length || !state.result)
					append(lines, h("li", {}, who, " ", h("span.muted", {}, what.join(", "))));
			}
			if (!room.busy(seat)) sent = undefined;
			element.hidden = !lines.firstChild;
		},
	};
}
