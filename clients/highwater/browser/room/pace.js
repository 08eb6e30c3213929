import { button, h, isGameKey, keyed, toast } from "../kit/dom.js";

const SPEEDS = [1, 2, 4, 8, 16, 60, 250, 1000];

/** @param {Table} table @param {string} what @param {number} [value] */
function control(table, what, value) {
	const { host, token } = table.tokens;
	return table.call("POST", "control", { do: what, value }, host ?? token);
}

/** @param {Table} table */
const togglePause = (table) => control(table, table.state.paused ? "resume" : "pause");

/** Buttons and keys for a game that runs by itself. @param {Table} table */
export function paceControls(table) {
	const { signal, timing } = table;
	const pause = button("", () => togglePause(table));
	const options = [...new Set([...SPEEDS, table.state.pace?.steps_per_s ?? 4])]
		.sort((a, b) => a - b)
		.map((value) => h("option", { value }, `${value} a second`));
	const onchange = () => control(table, "speed", +speed.value).catch(toast);
	const speed = h("select", { "aria-label": "Speed", onchange }, options);
	const [showPause, showSpeed] = [keyed(pause), keyed(h("i"))];
	table.watchers.push(() => {
		const { paused, pace } = table.state;
		showPause(paused, () => (paused ? "Resume" : "Pause"));
		showSpeed(pace, () => void Object.assign(speed, { value: pace?.steps_per_s }));
	});
	const pauseKey = (/** @type {KeyboardEvent} */ event) =>
		event.code === "KeyP" && !event.repeat && isGameKey(event) && togglePause(table).catch(toast);
	function pauseIfHidden() {
		const { status, paused } = table.state;
		if (document.hidden && status === "playing" && !paused) control(table, "pause").catch(toast);
	}
	addEventListener("keydown", pauseKey, { signal });
	if (timing === "real-time") addEventListener("visibilitychange", pauseIfHidden, { signal });
	return [pause, timing === "simulation" && [button("Step", () => control(table, "step")), speed]];
}
