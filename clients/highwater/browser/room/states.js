// Reading a room's state, whatever its game.

/** The seats that must act. Only a game with a state for each seat lists them. @param {RoomState} state */
export const waitingIn = ({ waiting, turn }) => waiting ?? (turn === null ? [] : [turn]);

/** In a game that waits for nobody, every seat may. @param {RoomState} state @param {number | null} seat */
export function mayAct(state, seat) {
	if (seat === null || state.status !== "playing" || state.left?.includes(seat)) return false;
	const waiting = waitingIn(state);
	return waiting.length === 0 || waiting.includes(seat);
}

/** Whether a private view holds anything. @param {unknown} own */
export const isSecret = (own) => Object.keys(own ?? {}).length > 0;

/** A state that shows everything, narrowed to one viewer. @param {RoomState} state @param {Viewer} viewer @returns {RoomState} */
export function seenBy(state, viewer) {
	if (viewer === "all") return state;
	const { revealed, ...seen } = state;
	return viewer === null ? seen : { ...seen, private: revealed?.[viewer] ?? {} };
}

/** @param {GameEvent} event @param {Viewer} viewer */
export const isFor = ({ private_to: seats }, viewer) =>
	!seats || viewer === "all" || (viewer !== null && seats.includes(viewer));

/** With the seat's number if another has the same name, as bots do. @param {RoomState} state @param {number} seat */
export function nameOf({ seats }, seat) {
	const name = seats[seat]?.name;
	if (name === undefined) return `Seat ${seat + 1}`;
	return seats.filter((other) => other?.name === name).length > 1 ? `${name} (${seat + 1})` : name;
}
