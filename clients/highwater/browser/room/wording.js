// How a room's state is put into words.

import { nameOf } from "./states.js";

const MOST_NAMED = 2;
/** A longer name would push "to move" off a phone's one line. */
const NAME_LETTERS = 16;
const together = new Intl.ListFormat("en-GB");

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${["st", "nd", "rd"][rank - 1] ?? "th"}`;

/** @param {number} team */
export const teamName = (team) => `team ${team + 1}`;

/** @param {RoomState} state @param {number[]} seats */
const names = (state, seats) => together.format(seats.map((seat) => shortened(nameOf(state, seat))));

/** @param {string} name */
export function shortened(name) {
	const letters = [...name];
	return letters.length > NAME_LETTERS ? `${letters.slice(0, NAME_LETTERS - 3).join("")}…` : name;
}

/** @param {RoomState} state @param {number[]} seats */
export function moversOf(state, seats) {
	const named = names(state, seats);
	const fits =
		seats.length === 1 || (seats.length <= MOST_NAMED && named.length <= NAME_LETTERS + " and ".length);
	return fits ? named : `${seats.length} players`;
}

/** @param {ShownRoom} room @param {Result} result */
function verdict({ state, seat }, { outcomes }) {
	const winners = [...outcomes.keys()].filter((n) => outcomes[n] === "win");
	if (state.seats.length > 1 && winners.length === 1) return `${names(state, winners)} wins`;
	if (winners.length > 1) return `${names(state, winners)} win`;
	if (winners.length) return seat === null ? "Won" : "You win";
	return outcomes.includes("draw") ? "A draw" : outcomes.includes("loss") ? "Game over" : "Finished";
}

/** How the game ended for the one seat that is played here. @param {ShownRoom} room @param {Result} result */
export const ownOutcome = ({ localSeats }, { outcomes }) =>
	localSeats.length === 1 ? outcomes[localSeats[0]] : null;

/** The result as it concerns the user. @param {ShownRoom} room @param {Result} result */
export function headline(room, result) {
	const outcome = ownOutcome(room, result);
	const rank = result.scores.length > 2 && !room.state.teams && result.ranks?.[room.localSeats[0]];
	if (outcome === "win") return "You win";
	if (outcome !== "loss" || result.scores.length < 2) return verdict(room, result);
	return rank ? `You came ${ordinal(rank)}` : "You lose";
}

/** @param {ShownRoom} room */
export function statusLine(room) {
	const { state, view, localSeats, mode, waiting } = room;
	const { status, result, seats, paused, left } = state;
	if (status === "waiting") {
		const free = seats.filter((seat) => !seat).length;
		return seats.length > 2 && free > 1 ? `Waiting for ${free} players` : "Waiting for a player";
	}
	if (result) return verdict(room, result);
	if (paused) return ["Paused", state.pace && view?.status?.()].filter(Boolean).join(" · ");
	if (localSeats.length && localSeats.every((seat) => left?.includes(seat)))
		return "You have left. Play goes on";
	const own = view?.status?.();
	if (own) return own;
	if (!waiting.length) return mode === "live" ? "Live" : "Replay";
	if (localSeats.length === 1 && waiting.includes(localSeats[0])) return "Your turn";
	return `${moversOf(state, waiting)} to move`;
}
