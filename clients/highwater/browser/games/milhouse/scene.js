// The town in motion. Steps are played one after another, so a flight can outlast its step.

import { colour, disc, reducedMotion, sharpCanvas } from "../../kit/canvas.js";
import { backdrop } from "./backdrop.js";
import { GRAVE, PHANTOM, POW, paint, paintTailor } from "./sprites.js";

/**
 * How the town looks when a movement ends, and what is said then.
 * @typedef {object} Keyframe
 * @property {string[][]} town
 * @property {House[]} houses
 * @property {(Pos | null)[]} phantoms
 * @property {Pos} at
 * @property {boolean} alive
 * @property {TownEvent[]} events
 * @property {number} ms how long getting there takes
 * @property {boolean} [flies]
 */

const DRIVEN_STEP_MS = 130;
const SLOWEST_STEP_MS = 500;
const STEPS_IN_A_FLIGHT = 3.5;
const MOST_WAITING = 12;

/** @param {Pos} from @param {Pos} to @param {number} part @returns {[x: number, y: number]} */
const between = (from, to, part) => [from[1] + (to[1] - from[1]) * part, from[0] + (to[0] - from[0]) * part];

/** @param {TownRoom} room */
export const stepMs = ({ state: { pace }, speed }) =>
	(pace ? 1000 / pace.steps_per_s : DRIVEN_STEP_MS) / speed;

/** @param {TownRoom} room @param {TownEvent[]} events @returns {Keyframe} */
function keyframeOf(room, events) {
	const { game } = room.state;
	return {
		town: game.town.map((row) => [...row]),
		houses: game.houses.map((house) => ({ ...house })),
		phantoms: game.phantoms.map(({ pos }) => pos),
		at: game.tailor.pos,
		alive: game.tailor.alive,
		events,
		ms: Math.min(stepMs(room), SLOWEST_STEP_MS),
	};
}

/** @param {Context} ctx @param {Keyframe} from @param {Keyframe} to @param {number} part */
function drawPhantoms(ctx, from, to, part) {
	from.phantoms.forEach((pos, n) => {
		if (!pos) return;
		const [x, y] = between(pos, to.phantoms[n] ?? pos, part);
		const sway = Math.sin(part * 2 * Math.PI) * 0.12;
		paint(ctx, PHANTOM, x, y - Math.abs(sway), to.phantoms[n] ? 1.1 : 1.1 - part, sway);
	});
}

/**
 * @param {Context} ctx @param {Keyframe} from @param {Keyframe} to @param {number} part
 * @param {number} facing
 */
function drawTailor(ctx, from, to, part, facing) {
	const [x, y] = between(from.at, to.at, to.flies ? 1 - (1 - part) ** 1.5 : part);
	disc(ctx, colour("milhouse-glow"), x + 0.5, y + 0.5, 0.72);
	if (!from.alive) paint(ctx, GRAVE, x, y, 1.15);
	else if (to.flies) {
		const height = Math.sin(part * Math.PI);
		if (part < 0.5) paint(ctx, POW, from.at[1], from.at[0], Math.sin(part * 2 * Math.PI) * 1.4);
		const lift = height * Math.min(2.5, y - 0.5);
		paintTailor(ctx, x, y - lift, 1.2 + height, part * 4 * Math.PI * facing, facing, height * 0.4);
	} else {
		const stride = `${from.at}` === `${to.at}` ? 0 : Math.sin(part * 2 * Math.PI);
		paintTailor(ctx, x, y - 0.08 - Math.abs(stride) * 0.06, 1.2, 0, facing, stride * 0.45);
	}
}

/**
 * @param {TownRoom} room
 * @param {(events: TownEvent[], at: Pos, settled: boolean) => void} arrived is called once a frame with the
 * events just shown, where the tailor is, and whether the picture has caught up with the room
 */
export function scene(room, arrived) {
	const size = room.state.game.town.length;
	const drawTown = backdrop();
	let shown = keyframeOf(room, []);
	/** @type {Keyframe[]} */
	let waiting = [];
	/** @type {TownEvent[]} */
	let passed = [];
	let [part, clock, facing] = [0, 0, 1];

	/** @param {number} count */
	function finish(count) {
		for (const keyframe of waiting.splice(0, count)) {
			shown = keyframe;
			if (keyframe.events.length) passed = keyframe.events;
		}
		part = 0;
	}

	const { canvas, redraw } = sharpCanvas(room, size, size, (ctx, now) => {
		// The further behind the picture is, the quicker it plays.
		if (waiting[0])
			part += ((now - clock) / waiting[0].ms) * (waiting[0].flies ? 1 : 0.7 + waiting.length * 0.3);
		clock = now;
		if (part >= 1) finish(1);
		const next = waiting[0] ?? shown;
		facing = Math.sign(next.at[1] - shown.at[1]) || facing;
		drawTown(ctx, shown);
		drawPhantoms(ctx, shown, next, part);
		drawTailor(ctx, shown, next, part, facing);
		arrived(passed.splice(0), shown.at, !waiting.length);
		return waiting.length > 0;
	});

	/** @param {Change<TownEvent>} change */
	function update({ events, jump }) {
		const keyframe = keyframeOf(room, jump ? [] : events);
		const last = waiting.at(-1) ?? shown;
		const punch = events.findIndex(({ kind }) => kind === "punch");
		if (!waiting.length) clock = performance.now();
		if (jump) [shown, waiting, passed, part] = [keyframe, [], [], 0];
		else if (punch < 0) waiting.push(keyframe);
		else {
			const { houses, ms } = keyframe;
			waiting.push(
				{
					...last,
					houses,
					ms,
					flies: false,
					at: events[punch].stood ?? last.at,
					events: events.slice(0, punch + 1),
				},
				{ ...keyframe, ms: ms * STEPS_IN_A_FLIGHT, flies: true, events: events.slice(punch + 1) },
			);
		}
		if (reducedMotion() || waiting.length > MOST_WAITING) finish(waiting.length);
		redraw();
	}

	return { canvas, update };
}
