// Codes and links, as people type and paste them.

import { h } from "./dom.js";

/** A box for a code or a key, which a phone must not capitalise or correct. @param {Fields} [props] */
export const codeInput = (props) =>
	h("input", {
		autocomplete: "off",
		autocapitalize: "none",
		autocorrect: "off",
		spellcheck: "false",
		...props,
	});

/** A code without the spaces or dashes that it was read out with. @param {string} text */
export const tidyCode = (text) => text.replace(/%20|%E2%80%9[0-5]|[\s\p{Pd}]/giu, "").toUpperCase();

/**
 * What a code or a link names. `page` is a link's: `r` for a room, `t` a tournament or `p` a player.
 * `move` is the code that hands over a seat.
 * @param {string} text @returns {{id: string, page?: string, move?: string} | undefined}
 */
export function readCode(text) {
	const link = /(?:^|\/)([rtp])\/([^/?#]+)\/?(?:[?#]|$)|\/replay\/?\?room=(\w+)/i.exec(text.trim());
	const code = tidyCode(link ? (link[2] ?? link[3]) : text);
	const page = link ? (link[1] ?? "r").toLowerCase() : undefined;
	if (/^[A-Z\d]{6}$/.test(code)) return { id: code, page, move: /#move=([\w-]+)/.exec(text)?.[1] };
	if (/^[A-Z\d]{14}$/.test(code))
		return { id: code.slice(0, 6), page: "r", move: `${code.slice(0, 6)}-${code.slice(6)}` };
}
