// Offering, accepting, declining and withdrawing a rematch.

import { button } from "../kit/dom.js";
import { nameOf } from "./states.js";

/** Both players at a shared keyboard ask at once. @param {ShownRoom} room @param {boolean} sameSeed */
async function askFor(room, sameSeed) {
	const { token, host, partner } = room.tokens;
	for (const asker of [token ?? host, partner])
		if (asker) await room.call("POST", "rematch", sameSeed ? { same_seed: true } : {}, asker);
}

/** @param {ShownRoom} room @param {(choice: string) => boolean} may */
export function rematchButtons(room, may) {
	const { state } = room;
	const again = state.private ? "the same seed again, and so the same secrets" : "the same seed again";
	const what = state.same_seed ? again : "a rematch";
	const drop = (/** @type {string} */ label) => button(label, () => room.call("DELETE", "rematch"));
	if (may("withdraw_rematch"))
		return { note: `You have offered ${what}…`, first: drop("Withdraw the offer") };
	if (may("accept_rematch")) {
		const askers = state.seats.flatMap((_, n) => (state.rematch?.[n] ? nameOf(state, n) : []));
		const accept = button("Accept the rematch", () => askFor(room, false), ".primary");
		return { note: `${askers.join(", ")} offered ${what}.`, first: [accept, drop("Decline")] };
	}
	const label = ["Another run", "Play again"][state.result?.scores.length ?? 0] ?? "Rematch";
	return {
		first: may("rematch") && button(label, () => askFor(room, false), ".primary"),
		rest: may("same_seed") && button("The same seed again", () => askFor(room, true)),
	};
}
