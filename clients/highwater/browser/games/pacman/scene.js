// A Pac-Man game in motion: what the server says happened, spread out over frames.

import { colour, disc, label, reducedMotion } from "../../kit/canvas.js";
import { STEPS } from "../../kit/steering.js";
import { drawArrow, drawGhost, drawPacMan, drawPlan, GHOSTS, NIGHT } from "./figures.js";
import { drawCells, wallPainter } from "./maze.js";
import { Prediction } from "./prediction.js";
import { drawRoute } from "./routes.js";
import { Walker } from "./walker.js";
import { shortestWay } from "./ways.js";

/** Round the board, in cells. */
export const MARGIN = 0.25;
const TURN_SPEED = 11;
const [POP_UP_MS, DEATH_MS, FRAME_MS] = [1100, 1000, 16];
const ARCADE = { board: NIGHT, accent: "#35b6d6", "wall-fill": "#0d2740", warn: "#ffe3c2", ink: "#fff" };

export class Scene {
	showPlans = false;
	/** The move that waits to be sent, for each seat. @type {(seat: number) => Direction | null | undefined} */
	queued = () => null;
	/** @type {import("./routes.js").Routes | undefined} */
	routes;
	/** For the seats that are played here. @type {Prediction[]} */
	#predictions = [];
	/** @type {{pos: Pos, text: string, at: number}[]} */
	#popUps = [];
	/** @type {{pos: Pos, at: number} | undefined} */
	#death;
	/** @type {number[]} */
	#scores = [];
	#room;
	#walls;
	#players;
	#ghosts;

	/** @param {PacmanRoom} room */
	constructor(room) {
		const { board, players, ghosts } = room.state.game;
		/** @type {Pos} */
		const size = [board.length, board[0].length];
		this.#room = room;
		this.#walls = wallPainter(board);
		// Players time their turns by what they see, so Pac-Man may lag little. Ghosts skip ticks, so need more slack.
		this.#players = players.map(() => new Walker(size, 1.15));
		this.#ghosts = ghosts.map(() => new Walker(size, 1.6));
		this.arcade = room.timing === "real-time";
	}

	/** From now on, draws a seat ahead of the server. @param {number} seat */
	predict(seat) {
		this.#predictions[seat] = new Prediction(this.#room, seat);
		return this.#predictions[seat];
	}

	/** Takes in a new state, and says whether anything was eaten. @param {Change<PacmanEvent>} change */
	update({ events, jump }) {
		const { players, ghosts, waiting = false } = this.#room.state.game;
		const now = performance.now();
		const still = jump || reducedMotion();
		const ate = this.#players.map((walker, n) => {
			const { pos, score } = players[n];
			const scored = score > this.#scores[n];
			this.#scores[n] = score;
			const prediction = this.#predictions[n];
			prediction?.update(jump, now);
			if (!prediction?.isRunning) walker.goTo(prediction?.cell ?? pos, still || waiting, now, scored);
			return scored;
		});
		for (const [n, walker] of this.#ghosts.entries()) walker.goTo(ghosts[n].pos, still || waiting, now);
		this.#popUps = this.#popUps.filter(({ at }) => !jump && now - at < POP_UP_MS);
		if (jump || (this.arcade && !waiting)) this.#death = undefined;
		for (const { kind, pos, points } of jump ? [] : events) {
			if (pos && points) this.#popUps.push({ pos, text: `${points}`, at: now });
			if (pos && kind === "caught" && !still) this.#death = { pos, at: now };
		}
		return ate.includes(true);
	}

	/** Pac-Man has just been caught, and is still fading. */
	get dying() {
		return !!this.#death && performance.now() - this.#death.at < DEATH_MS;
	}

	/** Draws a frame, and says whether another is needed. @param {Context} ctx @param {number} now */
	draw(ctx, now) {
		const { state, options, speed } = this.#room;
		const { game } = state;
		const [rows, cols] = [game.board.length, game.board[0].length];
		const running = this.arcade && state.status === "playing" && !state.paused && !game.waiting;
		const lively = running && !reducedMotion();
		const pace = (options.ticks_per_s ?? TURN_SPEED) * speed;
		const dying = this.#death ? (now - this.#death.at) / DEATH_MS : 1;
		let moving = false;

		ctx.fillStyle = this.#tone("board");
		ctx.fillRect(0, 0, cols + 1, rows + 1);
		ctx.translate(0.5 + MARGIN, 0.5 + MARGIN);
		this.#walls(ctx, this.#tone("accent"), this.#tone("wall-fill"));
		const eaten = this.#predictions.flatMap((prediction, seat) => this.#lead(prediction, seat, now));
		drawCells(ctx, game, this.#tone("warn"), 0.3 + (lively ? 0.05 * Math.sin(now / 110) : 0), eaten);
		for (const cells of this.routes?.ways ?? []) drawRoute(ctx, cells, this.#tone("ink"));
		if (this.showPlans) this.#drawPlans(ctx);
		this.#players.forEach((walker, seat) => {
			moving = walker.advance(now, pace) || moving;
			if (dying >= 1) walker.place(ctx, () => this.#drawPlayer(ctx, walker, seat));
		});
		this.#ghosts.forEach((walker, n) => {
			// Ghosts rest on some ticks; gliding at their average speed hides the rests.
			const share = !this.arcade ? 1 : game.ghosts[n].mode === "frightened" ? 0.5 : 0.75;
			moving = walker.advance(now, pace * share) || moving;
			if (dying >= 1) walker.place(ctx, () => this.#drawGhost(ctx, walker, n, lively ? now / 70 : 0));
		});
		if (this.#death && dying < 1) {
			ctx.save();
			ctx.translate(this.#death.pos[1], this.#death.pos[0]);
			drawPacMan(ctx, colour("seat0"), STEPS.up, Math.min(Math.PI, 0.3 + dying * 3.4));
			ctx.restore();
		} else if (this.arcade && !running && !state.result) this.#drawBanner(ctx, rows, cols);
		ctx.fillStyle = this.#tone("ink");
		for (const { pos, text, at } of this.#popUps) {
			const age = (now - at) / POP_UP_MS;
			const x = Math.max(0.5, Math.min(cols - 1.5, pos[1]));
			ctx.globalAlpha = Math.max(0, Math.min(1, 3 - 3 * age));
			label(ctx, text, x, Math.max(0, pos[0] - (reducedMotion() ? 0.8 : 0.4 + age)), 0.8);
			moving ||= age < 1;
		}
		return moving || dying < 1 || (lively && this.#room.mode === "live") || !!this.#predictions[0]?.isRunning;
	}

	/** Puts our own figure where it is expected, and gives the cells that it has passed. @param {Prediction} prediction @param {number} seat @param {number} now */
	#lead(prediction, seat, now) {
		const walker = this.#players[seat];
		if (!prediction.isRunning) {
			// From a frame ago, so that the first frame after a key shows the move.
			walker.goTo(prediction.cell, reducedMotion(), now - FRAME_MS);
			return [];
		}
		const { pos, heading, short, passed } = prediction.shown(now);
		walker.follow(
			pos,
			heading ? STEPS[heading] : walker.facing,
			reducedMotion() ? Math.round(short) : short,
			now,
		);
		return short < 0.5 ? [...passed, pos] : passed;
	}

	/** The arcade is dark in both themes. @param {keyof typeof ARCADE} token */
	#tone(token) {
		return this.arcade ? ARCADE[token] : colour(token);
	}

	/** @param {Context} ctx @param {Walker} walker @param {number} seat */
	#drawPlayer(ctx, walker, seat) {
		const { state } = this.#room;
		const { players } = state.game;
		const prediction = this.#predictions[seat];
		const { dir, power = 0 } = players[seat];
		const pos = prediction?.cell ?? players[seat].pos;
		const { crumbs, walked, ahead } = walker;
		const queued = this.queued(seat) ?? players[seat].queued;
		for (const { x, y } of crumbs) disc(ctx, this.#tone("warn"), x, y, 0.11);
		if (power > 0 || (state.turn === seat && players.length > 1)) {
			ctx.globalAlpha = 0.3;
			disc(ctx, this.#tone(power ? "accent" : "ink"), 0, 0, 0.72 + power / 80);
			ctx.globalAlpha = 1;
		}
		if (queued && queued !== dir) drawArrow(ctx, this.#tone("ink"), STEPS[queued], 0.3);
		else if (state.turn === seat && prediction && !this.#room.busy(seat)) {
			for (const way of /** @type {Direction[]} */ (state.legal ?? []))
				drawArrow(ctx, this.#tone("accent"), STEPS[way], 0.2);
		}
		if (!ahead.length && players.length > 1 && `${pos}` === `${players[1 - seat].pos}`) {
			ctx.transform(0.7, 0, 0, 0.7, seat * 0.4 - 0.2, seat * 0.4 - 0.2);
		}
		const facing = !ahead.length && dir && !prediction?.isRunning ? STEPS[dir] : walker.facing;
		drawPacMan(
			ctx,
			colour(`seat${seat}`),
			facing,
			0.04 + 0.7 * Math.abs(Math.cos(walked * Math.PI)),
			seat > 0,
		);
	}

	/** @param {Context} ctx @param {Walker} walker @param {number} n @param {number} ripple */
	#drawGhost(ctx, walker, n, ripple) {
		const { ghosts, players, blinking, tick = 0 } = this.#room.state.game;
		const { power = 0 } = players[0];
		const { mode, dir } = ghosts[n];
		const scared = mode === "frightened" || (mode === "chase" && power > 0);
		const fading = this.arcade ? blinking && (reducedMotion() || tick % 4 < 2) : power < 4;
		const facing = dir ? STEPS[dir] : walker.facing;
		if (mode === "harmless") ctx.globalAlpha = 0.4;
		if (scared) drawGhost(ctx, fading ? "#f2f5ff" : "#3350ff", facing, ripple, fading ? "#e03131" : "#fff");
		else if (mode !== "eaten")
			drawGhost(ctx, mode === "harmless" ? "#9db4c2" : tint(ghosts[n], n), facing, ripple);
	}

	/** @param {Context} ctx */
	#drawPlans(ctx) {
		const { board, ghosts } = this.#room.state.game;
		for (const [n, ghost] of ghosts.entries()) {
			if (!ghost.target) continue;
			const way = shortestWay({ board, wrap: this.#room.options.wrap }, ghost.pos, ghost.target).map(
				({ pos }) => pos,
			);
			drawPlan(ctx, tint(ghost, n), way, ghost.target, (n % 4) * 0.1 - 0.15);
		}
	}

	/** @param {Context} ctx @param {number} rows @param {number} cols */
	#drawBanner(ctx, rows, cols) {
		const text = this.#room.state.paused ? "PAUSED" : "READY!";
		const size = Math.min(cols, rows * 2) / 16;
		const [x, y] = [(cols - 1) / 2, (rows - 1) * 0.3];
		ctx.fillStyle = `${NIGHT}e0`;
		ctx.beginPath();
		ctx.roundRect(x - 4 * size, y - size, 8 * size, 2 * size, size / 3);
		ctx.fill();
		ctx.fillStyle = colour("seat0");
		label(ctx, text, x, y, size);
	}
}

/** @param {Ghost} ghost @param {number} n */
const tint = ({ name = "" }, n) => GHOSTS[name] ?? Object.values(GHOSTS)[n % 4];
