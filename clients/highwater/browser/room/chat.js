import { append, fill, h, rowForm } from "../kit/dom.js";

/** @param {LiveRoom} room */
export function chatBox(room) {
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
	return {
		element,
		/** @param {ChatLine[]} said */
		add(said, afresh = false) {
			if (afresh) fill(lines);
			for (const { name, text } of said) append(lines, h("li", {}, h("bdi", {}, name), " ", text));
			log.hidden = !lines.firstChild;
			element.hidden = log.hidden && (room.seat === null || room.state.seats.length < 2);
		},
	};
}
