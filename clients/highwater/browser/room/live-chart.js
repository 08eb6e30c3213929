import { h } from "../kit/dom.js";
import { request } from "../net/api.js";
import { scoreChart } from "./score-chart.js";
import { ShownRoom } from "./shown-room.js";

/** The scores since the page was opened, and once the game is over, of all of it. @param {ShownRoom} room @param {PackagedView} [packaged] */
export function liveChart(room, packaged) {
	const chart = scoreChart(room.signal);
	const element = h("section.card", { "aria-label": "Scores", hidden: true }, chart.canvas);
	/** @type {number[][]} */
	let scores = [];
	let hasGaps = room.state.status !== "waiting";

	function show() {
		element.hidden = scores.every((each) => `${each}` === `${scores[0]}`);
		chart.show(scores);
	}

	/** Only a view can read scores from a state, so a second one, which is never shown, reads the replay. */
	async function fillGaps() {
		const [{ Recording }, { scoresOf }, reply] = await Promise.all([
			import("./recording.js"),
			import("./analysis.js"),
			request("GET", `rooms/${room.id}/replay`),
		]);
		const recording = new Recording(await reply.text());
		const unseen = new ShownRoom("thumbnail", recording, room.signal);
		await unseen.mount(packaged);
		const recorded = scoresOf(unseen, recording);
		if (recorded.length) scores = recorded;
		show();
	}

	room.onUpdate(({ jump }) => {
		const { status } = room.state;
		const now = room.view?.scores?.();
		if (!now || status === "waiting") return;
		hasGaps ||= jump && status === "playing";
		if (status === "playing" || `${now}` !== `${scores.at(-1)}`) scores.push([...now]);
		show();
		if (status !== "finished" || !hasGaps) return;
		hasGaps = false;
		fillGaps().catch(() => {}); // the chart then keeps what the page saw
	});
	return element;
}
