import { isGameKey } from "../kit/dom.js";

/**
 * A `keydown` listener that drives a replay. The scrubber moves by itself, but leaves Space to it.
 * @param {() => number} position @param {(position: number) => void} stopAt @param {() => void} toggle
 */
export function replayKeys(position, stopAt, toggle) {
	/** @type {Record<string, () => void>} */
	const keys = {
		ArrowLeft: () => stopAt(position() - 1),
		ArrowRight: () => stopAt(position() + 1),
		Home: () => stopAt(0),
		End: () => stopAt(Infinity),
		Space: toggle,
	};
	return (/** @type {KeyboardEvent} */ event) => {
		const isOn = (/** @type {string} */ what) =>
			event.target instanceof Element && event.target.matches(what);
		const isFree = isGameKey(event);
		const isOurs =
			event.code === "Space" ? isOn("[type=range]") || (isFree && !isOn("button, input, summary")) : isFree;
		if (!keys[event.code] || !isOurs) return;
		event.preventDefault();
		keys[event.code]();
	};
}
