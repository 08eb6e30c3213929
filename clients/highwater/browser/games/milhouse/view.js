import { sharpCanvas } from "../../kit/canvas.js";
import { announce, fill, h, keyed, perFrame } from "../../kit/dom.js";
import { steer } from "../../kit/steering.js";
import { chart } from "./chart.js";
import { scene, stepMs } from "./scene.js";
import { speech } from "./speech.js";
import { FIXED, HOUSES, PHANTOM, paint, TRADED } from "./sprites.js";

export const styles = new URL("style.css", import.meta.url);

/** @type {Record<string, string>} */
const HEADLINES = {
	murdered: "Murdered by pants",
	beaten: "Beaten",
	eaten: "Eaten by a tree",
	out_of_pants: "Out of pants",
	out_of_steps: "Nightfall",
};
/** @type {Record<string, number[]>} */
const NOTES = { trade: [988, 1319], punch: [147, 98], phantom: [330, 311, 466], villain: [220, 208, 196] };
const HEARD_GAP_MS = 300;
const QUICKEST_STEP_MS = 30;
const STILL_MS = 60;

/** @param {TownRoom} room */
function legend(room) {
	const { trees, villains } = room.options;
	const cast = {
		"has pants": HOUSES[0],
		traded: TRADED,
		bully: FIXED.B,
		phantom: PHANTOM,
		tree: trees > 0 && FIXED.T,
		villain: villains && FIXED.V,
	};
	const entries = Object.entries(cast).map(([name, sprite]) => {
		if (!sprite) return null;
		const { canvas } = sharpCanvas(room, 1, 1, (ctx) => paint(ctx, sprite, 0, 0, 0.9));
		return h("li", {}, Object.assign(canvas, { className: "", ariaHidden: "true" }), name);
	});
	return h("ul.row.legend", { "aria-label": "Key" }, entries);
}

/** @param {StoryLine} entry */
const line = ({ step, kind, text }) => h("li", { "data-kind": kind }, h("small", {}, step), text);

/** Fills the panel with the figures, the chart and the story, and gives their update. @param {TownRoom} room */
function panel(room) {
	const [figures, lines, graph] = [h("div.figures"), h("ol"), chart(room)];
	const showFigures = keyed(figures);
	// The story grows in place, until the room replaces it with a shorter one.
	let [told, count] = [/** @type {StoryLine[]} */ ([]), 0];
	room.panel.append(
		h("section.card.milhouse", { "aria-label": "How he is doing" }, figures, graph.canvas, legend(room)),
		h("section.card.feed.milhouse", { "aria-label": "The story so far", tabindex: 0 }, lines),
	);
	// Whoever steers needs them in sight, and on a phone the panel is below the fold.
	if (room.seat !== null) room.stage.prepend(h("div.milhouse.steered", {}, figures));
	return perFrame(() => {
		const { tailor, story } = room.state.game;
		const shown = { money: `$${tailor.money}`, pants: tailor.pants, health: tailor.health };
		showFigures(shown, () =>
			Object.entries(shown).map(([name, value]) => h("p", { class: name }, h("b", {}, value), ` ${name}`)),
		);
		if (story !== told || story.length < count) {
			[told, count] = [story, 0];
			fill(lines, !story.length && line({ step: 0, text: `${room.options.name} sets out.` }));
		}
		lines.append(...story.slice(count).map(line));
		count = story.length;
		graph.redraw();
	});
}

/** @param {TownRoom} room @returns {View<TownEvent>} */
export function mount(room) {
	const { name, driven } = room.options;
	const small = room.mode === "thumbnail";
	const bubbles = speech(room.state.game.town.length);
	const banner = h("div.banner");
	const showBanner = keyed(banner);
	let heard = 0;
	room.title = name; // the usual title has the status in it, which changes with every step

	const town = scene(room, (events, at, settled) => {
		if (small) return;
		const { result, game } = room.state;
		const headline = settled && result && HEADLINES[result.reason];
		showBanner(headline, () => {
			banner.classList.toggle("under", at[0] < game.town.length / 2);
			return headline && [h("b", {}, headline), `at step ${game.step}, with $${game.tailor.money}`];
		});
		bubbles.show(events, at);
		if (!events.length || performance.now() - heard < HEARD_GAP_MS) return;
		heard = performance.now();
		announce(events.map(({ text }) => text).join(" "));
		if (NOTES[events[0].kind]) room.sound(NOTES[events[0].kind]);
	});
	const board = h("div.milhouse.town", {}, town.canvas, bubbles.layer, banner);
	room.stage.append(board);
	if (driven && room.seat !== null) {
		room.stage.append(steer(room, board).pad);
		room.panel.append(h("p.muted.keys", {}, "Walk with the arrow keys or WASD. The score is his money."));
	}
	const showPanel = small ? null : panel(room);
	let [step, still] = [0, 0];

	/** @param {Change<TownEvent>} change */
	function show(change) {
		const { game } = room.state;
		clearTimeout(still);
		[step, still] = [game.step, 0];
		town.canvas.ariaLabel = `The town. ${name} is at row ${game.tailor.pos.join(", column ")}.`;
		if (change.jump) bubbles.layer.replaceChildren();
		town.update(change);
		showPanel?.();
	}

	return {
		ownEvents: true,
		grid: () => ({
			element: town.canvas,
			rows: room.state.game.town.length,
			cols: room.state.game.town.length,
		}),
		ownEnding: true,
		update(change) {
			// A fast run is shown as stills: on a slow device, drawing every step would delay reading the socket.
			if (change.jump || room.state.paused || stepMs(room) >= QUICKEST_STEP_MS) show(change);
			else still ||= setTimeout(show, STILL_MS, { events: [], jump: true });
		},
		status: () =>
			driven && room.seat !== null ? `Your move, step ${step} of ${room.options.max_steps}` : `Step ${step}`,
		seatNote: () => `$${room.state.game.tailor.money}`,
	};
}
