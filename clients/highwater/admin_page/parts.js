import { ask, button, fill, h, toast } from "../kit/dom.js";

/** A button whose name also says which row it is in. @param {string} label @param {string} name @param {() => unknown} task */
export function rowButton(label, name, task, classes = "") {
	const control = button(label, task, classes);
	control.setAttribute("aria-label", name);
	return control;
}

/** @param {string} question @param {string} verb @param {Child} details @param {() => Promise<unknown>} task */
export const confirm = (question, verb, details, task) => ask(question, details, verb, task);

/**
 * A list that shows a page at a time. It changes only when asked, so no row moves under a click.
 * @param {(from: string | null) => Promise<{rows: Child[], next: string | null}>} load @param {string} ifEmpty
 */
export function pagedList(load, ifEmpty) {
	const list = h("ul.entries");
	const foot = h("div.row");
	const element = h("div.stack", { tabindex: -1 }, list, foot);
	/** Where each page starts, up to the one that is shown. @type {(string | null)[]} */
	let starts = [null];
	let asked = 0;
	async function show(wanted = starts) {
		const mine = ++asked;
		const { rows, next } = await load(wanted.at(-1) ?? null);
		if (mine !== asked) return;
		if (!rows.length && wanted.length > 1) return show(wanted.slice(0, -1));
		const hadFocus = element.contains(document.activeElement) || document.querySelector("dialog");
		starts = wanted;
		fill(list, rows);
		fill(
			foot,
			!rows.length && h("p.muted", {}, ifEmpty),
			starts.length > 1 && button("Previous", () => show(starts.slice(0, -1))),
			next !== null && button("Next", () => show([...starts, next])),
		);
		if (hadFocus) setTimeout(() => element.focus({ preventScroll: true }));
	}
	return { element, refresh: () => show(), restart: () => show([null]).catch(toast) };
}
