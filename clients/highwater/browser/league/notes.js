// A league bot's notes are kept apart from the public replay. Its author sees the two together.

import { readNotes } from "./calls.js";

/** @param {string} room @param {string} player */
export const replayLink = (room, player) => `replay?room=${room}&notes=${player}`;

/** Anyone else who follows the link gets the replay as it is. @param {string} replay @param {string} room @param {string} player */
export async function withNotes(replay, room, player) {
	const notes = await readNotes(encodeURIComponent(player), room).catch(() => undefined);
	const lines = replay.split("\n");
	for (const { seq, ...thought } of notes?.thoughts ?? []) {
		// The header is line 0, and a thought goes on the line after the state that it is about.
		if (lines[seq + 1])
			lines[seq + 1] = JSON.stringify({ ...JSON.parse(lines[seq + 1]), thoughts: [thought] });
	}
	return lines.join("\n");
}
