// Keys, pad, swipes and taps for the seats that are played here.

import { ARROWS, steer, WASD } from "../../kit/steering.js";
import { Routes } from "./routes.js";
import { MARGIN } from "./scene.js";

/** A ghost this near a cell can catch whoever steps onto it. */
const GHOST_REACH = 1;

/**
 * One seat takes every key. Two share them, and a finger moves whoever has the turn.
 * @param {PacmanRoom} room @param {import("./scene.js").Scene} scene @param {HTMLElement} canvas @param {() => void} changed
 */
export function controls(room, scene, canvas, changed) {
	const isShared = room.localSeats.length > 1;
	const inputs = room.localSeats.map((seat, n) => {
		const prediction = scene.predict(seat);
		/** @param {Direction} to */
		function action(to) {
			// A key pressed just after being caught must not start the next life.
			if (scene.dying) return null;
			prediction.sending(to);
			return to;
		}
		const how = { seat, action, changed, pressed: () => routes.cancel(seat) };
		const keys = steer(room, isShared ? null : canvas, isShared ? { ...how, keys: [WASD, ARROWS][n] } : how);
		const active = () => room.state.turn === seat;
		const { pad } = isShared ? steer(room, canvas, { ...how, keys: [], active }) : keys;
		return { seat, keys, pad, prediction };
	});

	const figures = () =>
		inputs
			.map(({ seat, keys, prediction }) => ({
				id: seat,
				seat,
				isNext: room.legalFor(seat)?.length !== 0,
				send: keys.queue,
				...(scene.arcade ? prediction.next(performance.now()) : { pos: prediction.cell }),
			}))
			.sort((a, b) => +b.isNext - +a.isNext);

	/** @param {Pos} cell */
	function isRisky([row, col]) {
		const { ghosts, players } = room.state.game;
		const isNear = (/** @type {Ghost} */ { pos, mode }) =>
			mode === "chase" && Math.abs(pos[0] - row) + Math.abs(pos[1] - col) <= GHOST_REACH;
		// Nothing stops in the arcade, so there it would not help.
		return !scene.arcade && !players[0].power && ghosts.some(isNear);
	}

	const maze = () => ({ board: room.state.game.board, wrap: room.options.wrap });
	const routes = new Routes(room, canvas, { margin: MARGIN, maze, figures, isRisky, changed });
	room.onUpdate(({ events }) => events.some(({ kind }) => kind === "caught") && routes.cancel());
	scene.queued = (seat) => inputs.find((input) => input.seat === seat)?.keys.queued;
	scene.routes = routes;
	return inputs.length ? [...inputs.map(({ pad }) => pad), routes.stopButton] : [];
}
