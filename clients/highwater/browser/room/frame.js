// What surrounds a game in a live room and in a replay: seats, status line, events and title.

import { announce, append, fill, h, keyed, perFrame, tag } from "../kit/dom.js";
import { setTitle } from "../kit/router.js";
import { showEnding } from "./ending.js";
import { secrecyControls } from "./secrets.js";
import { isFor } from "./states.js";
import { ordinal, statusLine, teamName } from "./wording.js";

const ANNOUNCE_GAP_MS = 400;

/** What is said of a seat, besides its name. @param {ShownRoom} room @param {number} seat */
function tagsOf({ state: { seats, teams, left, result }, localSeats }, seat) {
	const rank = seats.length > 2 && result?.ranks?.[seat];
	return [
		rank && ordinal(rank),
		seats[seat]?.bot && "bot",
		localSeats.length === 1 && localSeats[0] === seat && "you",
		teams?.[seat] !== undefined && teamName(teams[seat]),
		left?.includes(seat) && "left",
	];
}

/** The list of events. It keeps the private ones of every viewer, and shows the present one's. @param {ShownRoom} room */
function eventFeed(room) {
	const lines = h("ol");
	const feed = h("section.card.feed", { "aria-label": "Events", tabindex: 0, hidden: true }, lines);
	/** @type {WeakMap<Element, GameEvent>} */
	const secret = new WeakMap();
	let [announced, { viewer }] = [0, room];
	room.record = (events) => {
		for (const event of room.view?.ownEvents ? [] : events) {
			const { kind, text, private_to: seats } = event;
			const line = h("li", { hidden: !isFor(event, viewer) }, `${text}`, seats && [" ", tag("private")]);
			if (seats) secret.set(line, event);
			if (kind !== "end") append(lines, line);
		}
	};
	room.onUpdate(({ events, jump }) => {
		if (room.view?.ownEvents) return;
		if (viewer !== room.viewer) {
			viewer = room.viewer;
			for (const line of lines.querySelectorAll("li")) {
				const event = secret.get(line);
				line.hidden = !!event && !isFor(event, viewer);
			}
		} else if (jump && room.mode === "replay" && !events.length) fill(lines);
		feed.hidden = !lines.querySelector("li:not([hidden])");
		if (events.length && performance.now() - announced > ANNOUNCE_GAP_MS) {
			announced = performance.now();
			announce(events.map(({ text }) => text).join(" "));
		}
	});
	return feed;
}

const seatParts = () => ({ presence: h("small.muted"), clock: h("span.clock") });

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
		seats: room.state.seats.map(seatParts),
	};
	const status = h("p.status", { role: "status" });
	const ending = h("p.muted");
	const list = h("ul.seats");
	/** @type {HTMLElement[]} */
	const rows = [];
	const [showStatus, showReason, ...showRows] = [status, ending].map(keyed);

	/** An owner's invitation adds a seat, and withdrawing it may take one away. */
	function fitRows() {
		const { length } = room.state.seats;
		for (let n = rows.length; n < length; n++) {
			parts.seats[n] ??= seatParts();
			rows[n] = list.appendChild(h("li.seat"));
			rows[n].style.setProperty("--seat", `var(--seat${n % 8})`);
			showRows[n] = keyed(rows[n]);
		}
		for (const row of rows.splice(length)) row.remove();
	}
	fitRows();

	const draw = perFrame(() => {
		const { seats, result, ending } = room.state;
		showStatus(statusLine(room), () => statusLine(room));
		showReason(ending, () => ending);
		page.classList.toggle("playing", room.mode === "replay" || room.state.status === "playing");
		fitRows();
		rows.forEach((row, n) => {
			const { presence, clock } = parts.seats[n];
			const note = h("span.note", {}, room.view?.seatNote?.(n) ?? result?.scores[n]);
			const tags = tagsOf(room, n);
			row.ariaCurrent = `${room.waiting.includes(n)}`;
			showRows[n]([seats[n], note.textContent, tags], () => [
				h("b.chip", {}, n + 1),
				h("span.who", {}, h("bdi", {}, seats[n]?.name ?? "Free seat"), tags.map(tag), presence),
				note,
				clock,
			]);
		});
	});

	room.onUpdate(() => {
		// Not in `draw`, which a hidden tab skips. A simulation's status changes at every step.
		setTitle(room.title || (room.state.pace ? title : `${statusLine(room)} · ${title}`));
		draw();
	});

	showEnding(room);
	page.className = "room";
	page.classList.toggle("crowded", rows.length > 2);
	page.style.setProperty("--seat-rows", `${Math.ceil(rows.length / 2)}`);
	const heading = h("div.heading", {}, h("h1", {}, title), parts.badge);
	fill(
		page,
		h("section.card.lead", {}, heading, list, status, ending, secrecyControls(room), parts.lead),
		room.stage,
		h("div.stack.side", {}, room.panel, parts.side, eventFeed(room)),
	);
	return parts;
}
