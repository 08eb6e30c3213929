import { h } from "../kit/dom.js";
import { request } from "../net/api.js";
import { scoreChart } from "./score-chart.js";

/** The scores since the page was opened, and once the game is over, of all of it. @param {ShownRoom} room */
export function liveChart(room) {
	const chart = scoreChart(room.signal);
	const element = h("section.card", { "aria-label": "Scores", hidden: true }, chart.canvas);
	/** @type {number[][]} */
	let scores = [];
	let hasGaps = room.state.status !== "waiting";

	function show() {
		element.hidden = scores.length < 2 || !scores.at(-1)?.some(Boolean);
		chart.show(scores);
	}

	async function fillGaps() {
		const [{ Recording }, reply] = await Promise.all([
			import("./recording.js"),
			request("GET", `rooms/${room.id}/replay`),
		]);
		const recorded = new Recording(await reply.text()).scores;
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
