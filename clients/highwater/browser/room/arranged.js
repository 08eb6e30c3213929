// What a ladder or tournament game adds to its page.

import { button, clockText, h } from "../kit/dom.js";
import { reopen } from "../kit/router.js";
import { hold, recall } from "../kit/storage.js";
import { api } from "../net/api.js";
import { waitingIn } from "./states.js";
import { moversOf } from "./wording.js";

const LOW_S = 20;

/** The time left to move in, until the clock starts. @param {LiveRoom} live @param {ShownRoom} room */
export function showUpDeadline(live, room) {
	const line = h("p.deadline", { role: "timer" });
	function draw() {
		const { clock, state, seat } = live;
		const allowed = state.status === "playing" && clock?.show_up_ms;
		line.hidden = !allowed;
		if (!allowed) return;
		const left = Math.max(0, Math.ceil((allowed - performance.now() + live.turnBegan) / 1000));
		const awaited = waitingIn(state);
		const text =
			seat !== null && awaited.includes(seat)
				? `Move within ${clockText(left)}, or you forfeit.`
				: `${clockText(left)} left for ${moversOf(state, awaited)} to move.`;
		if (line.textContent !== text) line.textContent = text;
		line.classList.toggle("low", left < LOW_S);
	}
	const timer = setInterval(draw, 250);
	room.signal.addEventListener("abort", () => clearInterval(timer));
	room.onUpdate(draw);
	return line;
}

/**
 * Takes the signed-in account's seat, if it has one here. A seat that is a bot's, or in use, is only
 * offered: whoever sits there would be put out.
 * @param {LiveRoom} live @param {boolean[]} online @returns {Promise<HTMLElement | undefined>}
 */
export async function ownSeat({ id, state }, online) {
	const token = recall("key");
	if (!token || state.status === "finished") return;
	const mine = await api("GET", "me/seats", undefined, token).catch(() => undefined);
	const seat = mine?.seats.find(({ room }) => room === id)?.seat;
	if (seat === undefined) return;
	function sit() {
		hold(id, { token });
		reopen();
	}
	if (online[seat] || state.seats[seat]?.bot)
		return button("This is your game: play it here", sit, ".primary");
	sit();
}
