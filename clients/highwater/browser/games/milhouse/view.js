import { sharpCanvas } from "../../kit/canvas.js";
import { announce, h, keyed, perFrame } from "../../kit/dom.js";
import { steer } from "../../kit/steering.js";
import { chart } from "./chart.js";
import { scene } from "./scene.js";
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
		const { canvas } = sharpCanvas(table, 1, 1, (pen) => paint(pen, sprite, 0, 0, 0.9));
		return h("li", {}, Object.assign(canvas, { className: "", ariaHidden: "true" }), name);
	});
	return h("ul.row.legend", { "aria-label": "Key" }, entries);
}

/** Fills the panel with the figures, the chart and the story, and gives their update. @param {Table} table */
function panel(table) {
	const [figures, lines, graph] = [h("div.figures"), h("ol"), chart(table)];
	const [showFigures, showLines] = [keyed(figures), keyed(lines)];
	table.panel.append(
		h("section.card.milhouse", { "aria-label": "How he is doing" }, figures, graph.canvas, legend(table)),
		h("section.card.feed.milhouse", { "aria-label": "The story so far", tabindex: 0 }, lines),
	);
	return perFrame(() => {
		const { tailor, story } = table.state.game;
		const shown = { money: `$${tailor.money}`, pants: tailor.pants, health: tailor.health };
		const line = (/** @type {Wire} */ { step, kind, text }) =>
			h("li", { "data-kind": kind }, h("small", {}, step), text);
		showFigures(shown, () =>
			Object.entries(shown).map(([name, value]) => h("p", { class: name }, h("b", {}, value), ` ${name}`)),
		);
		showLines([story.length, story.at(-1)], () =>
			story.length ? story.map(line) : line({ step: 0, text: `${table.options.name} sets out.` }),
		);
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

	return {
		ownEvents: true,
		update(change) {
			const [row, col] = table.state.game.tailor.pos;
			town.canvas.ariaLabel = `The town. ${name} is at row ${row}, column ${col}.`;
			if (change.jump) talk.layer.replaceChildren();
			town.update(change);
			showPanel?.();
		},
		status: () => `${driven && table.seat !== null ? "Your move, step" : "Step"} ${table.state.game.step}`,
		seatNote: () => `$${table.state.game.tailor.money}`,
	};
}
