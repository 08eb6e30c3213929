// What surrounds a game in a live room and in a replay: seats, status line, events and title.

import { announce, append, fill, h, keyed, perFrame, tag } from "../kit/dom.js";
import { setTitle } from "../kit/router.js";

const ANNOUNCE_GAP_MS = 400;

/** @param {ShownRoom} room */
function statusLine({ state, view, seat, localSeats, mode }) {
	const { status, result, seats, turn, paused } = state;
	if (status === "waiting") return "Waiting for a player";
	if (result) {
		const winner = seats.length > 1 && result.winner !== null && seats[result.winner]?.name;
		if (winner) return `${winner} wins`;
		const won = seat === null ? "Won" : "You win";
		return { win: won, loss: "Game over", draw: "A draw" }[`${result.outcomes[0]}`] ?? "Finished";
	}
	if (paused) return "Paused";
	const own = view?.status?.();
	if (own) return own;
	if (turn === null) return mode === "live" ? "Live" : "Replay";
	return turn === seat && localSeats.length === 1 ? "Your turn" : `${seats[turn]?.name} to move`;
}

/** @param {HTMLElement} page @param {ShownRoom} room @param {string} title */
export function frame(page, room, title) {
	const parts = {
		/** Beside the title. */
		badge: h("span.muted"),
		/** Under the status line. */
		lead: h("div.stack"),
		/** Under the view's panel. */
		side: h("div.stack"),
		/** Per seat: whether it is connected, and its clock. */
		seats: room.state.seats.map(() => ({ presence: h("small.muted"), clock: h("span.clock") })),
	};
	const status = h("p.status", { role: "status" });
	const ending = h("p.muted");
	const rows = parts.seats.map(() => h("li.seat"));
	const [showStatus, showEnding, ...showRows] = [status, ending, ...rows].map(keyed);
	const lines = h("ol");
	const feed = h("section.card.feed", { "aria-label": "Events", tabindex: 0, hidden: true }, lines);
	let announced = 0;

	const draw = perFrame(() => {
		const { seats, turn, result, ending } = room.state;
		showStatus(statusLine(room), () => statusLine(room));
		showEnding(ending, () => ending);
		page.classList.toggle("playing", room.mode === "replay" || room.state.status === "playing");
		rows.forEach((row, n) => {
			const { presence, clock } = parts.seats[n];
			const note = h("span.note", {}, room.view?.seatNote?.(n) ?? result?.scores[n]);
			const tags = [seats[n]?.bot && "bot", room.localSeats.length === 1 && room.seat === n && "you"];
			row.ariaCurrent = `${turn === n}`;
			showRows[n]([seats[n], note.textContent], () => [
				h("b.chip", {}, n + 1),
				h("span.who", {}, h("bdi", {}, seats[n]?.name ?? "Free seat"), tags.map(tag), presence),
				note,
				clock,
			]);
		});
	});

	room.onUpdate(({ events, jump }) => {
		// Not in `draw`, which a hidden tab skips. A simulation's status changes at every step.
		setTitle(room.title || (room.state.pace ? title : `${statusLine(room)} · ${title}`));
		draw();
		if (room.view?.ownEvents) return;
		if (jump && room.mode === "replay") fill(lines);
		for (const { kind, text } of events) if (kind !== "end") append(lines, h("li", {}, `${text}`));
		feed.hidden = !lines.firstChild;
		if (events.length && performance.now() - announced > ANNOUNCE_GAP_MS) {
			announced = performance.now();
			announce(events.map(({ text }) => text).join(" "));
		}
	});

	page.className = "room";
	const heading = h("div.heading", {}, h("h1", {}, title), parts.badge);
	fill(
		page,
		h("section.card.lead", {}, heading, h("ul.seats", {}, rows), status, ending, parts.lead),
		room.stage,
		h("div.stack.side", {}, room.panel, parts.side, feed),
	);
	return parts;
}
