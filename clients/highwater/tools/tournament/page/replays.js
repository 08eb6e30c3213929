// Unpacks what replays.py packed.

import { Recording } from "../../../browser/room/recording.js";

/** @typedef {{winner: number | null, scores: number[], ending: string, moves: number[], faults: boolean[]}} PlayedGame */
/** @typedef {{round: number, names: string[], start: object, games: PlayedGame[]}} PlayedMatch */
/** @typedef {{templates: string[][], steps: number[][], matches: PlayedMatch[]}} Replays */

/** @param {string} base64 @returns {Promise<Replays>} */
export function unzip(base64) {
	const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
	return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Replays} replays @param {PlayedMatch} match @param {PlayedGame} game */
export function recordingOf({ templates, steps }, { start }, { moves }) {
	/** The numbers that each template had when last used. @type {number[][]} */
	const last = [];
	const diffs = moves.map((step, n) => {
		const [template, ...changes] = steps[step];
		last[template] = changes.map((change, slot) => change + (last[template]?.[slot] ?? 0));
		return `{"seq":${n + 1},"ops":${String.raw({ raw: templates[template] }, ...last[template])}}`;
	});
	const header = JSON.stringify({ format: "highwater-replay", version: 1, seq: 0, ...start });
	return new Recording([header, ...diffs].join("\n"));
}
