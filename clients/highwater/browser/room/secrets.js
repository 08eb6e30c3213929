// Who is shown whose secrets: a watcher's choice of view, and passing one device between two players.

import { button, h, keyed } from "../kit/dom.js";
import { recall } from "../kit/storage.js";
import { api } from "../net/api.js";
import { nameOf } from "./states.js";

/**
 * What lets us see all of a game with secrets, or nothing if we may not.
 * @param {string} id @param {RoomState} state @param {string} [event] the tournament that it belongs to
 * @returns {Promise<{token?: string} | undefined>}
 */
export async function rightToSeeAll(id, state, event) {
	if (!state.waiting) return;
	if (state.status === "finished" || state.open_viewing) return {};
	const token = recall("key");
	if (!event || event === "ladder" || !token) return;
	return api("GET", `rooms/${id}?seat=all`, undefined, token).then(
		() => ({ token }),
		() => undefined,
	);
}

/** @param {ShownRoom} room */
function viewerPicker(room) {
	/** @type {Viewer[]} */
	const viewers = ["all", null, ...room.state.seats.keys()];
	const options = viewers.map((viewer) => {
		const whole = viewer === "all" ? "Everything" : "What a spectator sees";
		const text = typeof viewer === "number" ? `What ${nameOf(room.state, viewer)} sees` : whole;
		return h("option", { selected: viewer === room.viewer }, text);
	});
	const select = h("select", { onchange: () => room.choose(viewers[select.selectedIndex]) }, options);
	return h("label.field", {}, h("span", {}, "Show"), select);
}

/** @param {ShownRoom} room @param {number} seat */
function handOver(room, seat) {
	const name = nameOf(room.state, seat);
	return h(
		"div.hand-over.stack",
		{},
		h("p", {}, "Pass the device to ", h("bdi", {}, name), ". Nobody else should look."),
		h(
			"div.row",
			{},
			button(`Show what ${name} sees`, () => room.uncover(), ".primary"),
			button("Stop asking", () => room.uncover(true), ".quiet"),
		),
	);
}

/** @param {ShownRoom} room */
export function secrecyControls(room) {
	const element = h("div.stack.secrecy");
	const show = keyed(element);
	room.onUpdate(() => {
		const { mayChoose, coveredSeat, state } = room;
		const isOpen = room.mode === "live" && state.open_viewing && !state.result;
		show([mayChoose && state.seats, coveredSeat, isOpen], () => [
			isOpen && h("p.open", {}, h("b", {}, "Open viewing: "), "anyone can see every player's secrets."),
			mayChoose && viewerPicker(room),
			coveredSeat !== null && handOver(room, coveredSeat),
		]);
	});
	return element;
}
