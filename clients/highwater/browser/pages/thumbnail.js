import { packagedView } from "../games/packaged.js";
import { fill, h, keyed, tag } from "../kit/dom.js";
import { signalSeries } from "../kit/router.js";
import { gameInfo } from "../net/api.js";
import { LiveRoom } from "../net/live-room.js";
import { ShownRoom } from "../room/shown-room.js";

/** @param {RoomState["seats"]} seats */
export const seatNames = (seats) =>
	seats.filter(Boolean).map((seat, n) => [n > 0 && " · ", h("bdi", {}, seat?.name)]);

/**
 * A link to a room that shows it live, for as long as it is on or near the screen.
 * @param {string} id @param {string} title @param {AbortSignal} signal
 * @param {(room: ShownRoom) => void} [seen] called for each state
 */
export function thumbnail(id, title, signal, seen) {
	const picture = h("div.picture", { inert: true });
	const caption = h("span.muted.names");
	const element = h("a.card.thumb", { href: `r/${id}` }, picture, h("b", {}, title), caption);
	const showCaption = keyed(caption);
	const nextSignal = signalSeries(signal);

	/** @param {AbortSignal} until */
	function watch(until) {
		/** @type {ShownRoom | undefined} */
		let room;
		const live = new LiveRoom(id, undefined, until, (message) => {
			const { type } = message;
			if (type !== "snapshot" && type !== "diff") return;
			if (!room) {
				room = new ShownRoom("thumbnail", live, until);
				room.onUpdate(() => room && seen?.(room));
				fill(picture, room.stage);
				gameInfo(live.game)
					.then((info) => room?.mount(packagedView(info)))
					.catch(() => fill(picture, "No picture"));
			}
			room.update((type === "diff" && message.events) || [], type === "snapshot");
		});
		live.preview = true;
	}

	const observer = new IntersectionObserver(
		(changes) => {
			const until = nextSignal();
			if (changes.at(-1)?.isIntersecting) watch(until);
		},
		{ rootMargin: "150px" },
	);
	observer.observe(element);
	signal.addEventListener("abort", () => observer.disconnect());
	return {
		element,
		/** @param {{status: string, seats: RoomState["seats"]}} room */
		describe({ status, seats }) {
			showCaption([seats, status], () => [
				status !== "playing" && tag(status),
				seats.map((seat) => seat && [" ", h("bdi", {}, seat.name)]),
			]);
		},
	};
}
