// Beside a replay: the score's chart, jumps to the moments that mattered, and what the bots thought.

import { fill, h, keyed, perFrame } from "../kit/dom.js";
import { markLayer, tintOf } from "./marks.js";
import { biggestSwings, scoreChart } from "./score-chart.js";

/** @import { Recording } from "./recording.js" */

/** From the replay, where the rules put them, or else from the view. @param {ShownRoom} room @param {Recording} recording */
export function scoresOf({ view }, recording) {
	if (recording.scores.length || !view?.scores) return recording.scores;
	const { position, diffs } = recording;
	try {
		return Array.from({ length: diffs.length + 1 }, (_, n) => {
			recording.seek(n);
			return [...(view.scores?.() ?? [])];
		});
	} catch {
		return []; // the damaged state is reported when it is shown
	} finally {
		recording.seek(position);
	}
}

/** @param {string} colour */
function swatch(colour) {
	const element = h("i.swatch");
	element.style.background = colour;
	return element;
}

/** @param {Thought} thought @param {string} name @param {boolean} isNow */
function thoughtCard({ seat, ms, note, printed, fault, marks }, name, isNow) {
	const time = ms === undefined ? "" : ` · ${ms.toLocaleString("en", { maximumFractionDigits: 1 })} ms`;
	const when = h("span.muted", {}, isNow ? "this move" : "last move", time);
	const keys = marks.map((mark, n) => {
		const tint = tintOf(mark, n);
		return mark.label && mark.label !== tint && h("span", {}, swatch(tint), h("bdi", {}, `${mark.label}`));
	});
	return h(
		"div.thought",
		{ "aria-current": `${isNow}` },
		h("p.thinker", {}, swatch(`var(--seat${seat % 8})`), h("b", {}, h("bdi", {}, name)), when),
		fault ? h("p.fault", {}, `${fault}`) : null,
		note ? h("p.said", { dir: "auto" }, `${note}`) : null,
		keys.some(Boolean) && h("p.marked", {}, keys),
		printed ? h("pre.printed", { "aria-label": "Printed" }, `${printed}`.trimEnd()) : null,
	);
}

/**
 * It follows the room by itself. Call it once the view is mounted.
 * @param {ShownRoom} room @param {Recording} recording @param {(position: number) => void} stopAt
 */
export function analysis(room, recording, stopAt) {
	const nameOf = (/** @type {number} */ seat) => room.state.seats[seat]?.name ?? `Seat ${seat}`;
	const scores = scoresOf(room, recording);
	const swings = biggestSwings(scores);
	const chart = scoreChart(room.signal, stopAt);
	/** @param {string} label @param {number} position @param {string} title @param {Child} [icon] */
	const jump = (label, position, title, icon) =>
		h("button", { type: "button", title, onclick: () => stopAt(position) }, icon, label);
	const jumps = [
		...swings.map(({ position, seat, change }) => {
			const label = `${change > 0 ? "+" : "−"}${Math.abs(change)} at ${position}`;
			return jump(label, position, `A swing for ${nameOf(seat)}`, swatch(`var(--seat${seat % 8})`));
		}),
		...recording.thoughts
			.filter(({ fault }) => fault)
			.slice(0, room.state.seats.length)
			.map(({ position, seat }) => jump(`Fault at ${position}`, position, `${nameOf(seat)} failed here`)),
	];
	const list = h("div.thoughts", { tabindex: 0, role: "group", "aria-label": "What the bots thought" });
	const showList = keyed(list);
	const showMarks = recording.thoughts.some(({ marks }) => marks.length) ? markLayer(room) : () => {};
	const hasWords = recording.thoughts.some((each) => each.note || each.printed || each.fault);
	list.classList.toggle("roomy", hasWords);

	const draw = perFrame(() => {
		const { position } = recording;
		const { viewer } = room;
		const mayShow = (/** @type {Thought} */ { seat }) =>
			!room.mayChoose || [seat, "all"].includes(viewer ?? -1);
		const latest = recording.thoughtsAt(position).filter(mayShow);
		chart.show(scores, position);
		showList([position, viewer], () =>
			latest.map((each) => thoughtCard(each, nameOf(each.seat), each.position === position)),
		);
		// Two bots take turns, and marks that came and went with each would flicker.
		const marking = latest.filter(({ marks }) => marks.length);
		const newest = Math.max(...marking.map((each) => each.position));
		showMarks(marking.filter((each) => each.position === newest).flatMap(({ marks }) => marks));
	});
	room.onUpdate(draw);
	draw();
	const parts = [
		swings.length > 0 && chart.canvas,
		jumps.length > 0 && h("div.jumps", { role: "group", "aria-label": "Jump to" }, jumps),
		recording.thoughts.length > 0 && list,
	];
	return parts.some(Boolean) ? fill(h("div.analysis"), parts) : null;
}
