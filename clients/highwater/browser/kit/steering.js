// Directions by keys, swipes and an on-screen pad.

import { h, isGameKey } from "./dom.js";

/** @type {Record<string, Pos>} */
export const STEPS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] };
const DIRECTIONS = /** @type {Direction[]} */ (Object.keys(STEPS));

// Keys by position, in the order of DIRECTIONS.
export const ARROWS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
export const WASD = ["KeyW", "KeyS", "KeyA", "KeyD"];
const VI = ["KeyK", "KeyJ", "KeyH", "KeyL"];
export const SWIPE_PX = 24;
const DOUBLE_TAP_MS = 400;

/**
 * Steers a seat. One move waits while another is on its way or it is not our turn, and the latest wins.
 * @param {PublicRoom} room
 * @param {HTMLElement | null} surface takes swipes
 * @param {object} [how]
 * @param {number | null} [how.seat]
 * @param {string[]} [how.keys]
 * @param {(direction: Direction) => unknown} [how.action] what to send; null drops the move
 * @param {() => boolean} [how.active] whether directions mean anything just now
 * @param {() => void} [how.changed] called when `queued` changes, and when a move is answered
 * @param {() => void} [how.pressed] called when the player steers by hand, or presses Escape
 */
export function steer(room, surface, how = {}) {
	const { seat = room.seat, keys = [...ARROWS, ...WASD, ...VI], action = (to) => to, changed } = how;
	const { signal } = room;
	const active = () => seat !== null && room.state.status === "playing" && (how.active?.() ?? true);
	const steering = {
		/** @type {Direction | null} */
		queued: null,
		pad: h("div.pad", { role: "group", "aria-label": "Steer", hidden: true }),
		queue,
	};
	/** The key whose auto-repeat queued the move: letting go of it takes the move back. */
	let heldKey = "";

	/** @param {Direction | null} direction */
	function queue(direction, key = "") {
		heldKey = key;
		steering.queued = direction;
		if (direction) flush();
		changed?.();
	}

	/** @param {Direction | null} direction */
	function byHand(direction, key = "") {
		how.pressed?.();
		queue(direction, key);
	}

	function answered() {
		flush();
		changed?.();
	}

	function flush() {
		const { queued } = steering;
		steering.pad.hidden = !active();
		if (!queued) return;
		if (!active() || room.state.paused) return queue(null);
		const legal = room.legalFor(seat);
		if (legal?.length === 0 || room.busy(seat)) return;
		const wanted = action(queued);
		queue(null);
		if (wanted !== null && (legal?.includes(wanted) ?? true)) room.act(wanted, seat).then(answered);
	}

	/** @param {KeyboardEvent} event */
	function press(event) {
		const index = keys.indexOf(event.code);
		if (!active() || !isGameKey(event)) return;
		if (event.code === "Escape") byHand(null);
		if (index < 0) return;
		event.preventDefault();
		if (!event.repeat) byHand(DIRECTIONS[index % 4]);
		else if (room.timing !== "real-time") byHand(DIRECTIONS[index % 4], event.code);
	}

	/** @type {PointerEvent | null} */
	let from = null;
	/** @type {Direction | null} */
	let swiped = null;
	/** @param {PointerEvent} event */
	function swipe(event) {
		if (event.type === "pointerdown") [from, swiped] = [active() ? event : null, null];
		if (!from || !event.buttons || !active()) return;
		const [x, y] = [event.clientX - from.clientX, event.clientY - from.clientY];
		if (Math.hypot(x, y) < SWIPE_PX) return;
		const direction = DIRECTIONS[Math.abs(y) > Math.abs(x) ? +(y > 0) : 2 + +(x > 0)];
		if (direction !== swiped) byHand(direction);
		[from, swiped] = [event, direction];
	}

	/** @type {MouseEvent | undefined} */
	let clicked;
	/** The second of a double tap on what stood here before the pad. @param {PointerEvent} event */
	const isSlip = ({ timeStamp, clientX, clientY }) =>
		clicked &&
		!steering.pad.contains(/** @type {Node} */ (clicked.target)) &&
		timeStamp - clicked.timeStamp < DOUBLE_TAP_MS &&
		Math.hypot(clientX - clicked.clientX, clientY - clicked.clientY) < SWIPE_PX;

	if (seat === null) return steering;
	addEventListener("click", (event) => (clicked = event), { signal, capture: true });
	room.onUpdate(flush);
	addEventListener("keydown", press, { signal });
	addEventListener("keyup", ({ code }) => code === heldKey && queue(null), { signal });
	surface?.classList.add("swipes");
	surface?.addEventListener("pointerdown", swipe);
	surface?.addEventListener("pointermove", swipe);
	for (const to of DIRECTIONS) {
		// A finger counts on the way down; a click with no pointer comes from the keyboard.
		const onclick = (/** @type {MouseEvent} */ { detail }) => detail || byHand(to);
		const onpointerdown = (/** @type {PointerEvent} */ event) => isSlip(event) || byHand(to);
		steering.pad.append(h("button", { class: to, "aria-label": to, onclick, onpointerdown }));
	}
	return steering;
}
