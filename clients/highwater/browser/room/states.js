// Reading a room's state, whatever its game.

/** The seats that must act. Only a game with a state for each seat lists them. @param {RoomState} state */
export const waitingIn = ({ waiting, turn }) => waiting ?? (turn === null ? [] : [turn]);

/** In a game that waits for nobody, every seat may. @param {RoomState} state @param {number | null} seat */
export function mayAct(state, seat) {
	if (seat === null || state.status !== "playing" || state.left?.includes(seat)) return false;
	const waiting = waitingIn(state);
	return waiting.length === 0 || waiting.includes(seat);
}
