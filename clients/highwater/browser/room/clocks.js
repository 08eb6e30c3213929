import { clockText } from "../kit/dom.js";
import { waitingIn } from "./states.js";

const LOW_MS = 20_000;

/** Keeps each seat's clock counting. @param {LiveRoom} live @param {{clock: HTMLElement}[]} seats @param {ShownRoom} room */
export function runClocks(live, seats, room) {
	function draw() {
		const { clock, state } = live;
		if (!clock) return;
		// Without a connection we cannot know whether the clocks run: they do not while the server is down.
		const now = live.connected ? performance.now() : live.lostAt;
		seats.forEach(({ clock: face }, seat) => {
			const elapsed = now - live.turnBegan - (clock.began_ms?.[seat] ?? 0);
			const running = clock.running && waitingIn(state).includes(seat) && !state.paused;
			const bank = Math.max(0, clock.bank_ms[seat] - (running ? Math.max(0, elapsed - clock.move_ms) : 0));
			const text = clockText(Math.ceil(bank / 1000));
			if (face.textContent !== text) face.textContent = text;
			face.role = "timer";
			face.classList.toggle("low", bank < LOW_MS);
			// The bar under the figures is the move's free time.
			face.style.setProperty("--free", `${running ? Math.max(0, 1 - elapsed / (clock.move_ms || 1)) : 0}`);
		});
	}
	const timer = setInterval(draw, 100);
	room.signal.addEventListener("abort", () => clearInterval(timer));
	room.onUpdate(draw);
}
