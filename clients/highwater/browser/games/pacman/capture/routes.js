import { WALL } from "../maze.js";
import { Routes } from "../routes.js";
import { apart, exactPlace, ownerOf } from "./facts.js";
import { MARGIN } from "./scene.js";

/** Each character walks a route of its own. @param {CaptureRoom} room @param {HTMLElement} canvas @param {() => void} changed */
export function captureRoutes(room, canvas, changed) {
	const board = room.state.game.walls.map((line) => [...line].map((symbol) => (symbol === "#" ? WALL : 0)));

	/** Ours, in the order in which they will move. */
	const figures = () =>
		[0, 1, 2, 3].flatMap((later) => {
			const id = (room.state.game.mover + later) % 4;
			const [seat, pos] = [id % room.options.seats, exactPlace(room, id)];
			const isNext = !later && !!room.legalFor(seat)?.length;
			const send = (/** @type {Direction} */ direction) => void room.act(direction, seat);
			return pos && room.localSeats.includes(seat) ? [{ id, seat, pos, isNext, send }] : [];
		});

	/** Abroad, next to an enemy. @param {Pos} cell @param {number} id */
	const isRisky = (cell, id) =>
		ownerOf(room.state.game, cell[1]) !== id % 2 &&
		[1, 3]
			.map((later) => exactPlace(room, (id + later) % 4))
			.some((enemy) => enemy && apart(enemy, cell) <= 1);

	return new Routes(room, canvas, {
		margin: MARGIN,
		maze: () => ({ board, wrap: false }),
		figures,
		isRisky,
		changed,
	});
}
