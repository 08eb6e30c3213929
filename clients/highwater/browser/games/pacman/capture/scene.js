// A capture game in motion.

import { STEPS } from "../../../kit/steering.js";
import { colour, disc, label, reducedMotion } from "../../../kit.js";
import { drawArrow, drawGhost, drawPacMan, NIGHT } from "../figures.js";
import { apart, ownerOf } from "./facts.js";
import { drawFood, drawPossible, drawTrail, halvesPainter, teamColour } from "./field.js";
import { Tracker } from "./tracker.js";

/** Round the board, in cells. */
export const MARGIN = 0.15;
const [STEP_MS, DRIFT_MS, KILL_MS] = [55, 260, 1300];
const [FIGURE_SIZE, TRAIL_CELLS] = [1.2, 6];

/** @typedef {{x: number, y: number, to: Pos, facing: Pos, sure: boolean, trail: Pos[]}} Figure */

export class Scene {
	/** @type {Figure[]} */
	#figures = [];
	/** @type {{pos: Pos, text: string, team: number, at: number}[]} */
	#kills = [];
	#drawnAt = 0;
	#room;
	#tracker;
	#paintHalves;

	/** @param {CaptureRoom} room */
	constructor(room) {
		this.#room = room;
		this.#tracker = new Tracker(room);
		this.#paintHalves = halvesPainter(room.state.game.walls);
	}

	/** @param {Change<CaptureEvent>} change */
	update({ events, jump }) {
		const now = performance.now();
		this.#tracker.update(jump);
		this.#figures = this.#tracker.cells.map((cells, n) => {
			const [to, last] = [this.#tracker.likeliest(n), this.#figures[n]];
			const sure = cells.length === 1;
			const distance = last ? apart(to, last.to) : Infinity;
			const facing =
				last && distance ? heading(last.to, to) : (last?.facing ?? STEPS[n % 2 ? "left" : "right"]);
			const glides = last && !jump && !reducedMotion() && distance <= (sure && last.sure ? 2 : 6);
			const walks = !jump && sure && last?.sure && distance <= 1;
			const trail = walks ? [...last.trail, ...(distance ? [last.to] : [])].slice(-TRAIL_CELLS) : [];
			return { x: glides ? last.x : to[1], y: glides ? last.y : to[0], to, facing, sure, trail };
		});
		this.#kills = this.#kills.filter(({ at }) => !jump && now - at < KILL_MS);
		for (const { pos, points, by = 0 } of jump ? [] : events)
			if (pos) this.#kills.push({ pos, text: `+${points}`, team: by % 2, at: now });
	}

	/** Draws a frame, and says whether another is needed. @param {Context} ctx @param {number} now */
	draw(ctx, now) {
		const { game, status } = this.#room.state;
		const moving = this.#advance(now);
		ctx.translate(0.5 + MARGIN, 0.5 + MARGIN);
		this.#paintHalves(ctx);
		this.#tracker.cells.forEach((cells, n) => {
			if (cells.length > 1) drawPossible(ctx, cells, n % 2);
		});
		for (const [n, { trail, x, y }] of this.#figures.entries()) drawTrail(ctx, [...trail, [y, x]], n % 2);
		drawFood(ctx, this.#room);
		for (const later of [1, 2, 3, 0]) {
			const n = (game.mover + later) % 4;
			if (this.#figures[n]) this.#drawCharacter(ctx, n, !later && status === "playing");
		}
		const bursting = this.#kills.filter(({ at }) => now - at < KILL_MS);
		for (const kill of bursting) drawKill(ctx, kill, Math.max(0, now - kill.at) / KILL_MS);
		return moving || bursting.length > 0;
	}

	/** @param {number} now */
	#advance(now) {
		const elapsed = Math.min(now - this.#drawnAt, 34) * this.#room.speed;
		this.#drawnAt = now;
		let moving = false;
		for (const figure of this.#figures) {
			const [dy, dx] = [figure.to[0] - figure.y, figure.to[1] - figure.x];
			const share =
				Math.hypot(dy, dx) < 0.02 ? 1 : 1 - Math.exp(-elapsed / (figure.sure ? STEP_MS : DRIFT_MS));
			figure.y += dy * share;
			figure.x += dx * share;
			moving ||= share < 1;
		}
		return moving;
	}

	/** @param {Context} ctx @param {number} n @param {boolean} isMover */
	#drawCharacter(ctx, n, isMover) {
		const { x, y, to, facing, sure } = this.#figures[n];
		const fill = teamColour(n % 2);
		const shares = this.#figures.some((other, m) => m !== n && !apart(other.to, to));
		ctx.save();
		ctx.translate(x, y);
		if (isMover) this.#drawTurn(ctx);
		if (shares) ctx.transform(0.8, 0, 0, 0.8, n < 2 ? -0.22 : 0.22, n % 2 ? 0.12 : -0.12);
		ctx.scale(FIGURE_SIZE, FIGURE_SIZE);
		const toGo = Math.hypot(to[0] - y, to[1] - x);
		const { game } = this.#room.state;
		const owner = ownerOf(game, Math.round(x));
		// A character that is unseen, but certainly in this half, is known to be a ghost or a Pac-Man.
		const hasShape = sure || this.#tracker.cells[n].every(([, col]) => ownerOf(game, col) === owner);
		if (!sure) drawDashedRing(ctx, fill);
		ctx.save();
		if (!sure) Object.assign(ctx, { globalAlpha: 0.6 }).scale(0.78, 0.78);
		if (hasShape && owner === n % 2) drawGhost(ctx, fill, facing, toGo * 6);
		else if (hasShape) drawPacMan(ctx, fill, facing, 0.08 + 0.62 * Math.abs(Math.cos(toGo * Math.PI)));
		ctx.restore();
		if (!hasShape) label(ctx, "?", 0, 0.04, 0.68);
		else if (!sure) drawBadge(ctx, "?", 0.42, -0.42, 0.26);
		drawBadge(ctx, `${(n >> 1) + 1}`, -0.4, 0.4, 0.21);
		ctx.restore();
	}

	/** A ring round the character that moves, and its ways if it is ours. @param {Context} ctx */
	#drawTurn(ctx) {
		const { state, localSeats } = this.#room;
		const ink = colour("capture-mover");
		ctx.globalAlpha = 0.25;
		disc(ctx, ink, 0, 0, 0.86);
		ctx.globalAlpha = 1;
		Object.assign(ctx, { strokeStyle: ink, lineWidth: 0.1 }).stroke();
		if (state.turn === null || !localSeats.includes(state.turn)) return;
		ctx.save();
		ctx.scale(1.3, 1.3);
		for (const way of this.#room.legalFor(state.turn) ?? [])
			if (STEPS[`${way}`]) drawArrow(ctx, ink, STEPS[`${way}`], 0.2);
		ctx.restore();
	}
}

/** The step that leads most nearly from one cell to another. @param {Pos} from @param {Pos} to @returns {Pos} */
function heading(from, to) {
	const [dy, dx] = [to[0] - from[0], to[1] - from[1]];
	return Math.abs(dy) > Math.abs(dx) ? [Math.sign(dy), 0] : [0, Math.sign(dx)];
}

/** Marks a guess, so that it cannot be taken for a character in sight. @param {Context} ctx @param {string} ink */
function drawDashedRing(ctx, ink) {
	ctx.globalAlpha = 0.85;
	disc(ctx, colour("board"), 0, 0, 0.54);
	ctx.globalAlpha = 1;
	ctx.setLineDash([0.2, 0.14]);
	Object.assign(ctx, { strokeStyle: ink, fillStyle: ink, lineWidth: 0.08, lineCap: "butt" }).stroke();
	ctx.setLineDash([]);
}

/** @param {Context} ctx @param {string} text @param {number} x @param {number} y @param {number} radius */
function drawBadge(ctx, text, x, y, radius) {
	disc(ctx, NIGHT, x, y, radius);
	ctx.fillStyle = "#fff";
	label(ctx, text, x, y + 0.02, radius * 1.6);
}

/** @param {Context} ctx @param {{pos: Pos, text: string, team: number}} kill @param {number} age from 0 to 1 */
function drawKill(ctx, { pos: [row, col], text, team }, age) {
	const spread = reducedMotion() ? 0.3 : 1 - (1 - age) ** 3;
	ctx.globalAlpha = 1 - age;
	ctx.beginPath();
	ctx.arc(col, row, 0.6 + 2 * spread, 0, 2 * Math.PI);
	Object.assign(ctx, { strokeStyle: teamColour(team), lineWidth: 0.3 * (1 - age) }).stroke();
	ctx.globalAlpha = Math.min(1, 3 - 3 * age);
	const y = Math.max(0.4, row - 1 - spread);
	disc(ctx, teamColour(team), col, y, 0.72);
	ctx.fillStyle = NIGHT;
	label(ctx, text, col, y + 0.04, 0.85);
	ctx.globalAlpha = 1;
}
