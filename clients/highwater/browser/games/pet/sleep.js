// A sleeping pet's countdown, which must go on when the server is not heard from.

const QUIET_S = 3;
const WARNING_S = 60;

/** Gives the sleep as it must be by now. `redraw` is called while that is a guess. @param {PetRoom} room @param {() => void} redraw */
export function sleepClock(room, redraw) {
	let [heard, heardAt] = [-1, 0];
	function now() {
		const sleep = room.state.result ? null : room.state.game.sleep;
		if (sleep?.left_s !== heard) [heard, heardAt] = [sleep?.left_s ?? -1, performance.now()];
		const quiet = Math.floor((performance.now() - heardAt) / 1000);
		if (!sleep || room.mode !== "live" || quiet < QUIET_S) return sleep;
		const left_s = Math.max(sleep.left_s - quiet, 0);
		return { left_s, warning: sleep.warning || left_s <= WARNING_S / room.options.speed };
	}
	const timer = setInterval(() => now() && now() !== room.state.game.sleep && redraw(), 500);
	room.signal.addEventListener("abort", () => clearInterval(timer));
	return now;
}
