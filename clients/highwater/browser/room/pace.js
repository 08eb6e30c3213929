import { button, h, isGameKey, keyed, takesKeys, toast } from "../kit/dom.js";

const SPEEDS = [1, 2, 4, 8, 16, 60, 250, 1000];

/** @param {ShownRoom} room @param {string} what @param {number} [value] */
function control(room, what, value) {
	const { host, token } = room.tokens;
	return room.call("POST", "control", { do: what, value }, host ?? token);
}

/** @param {ShownRoom} room */
const togglePause = (room) => control(room, room.state.paused ? "resume" : "pause");

/** Buttons and keys for a game that runs by itself. @param {ShownRoom} room */
export function paceControls(room) {
	const { signal, timing } = room;
	const pause = button("", () => togglePause(room));
	const options = [...new Set([...SPEEDS, room.state.pace?.steps_per_s ?? 4])]
		.sort((a, b) => a - b)
		.map((value) => h("option", { value }, `${value} a second`));
	const onchange = () => control(room, "speed", +speed.value).catch(toast);
	const speed = h("select", { "aria-label": "Speed", onchange }, options);
	const [showPause, showSpeed] = [keyed(pause), keyed(h("i"))];
	function draw() {
		const { paused, pace } = room.state;
		showPause(paused, () => (paused ? "Resume" : "Pause"));
		showSpeed(pace, () => void Object.assign(speed, { value: pace?.steps_per_s }));
	}
	room.onUpdate(draw);
	draw();
	const pauseKey = (/** @type {KeyboardEvent} */ event) =>
		event.code === "KeyP" && !event.repeat && isGameKey(event) && togglePause(room).catch(toast);
	function pauseIfRunning() {
		const { status, paused } = room.state;
		if (status === "playing" && !paused) control(room, "pause").catch(toast);
	}
	addEventListener("keydown", pauseKey, { signal });
	if (timing === "real-time") {
		// The player cannot steer a hidden tab, nor from a dialog or a text field.
		addEventListener("visibilitychange", () => document.hidden && pauseIfRunning(), { signal });
		addEventListener("focusin", ({ target }) => takesKeys(target) && pauseIfRunning(), { signal });
	}
	return [pause, timing === "simulation" && [button("Step", () => control(room, "step")), speed]];
}
