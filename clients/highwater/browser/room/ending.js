import { button, fill, h } from "../kit/dom.js";
import { nameOf } from "./states.js";
import { headline, ordinal, ownOutcome } from "./wording.js";

/** @param {RoomState} state @param {Result} result */
function scoreTable(state, { scores, ranks }) {
	const seats = [...scores.keys()].sort((a, b) => (ranks ? ranks[a] - ranks[b] : scores[b] - scores[a]));
	// Where some lose what others win, as at cards, a score is a gain or a loss.
	const signDisplay = scores.some((score) => score < 0) ? "exceptZero" : "auto";
	const row = (/** @type {number} */ seat) =>
		h(
			"li",
			{},
			ranks && scores.length > 2 && h("small", {}, ordinal(ranks[seat])),
			h("bdi", {}, nameOf(state, seat)),
			h("b", {}, scores[seat].toLocaleString("en-GB", { signDisplay })),
		);
	return h("ol", {}, seats.map(row));
}

/** Says on the stage how the game ended. It can be closed, to see the last position. @param {ShownRoom} room */
export function showEnding(room) {
	const card = h("section.card.ending", { "aria-label": "Result" });
	let isShown = false;
	room.onUpdate(() => {
		const { state } = room;
		const { result } = state;
		if (isShown === !!result || room.view?.ownEnding) return;
		isShown = !!result;
		if (!result) return card.remove();
		const close = button("✕", () => card.remove(), ".quiet");
		close.ariaLabel = "Hide the result";
		card.dataset.outcome = ownOutcome(room, result) ?? "";
		const hasScores = result.scores.some(Boolean) && state.seats.some(Boolean);
		room.stage.prepend(
			fill(
				card,
				close,
				h("h2", {}, headline(room, result)),
				h("p.muted", {}, state.ending),
				hasScores && scoreTable(state, result),
			),
		);
	});
}
