import { append, button, fill, h, rowForm } from "../kit/dom.js";

/** @param {LiveRoom} room @param {AbortSignal} signal */
export function chatBox(room, signal) {
	const lines = h("ol");
	const log = h("div.feed", { role: "log", "aria-label": "Chat", tabindex: 0 }, lines);
	const input = h("input", { "aria-label": "Message", placeholder: "Say something", maxlength: 500 });
	function send() {
		if (input.value.trim() && !room.send({ type: "chat", text: input.value }))
			throw new Error("Not connected");
		input.value = "";
		input.blur(); // the arrow keys steer again
	}
	const form = rowForm(input, "Send", send, "");
	const element = h("section.card.chat", {}, log, room.seat !== null && form);
	const sign = button("", () => element.scrollIntoView({ block: "center" }), ".unread");
	let unread = 0;
	/** @param {boolean} isInSight */
	function showSign(isInSight) {
		if (isInSight) unread = 0;
		sign.hidden = !unread;
	}
	const sight = new IntersectionObserver((seen) => showSign(Number(seen.at(-1)?.intersectionRatio) > 0.8), {
		threshold: 0.9,
	});
	signal.addEventListener("abort", () => sight.disconnect());
	showSign(true);
	return {
		element,
		/** Shows the newest line for as long as the chat is off the screen. */
		sign,
		/** @param {ChatLine} line */
		point({ name, text }) {
			fill(sign, h("b.count", {}, ++unread), h("bdi", {}, name), " ", text);
			sight.disconnect(); // observing afresh reports at once
			sight.observe(log);
		},
		/** @param {ChatLine[]} said */
		add(said, afresh = false) {
			if (afresh) fill(lines);
			for (const { name, text } of said) append(lines, h("li", {}, h("bdi", {}, name), " ", text));
			log.hidden = !lines.firstChild;
			element.hidden = log.hidden && (room.seat === null || room.state.seats.length < 2);
		},
	};
}
