import { fill, h, keyed, tag } from "../kit/dom.js";
import { successive } from "../kit/router.js";
import { LiveRoom } from "../net/live-room.js";
import { Table } from "../room/table.js";

/** @param {RoomState["seats"]} seats */
export const seatNames = (seats) =>
	seats.filter(Boolean).map((seat, n) => [n > 0 && " · ", h("bdi", {}, seat?.name)]);

/**
 * A link to a room that shows it live, for as long as it is on or near the screen.
 * @param {string} id @param {string} title @param {AbortSignal} signal
 * @param {(state: RoomState) => void} [seen]
 */
export function thumbnail(id, title, signal, seen) {
	const picture = h("div.picture", { inert: true });
	const caption = h("span.muted");
	const element = h("a.card.thumb", { href: `r/${id}` }, picture, h("b", {}, title), caption);
	const showCaption = keyed(caption);
	const nextLook = successive(signal);

	/** @param {AbortSignal} until */
	function watch(until) {
		/** @type {Table | undefined} */
		let table;
		const room = new LiveRoom(id, undefined, until, ({ type, events = [] }) => {
			if (type !== "snapshot" && type !== "diff") return;
			if (!table) {
				table = new Table("thumbnail", room, until);
				fill(picture, table.stage);
				table.mount().catch(() => fill(picture, "No picture"));
			}
			table.update(events, type === "snapshot");
			seen?.(room.state);
		});
		room.preview = true;
	}

	const sight = new IntersectionObserver(
		(changes) => {
			const until = nextLook();
			if (changes.at(-1)?.isIntersecting) watch(until);
		},
		{ rootMargin: "400px" },
	);
	sight.observe(element);
	signal.addEventListener("abort", () => sight.disconnect());
	return {
		element,
		/** @param {{status: string, seats: RoomState["seats"]}} room */
		describe({ status, seats }) {
			showCaption([seats, status], () => [seatNames(seats), status !== "playing" && [" ", tag(status)]]);
		},
	};
}
