import { applyOps } from "../net/ops.js";
import { isSecret } from "./states.js";

const KEYFRAME_EVERY = 200;

/** A replay file, as a room that can be set to any of its states. */
export class Recording {
	/** How many diffs have been applied. */
	position = 0;
	/** @type {(Diff & {at_ms: number})[]} */
	diffs = [];
	/** @type {RoomState[]} */
	#keyframes = [];
	hasSecrets = false;
	/** By position, then by seat. Only a game played offline has them. @type {number[][]} */
	scores = [];
	/** In order. @type {Thought[]} */
	thoughts = [];

	/** @param {string} text */
	constructor(text) {
		const lines = text.split("\n");
		const first = lines.findIndex((line) => line.trim());
		const header = parse(lines[first]);
		if (header?.format !== "highwater-replay")
			throw new Error("This is not a Highwater replay: its first line is not a replay's header.");
		if (header.version !== 1)
			throw new Error(
				`This replay has version ${JSON.stringify(header.version)}, and this page reads only 1.`,
			);
		if (!Array.isArray(header.state?.seats)) throw new Error("This replay's first line has no state.");
		this.id = `${header.room}`;
		this.game = `${header.game}`;
		this.options = header.options ?? {};
		/** @type {Timing} */
		this.timing = header.timing;
		this.seq = header.seq;
		/** Whose replay it is, in a game with secrets. @type {Viewer} */
		this.viewer = Number.isInteger(header.seat) ? header.seat : null;
		/** @type {RoomState} */
		this.state = header.state;
		this.#keyframes.push(structuredClone(this.state));
		if (areScores(header.scores)) this.scores.push(header.scores);
		for (let n = first + 1; n < lines.length; n++) {
			const diff = parse(lines[n]);
			if (!lines[n].trim()) continue;
			try {
				if (diff.seq !== this.seq + 1) throw new RangeError("out of order");
				for (const thought of diff.thoughts ?? []) this.thoughts.push(readThought(thought, this.position));
				const scores = this.scores.at(-1);
				if (scores) this.scores.push(areScores(diff.scores) ? diff.scores : scores);
				this.seek(this.diffs.push(diff));
				this.hasSecrets ||=
					!!this.state.revealed?.some(isSecret) ||
					this.diffs.at(-1)?.events?.some((event) => event.private_to) === true;
			} catch {
				throw new Error(`Line ${n + 1} of this replay is damaged, or the one before it is missing.`);
			}
			if (this.position % KEYFRAME_EVERY === 0) this.#keyframes.push(structuredClone(this.state));
		}
		this.seek(0);
	}

	/** Each seat's thought about this position, or else about its last move. @param {number} position */
	thoughtsAt(position) {
		const seats = this.state.seats.map((_, seat) => seat);
		return seats.flatMap((seat) => {
			const last = this.thoughts.findLast((each) => each.seat === seat && each.position <= position);
			const since = last ? this.diffs.slice(last.position + 1, position + 1) : [];
			return last && !since.some(({ by }) => by?.[0] === seat) ? [last] : [];
		});
	}

	/** @param {number} position */
	seek(position) {
		const base = this.seq - this.position;
		if (position < this.position || position > this.position + KEYFRAME_EVERY) {
			const keyframe = Math.floor(position / KEYFRAME_EVERY);
			this.state = structuredClone(this.#keyframes[keyframe]);
			this.position = keyframe * KEYFRAME_EVERY;
		}
		// The state takes the ops' values and changes them later, so it gets copies.
		while (this.position < position) applyOps(this.state, structuredClone(this.diffs[this.position++].ops));
		this.seq = base + position;
	}
}

/** @param {unknown} scores */
const areScores = (scores) => Array.isArray(scores) && scores.length <= 256 && scores.every(Number.isFinite);

/** Throws if its marks could not be drawn. @param {Thought} thought @param {number} position @returns {Thought} */
function readThought(thought, position) {
	const marks = (thought.marks ?? []).map(({ cells, label }) => ({
		cells: cells.map(([row, col]) => /** @type {Pos} */ ([+row, +col])),
		label,
	}));
	return { ...thought, ms: Number.isFinite(thought.ms) ? thought.ms : undefined, marks, position };
}

/** @param {string} line */
function parse(line) {
	try {
		return JSON.parse(line);
	} catch {}
}
