import { button, copyField, dialog, download, h } from "../kit/dom.js";
import { request } from "../net/api.js";

/** @param {ShownRoom} room @param {string} url */
export function invitation({ id }, url) {
	const qr = h("img.qr", { src: `v1/qr.svg?room=${id}`, alt: "The link as a QR code" });
	const text = h("p", {}, "Send the link, let them scan it, or read out the code ", h("b.code", {}, id));
	return [copyField("Invite link", url), h("div.invite", {}, qr, text), reachNote(url)];
}

/** What to know about a link that other machines cannot open. @param {string} url */
export function reachNote(url) {
	const local = /^(localhost|127\.|\[::1)/.test(new URL(url).hostname);
	const caveat = h(
		"p.muted",
		{},
		"This link works only on this machine. For others, run ",
		h("code", {}, "highwater serve --lan"),
	);
	return local && caveat;
}

/** In a game with secrets, with as many of them as we may have. @param {ShownRoom} room @param {string} route */
function fetchRecord(room, route) {
	const { id, state, right } = room;
	if (!state.waiting) return request("GET", `rooms/${id}/${route}`);
	const seesAll = right || state.status === "finished";
	const query = seesAll && !route.startsWith("board") ? "?seat=all" : "";
	const token = seesAll ? right?.token : room.viewer === null ? undefined : room.tokenOf();
	return request("GET", `rooms/${id}/${route}${query}`, undefined, token);
}

/** @param {ShownRoom} room @param {string} url */
export function sharing(room, url) {
	/** @param {string} text @param {string} route @param {string} suffix */
	const save = (text, route, suffix) =>
		button(text, async () => {
			const reply = await fetchRecord(room, route);
			download(`${room.game}-${room.id}${suffix}`, await reply.blob());
		});
	return h(
		"details.card",
		{},
		h("summary", {}, "Share and download"),
		h(
			"div.row",
			{},
			button("Share", () => dialog("Share this room", invitation(room, url))),
			room.saves && [
				save("Save", "board", "-save.txt"),
				save("Starting board", "board?at=start", "-start.txt"),
			],
			save("Log", "log", ".log"),
			save("Replay", "replay", ".jsonl"),
		),
	);
}
