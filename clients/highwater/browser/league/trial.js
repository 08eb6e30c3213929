// How the latest version did in its trial, with the game playing beside the verdict.

import { packagedView } from "../games/packaged.js";
import { fill, h } from "../kit/dom.js";
import { gameInfo, request } from "../net/api.js";
import { Recording } from "../room/recording.js";
import { ShownRoom } from "../room/shown-room.js";
import { readNotes } from "./calls.js";
import { replayLink } from "./notes.js";

const MOVE_MS = 120;
/** @type {Record<string, string>} */
const OUTCOMES = { win: "won", loss: "lost", draw: "drew" };

/** @param {HTMLElement} picture @param {string} id @param {AbortSignal} signal */
async function playIn(picture, id, signal) {
	const recording = new Recording(await (await request("GET", `rooms/${id}/replay`)).text());
	const room = new ShownRoom("thumbnail", recording, signal);
	room.sound = () => {};
	fill(picture, room.stage);
	await room.mount(packagedView(await gameInfo(recording.game)));
	function step() {
		if (signal.aborted || recording.position === recording.diffs.length) return;
		recording.seek(recording.position + 1);
		room.update(recording.diffs[recording.position - 1].events ?? [], false);
		setTimeout(step, MOVE_MS);
	}
	room.update([], true);
	step();
}

/** @param {BotView} bot @param {LeagueView} league @param {AbortSignal} signal */
export function trialReport({ player, active, versions: [{ number, trial }] }, { runners }, signal) {
	if (!trial) {
		const text = runners
			? "It is being tried against a house bot…"
			: "It will be tried when a runner connects.";
		return [h("h2", {}, `Version ${number} is waiting`), h("p", {}, text)];
	}
	const link = h("a", { href: replayLink(trial.room, player.id) }, "Replay, with your notes");
	if (trial.fault) {
		const log = h("pre.log", { tabindex: 0 }, trial.fault);
		readNotes(player.id, trial.room).then(
			(notes) => fill(log, notes.log),
			() => {},
		);
		const instead = active ? `Version ${active} plays on.` : "Mend it, and submit it again.";
		return [h("h2.broken", {}, `Version ${number} failed its trial`), log, h("p", {}, instead, " ", link)];
	}
	const picture = h("div.picture", { inert: true });
	playIn(picture, trial.room, signal).catch(() => fill(picture, "No picture"));
	const how = trial.outcome ? `It ${OUTCOMES[trial.outcome]} its trial` : "Its trial was stopped early";
	const next = active === number ? " It plays on the ladder now, so you can close this page." : "";
	return [
		h("h2.win", {}, `Version ${number} works`),
		h("p", {}, `${how}, ${trial.scores.join("–")}.${next}`),
		picture,
		link,
	];
}
