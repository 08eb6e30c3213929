import { h } from "../kit/dom.js";
import { fillPage } from "../kit/router.js";

/** Replaces a page with a plain message. @param {HTMLElement} page @param {string} title @param {string} text @param {Child} [way] */
export function problem(page, title, text, way) {
	const lobby = h("a.button", { href: "./" }, "Back to the lobby");
	fillPage(
		page,
		title,
		"card notice",
		h("h1", {}, title),
		h("p", { role: "alert" }, text),
		h("div.row", {}, way, lobby),
	);
}
