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

/** @param {Table} table */
function legend(table) {
	const { trees, villains } = table.options;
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
		const { canvas } = sharpCanvas(table, 1, 1, (ctx) => paint(ctx, sprite, 0, 0, 0.9));
		return h("li", {}, Object.assign(canvas, { className: "", ariaHidden: "true" }), name);
	});
	return h("ul.row.legend", { "aria-label": "Key" }, entries);
}

/** @param {{step: number, kind?: string, text: string}} entry */
const line = ({ step, kind, text }) => h("li", { "data-kind": kind }, h("small", {}, step), text);

/** Fills the panel with the figures, the chart and the story, and gives their update. @param {Table} table */
function panel(table) {
	const [figures, lines, graph] = [h("div.figures"), h("ol"), chart(table)];
	const showFigures = keyed(figures);
	// The story grows in place, until the room replaces it with a shorter one.
	let [told, count] = [null, 0];
	table.panel.append(
		h("section.card.milhouse", { "aria-label": "How he is doing" }, figures, graph.canvas, legend(table)),
		h("section.card.feed.milhouse", { "aria-label": "The story so far", tabindex: 0 }, lines),
	);
	return perFrame(() => {
		const { tailor, story } = table.state.game;
		const shown = { money: `$${tailor.money}`, pants: tailor.pants, health: tailor.health };
		showFigures(shown, () =>
			Object.entries(shown).map(([name, value]) => h("p", { class: name }, h("b", {}, value), ` ${name}`)),
		);
		if (story !== told || story.length < count) {
			[told, count] = [story, 0];
			fill(lines, !story.length && line({ step: 0, text: `${table.options.name} sets out.` }));
		}
		lines.append(...story.slice(count).map(line));
		count = story.length;
		graph.redraw();
	});
}

/** @param {Table} table @returns {View} */
export function mount(table) {
	const { name, driven } = table.options;
	const small = table.mode === "thumbnail";
	const talk = speech(table.state.game.town.length);
	const banner = h("div.banner");
	const showBanner = keyed(banner);
	let heard = 0;
	table.title = name; // the usual title has the status in it, which changes with every step

	const town = scene(table, (events, at, settled) => {
		if (small) return;
		const { result, game } = table.state;
		const headline = settled && result && HEADLINES[result.reason];
		showBanner(headline, () => {
			banner.classList.toggle("under", at[0] < game.town.length / 2);
			return headline && [h("b", {}, headline), `at step ${game.step}, with $${game.tailor.money}`];
		});
		talk.show(events, at);
		if (!events.length || performance.now() - heard < HEARD_GAP_MS) return;
		heard = performance.now();
		announce(events.map(({ text }) => text).join(" "));
		if (NOTES[events[0].kind]) table.sound(NOTES[events[0].kind]);
	});
	const board = h("div.milhouse.town", {}, town.canvas, talk.layer, banner);
	table.stage.append(board);
	if (driven && table.seat !== null) {
		table.stage.append(steer(table, board).pad);
		table.panel.append(h("p.muted.keys", {}, "Walk with the arrow keys or WASD. The score is his money."));
	}
	const showPanel = small ? null : panel(table);
	let [step, still] = [0, 0];

	/** @param {Change} change */
	function show(change) {
		const { game } = table.state;
		clearTimeout(still);
		[step, still] = [game.step, 0];
		town.canvas.ariaLabel = `The town. ${name} is at row ${game.tailor.pos.join(", column ")}.`;
		if (change.jump) talk.layer.replaceChildren();
		town.update(change);
		showPanel?.();
	}

	return {
		ownEvents: true,
		update(change) {
			// A quick day is shown as stills: painting every frame leaves a slow device no time to read.
			if (change.jump || table.state.paused || stepMs(table) >= QUICKEST_STEP_MS) show(change);
			else still ||= setTimeout(show, STILL_MS, { events: [], jump: true });
		},
		status: () => `${driven && table.seat !== null ? "Your move, step" : "Step"} ${step}`,
		seatNote: () => `$${table.state.game.tailor.money}`,
	};
}
