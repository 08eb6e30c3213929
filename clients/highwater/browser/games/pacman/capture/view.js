// Pac-Man capture.

import { steer } from "../../../kit/steering.js";
import { announce, button, colour, h, isGameKey, perFrame, sharpCanvas } from "../../../kit.js";
import { drawRoute } from "../routes.js";
import { describe, nameOf, TEAMS } from "./facts.js";
import { captureRoutes } from "./routes.js";
import { MARGIN, Scene } from "./scene.js";
import { scoreboard } from "./scoreboard.js";

export const styles = new URL("style.css", import.meta.url);

const KILL_TUNE = [700, 560, 420, 280];

/** Every key is for whoever has the turn here. @param {CaptureRoom} room @param {HTMLElement} canvas @param {() => void} pressed */
function controls(room, canvas, pressed) {
	function stay() {
		const { turn } = room.state;
		pressed();
		if (room.legalFor(turn)?.length && !room.busy(turn)) room.act("stay", turn);
	}
	/** @param {KeyboardEvent} event */
	function press(event) {
		if (event.code !== "Space" || !isGameKey(event) || room.state.status !== "playing") return;
		event.preventDefault();
		stay();
	}
	if (room.localSeats.length) addEventListener("keydown", press, { signal: room.signal });
	return room.localSeats.map((seat, _, { length }) => {
		const { pad } = steer(room, canvas, {
			seat,
			pressed,
			active: () => length === 1 || room.state.turn === seat,
		});
		pad.append(h("button.stay", { onclick: stay }, "Stay"));
		return pad;
	});
}

/** @param {CaptureRoom} room */
function guide(room) {
	/** @param {Event} event */
	function fillScreen({ target }) {
		/** @type {HTMLElement} */ (target).blur(); // or Space would press the button, and not stay
		return room.stage.requestFullscreen();
	}
	const hidden = "One with a ? is only a guess: that character is on one of the tinted cells.";
	return h(
		"section.card.capture-guide",
		{},
		h("p", {}, "At home you are a ghost, and a catch scores 5. Abroad you are a Pac-Man, and food scores 1."),
		h("p.muted", {}, "The ring marks who moves. ", hidden),
		room.localSeats.length > 0 &&
			h(
				"p.muted.keys",
				{},
				"Move with the arrows or W A S D, or click a cell to send the ringed one there. Space stays.",
			),
		document.fullscreenEnabled && button("Full screen", fillScreen),
	);
}

/** @param {CaptureRoom} room @returns {View<CaptureEvent>} */
export function mount(room) {
	const { walls } = room.state.game;
	const [cols, rows] = [walls[0].length, walls.length].map((cells) => cells + 2 * MARGIN);
	const scene = new Scene(room);
	const { canvas, redraw } = sharpCanvas(room, cols, rows, (ctx, now) => {
		const isMoving = scene.draw(ctx, now);
		for (const cells of routes.ways) drawRoute(ctx, cells, colour("capture-mover"));
		return isMoving;
	});
	const routes = captureRoutes(room, canvas, redraw);
	const scores = scoreboard(room);
	const isThumbnail = room.mode === "thumbnail";
	const frame = h("div.capture", {}, scores.element, canvas);
	frame.style.setProperty("--ratio", `${cols / rows}`);
	room.stage.append(
		isThumbnail ? canvas : frame,
		...controls(room, canvas, () => routes.cancelNext()),
		routes.stopButton,
	);
	room.panel.append(guide(room));

	const isOurTurn = () => room.localSeats.some((seat) => seat === room.state.turn);
	const narrate = perFrame(() => {
		scores.show();
		const words = describe(room);
		if (words !== canvas.ariaLabel && isOurTurn()) announce(words);
		canvas.ariaLabel = words;
	});

	let total = 0;
	return {
		update(change) {
			scene.update(change);
			redraw();
			if (isThumbnail) return;
			const [before, [blue, red]] = [total, room.state.game.scores];
			total = blue + red;
			if (!change.jump && change.events.some(({ kind }) => kind === "kill"))
				room.sound(KILL_TUNE, 0.07, "square");
			else if (!change.jump && total > before) room.sound(total % 2 ? [300, 420] : [420, 300], 0.04);
			narrate();
		},
		grid: () => ({ element: canvas, rows: walls.length, cols: walls[0].length, margin: MARGIN }),
		scores: () => room.state.game.scores,
		status() {
			const mover = nameOf(room.state.game.mover);
			return isOurTurn() ? `Your move: ${mover}` : `${mover} to move`;
		},
		seatNote: (seat) => (room.options.seats === 2 ? TEAMS[seat] : nameOf(seat)),
	};
}
