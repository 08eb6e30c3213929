// The three Pac-Man games.

import { sharpCanvas } from "../../kit/canvas.js";
import { announce, h, keyed, perFrame, toggle } from "../../kit/dom.js";
import { ARROWS, steer, WASD } from "../../kit/steering.js";
import { FRESH, POWER } from "./maze.js";
import { MARGIN, Scene } from "./scene.js";

export const saves = true;

/** @type {Record<string, number[]>} */
const TUNES = {
	power: [330, 440, 554, 659, 880],
	ghost_eaten: [660, 990, 1320],
	caught: [700, 620, 540, 460, 380, 300, 220, 140],
};

/**
 * One seat takes every key. Two share them, and a finger moves whoever has the turn.
 * @param {Table} table @param {Scene} scene @param {HTMLElement} canvas @param {() => void} changed
 */
function controls(table, scene, canvas, changed) {
	// A last desperate key must not start the next life.
	const action = (/** @type {Direction} */ to) => (scene.dying ? null : to);
	return table.controllers.map(({ seat }, n, { length }) => {
		const active = () => table.state.turn === seat;
		const shared = length > 1;
		const keys = steer(table, shared ? null : canvas, {
			seat,
			action,
			changed,
			keys: shared ? [WASD, ARROWS][n] : undefined,
		});
		return { seat, keys, pad: (shared ? steer(table, canvas, { seat, keys: [], active }) : keys).pad };
	});
}

/** @param {Table} table */
function keyHelp({ controllers, state, timing }) {
	const [first, second] = controllers.map(({ seat }) => state.seats[seat ?? 0]?.name);
	if (second) return `${first} moves with W A S D, and ${second} with the arrows.`;
	const early = state.seats.length > 1 ? "A key pressed early waits for your turn." : "";
	const tip = timing === "real-time" ? "To pause, press P." : early;
	return `Move with the arrows, W A S D or H J K L. ${tip}`;
}

/** The position in words, for whoever cannot see it. @param {RoomState} state @param {number} seat */
function describe({ game, legal, turn }, seat) {
	const at = (/** @type {Wire} */ { pos }) => `row ${pos[0]}, column ${pos[1]}`;
	const ghosts = game.ghosts.length ? ` Ghosts at ${game.ghosts.map(at).join("; ")}.` : "";
	return `Pac-Man is at ${at(game.players[seat])}.${turn === seat ? ` Open: ${legal?.join(", ")}.` : ""}${ghosts}`;
}

/** @param {Table} table @returns {View} */
export function mount(table) {
	const { board } = table.state.game;
	const scene = new Scene(table);
	const [cols, rows] = [board[0].length, board.length].map((cells) => cells + 2 * MARGIN);
	const { canvas, redraw } = sharpCanvas(table, cols, rows, (ctx, now) => scene.draw(ctx, now));
	const controllers = controls(table, scene, canvas, redraw);
	scene.queued = (seat) => controllers.find((controller) => controller.seat === seat)?.keys.queued;
	table.stage.append(canvas, ...controllers.map(({ pad }) => pad));

	const left = h("p");
	const showLeft = keyed(left);
	const showPlans = (/** @type {boolean} */ on) => {
		scene.showPlans = on;
		redraw();
	};
	const help = controllers.length > 0 && h("p.muted.keys", {}, keyHelp(table));
	table.panel.append(
		h(
			"section.card",
			{},
			left,
			help,
			scene.arcade && toggle("Show the ghosts' targets and paths", false, showPlans),
		),
	);

	const narrate = perFrame(() => {
		const { state, seat } = table;
		const count = state.game.board
			.flat()
			.filter((/** @type {number} */ code) => code === FRESH || code === POWER).length;
		const stallIn = state.status === "playing" && state.game.stall_in;
		showLeft([count, stallIn], () => [
			h("b", {}, count),
			count === 1 ? " cell" : " cells",
			" left to visit",
			stallIn > 0 && h("b.lost", {}, `. Moves left to find one: ${stallIn}`),
		]);
		const words = describe(state, (controllers.length > 1 ? state.turn : seat) ?? 0);
		if (words !== canvas.ariaLabel && controllers.some((controller) => controller.seat === state.turn))
			announce(words);
		canvas.ariaLabel = words;
	});

	let bites = 0;
	return {
		update(change) {
			const ate = scene.update(change);
			const tune = change.events.map(({ kind }) => TUNES[kind]).find(Boolean);
			if (tune && !change.jump) table.sound(tune, 0.07, "square");
			else if (ate && !change.jump) table.sound(bites++ % 2 ? [300, 420] : [420, 300], 0.04);
			redraw();
			if (table.mode !== "thumbnail") narrate();
		},
		status() {
			const { waiting, players, ghosts } = table.state.game;
			if (waiting) return table.seat === null ? "Ready" : "Steer to start";
			if (ghosts.some((/** @type {Wire} */ { mode }) => mode === "frightened")) return "Eat the ghosts!";
			return players[0].power > 0 ? `Power left: ${players[0].power}` : undefined;
		},
		seatNote(seat) {
			const { players, lives } = table.state.game;
			const hearts = lives > 5 ? `♥×${lives}` : "♥".repeat(lives ?? 0);
			return [
				hearts && h("span.lost", { role: "img", "aria-label": `${lives} lives` }, hearts, " "),
				players[seat].score,
			];
		},
	};
}
