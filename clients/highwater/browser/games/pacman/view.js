// The three Pac-Man games.

import { sharpCanvas } from "../../kit/canvas.js";
import { announce, h, keyed, perFrame, toggle } from "../../kit/dom.js";
import { controls } from "./controls.js";
import { FRESH, POWER } from "./maze.js";
import { MARGIN, Scene } from "./scene.js";

export const saves = true;

/** @type {Record<string, number[]>} */
const TUNES = {
	power: [330, 440, 554, 659, 880],
	ghost_eaten: [660, 990, 1320],
	caught: [700, 620, 540, 460, 380, 300, 220, 140],
};

/** @param {PacmanRoom} room */
function keyHelp({ localSeats, state, timing }) {
	const [first, second] = localSeats.map((seat) => state.seats[seat]?.name);
	if (second) return `${first} moves with W A S D, and ${second} with the arrows.`;
	const early = state.seats.length > 1 ? "A key pressed early waits for your turn." : "";
	const tip = timing === "real-time" ? "To pause, press P." : early;
	return `Move with the arrows, W A S D or H J K L, or click a cell to walk there. ${tip}`;
}

/** The position in words, for whoever cannot see it. @param {RoomState<PacmanGame>} state @param {number} seat */
function describe({ game, legal, turn }, seat) {
	const at = (/** @type {{pos: Pos}} */ { pos }) => `row ${pos[0]}, column ${pos[1]}`;
	const ghosts = game.ghosts.length ? ` Ghosts at ${game.ghosts.map(at).join("; ")}.` : "";
	return `Pac-Man is at ${at(game.players[seat])}.${turn === seat ? ` Open: ${legal?.join(", ")}.` : ""}${ghosts}`;
}

/** @param {PacmanRoom} room @returns {View<PacmanEvent>} */
export function mount(room) {
	const { board } = room.state.game;
	const scene = new Scene(room);
	const [cols, rows] = [board[0].length, board.length].map((cells) => cells + 2 * MARGIN);
	const { canvas, redraw } = sharpCanvas(room, cols, rows, (ctx, now) => scene.draw(ctx, now));
	const seats = room.localSeats;
	room.stage.append(canvas, ...controls(room, scene, canvas, redraw));

	const left = h("p");
	const showLeft = keyed(left);
	const showPlans = (/** @type {boolean} */ on) => {
		scene.showPlans = on;
		redraw();
	};
	const help = seats.length > 0 && h("p.muted.keys", {}, keyHelp(room));
	room.panel.append(
		h(
			"section.card",
			{},
			left,
			help,
			scene.arcade && toggle("Show the ghosts' targets and paths", false, showPlans),
		),
	);

	const narrate = perFrame(() => {
		const { state, seat } = room;
		const count = state.game.board.flat().filter((code) => code === FRESH || code === POWER).length;
		const stallIn = (state.status === "playing" && state.game.stall_in) || 0;
		showLeft([count, stallIn], () => [
			h("b", {}, count),
			count === 1 ? " cell" : " cells",
			" left to visit",
			stallIn > 0 && h("b.lost", {}, `. Moves left to find one: ${stallIn}`),
		]);
		const words = describe(state, (seats.length > 1 ? state.turn : seat) ?? 0);
		if (words !== canvas.ariaLabel && seats.some((own) => own === state.turn)) announce(words);
		canvas.ariaLabel = words;
	});

	let bites = 0;
	return {
		update(change) {
			const ate = scene.update(change);
			const tune = change.events.map(({ kind }) => TUNES[kind]).find(Boolean);
			if (tune && !change.jump) room.sound(tune, 0.07, "square");
			else if (ate && !change.jump) room.sound(bites++ % 2 ? [300, 420] : [420, 300], 0.04);
			redraw();
			if (room.mode !== "thumbnail") narrate();
		},
		grid: () => ({ element: canvas, rows: board.length, cols: board[0].length, margin: MARGIN }),
		scores: () => room.state.game.players.map(({ score }) => score),
		status() {
			const { waiting, players, ghosts } = room.state.game;
			if (waiting) return room.seat === null ? "Ready" : "Steer to start";
			if (ghosts.some(({ mode }) => mode === "frightened")) return "Eat the ghosts!";
			return players[0].power ? `Power left: ${players[0].power}` : undefined;
		},
		seatNote(seat) {
			const { players, lives = 0 } = room.state.game;
			const hearts = lives > 5 ? `♥×${lives}` : "♥".repeat(lives);
			return [
				hearts && h("span.lost", { role: "img", "aria-label": `${lives} lives` }, hearts, " "),
				players[seat].score,
			];
		},
	};
}
