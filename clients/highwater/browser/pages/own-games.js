// The words for the player's own games.

import { h } from "../kit/dom.js";

export const CALLS = { begin: "The game has begun", move: "Your turn", rematch: "Rematch offered" };
/** @type {Record<string, string>} */
const OUTCOMES = { win: "Won", loss: "Lost", draw: "Drawn" };

/** @param {OwnGame} game */
export const opponents = ({ seats, seat }) =>
	seats.filter((each, n) => each && n !== seat).map((each, n) => [n > 0 && ", ", h("bdi", {}, each?.name)]);

/** The result from the player's side, with their own score first. @param {OwnGame} game */
function outcome({ result, seat }) {
	const how = seat === null ? null : result?.outcomes[seat];
	if (!result || seat === null || !how)
		return h("b.muted", {}, result?.reason === "aborted" ? "Aborted" : "Over");
	const scores = [result.scores[seat], ...result.scores.filter((_, n) => n !== seat)];
	return h(`b.${how}`, {}, `${OUTCOMES[how]} ${scores.slice(0, scores.length > 2 ? 1 : 2).join("–")}`);
}

/** @param {OwnGame[]} games @param {(game: {game: string}) => string} titleOf */
export function recentGames(games, titleOf) {
	/** @param {OwnGame} game */
	function row(game) {
		const [date, others] = [game.made_at ? new Date(game.made_at * 1000) : null, opponents(game)];
		const when = date?.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
		const what = h("span", {}, titleOf(game), others.length > 0 && [" with ", others]);
		const time = date && h("time.muted", { datetime: date.toISOString() }, when);
		return h("li", {}, h("a", { href: `r/${game.room}` }, outcome(game), what, time));
	}
	return games.length > 0 && [h("h2", {}, "Your recent games"), h("ul.recent", {}, games.map(row))];
}
