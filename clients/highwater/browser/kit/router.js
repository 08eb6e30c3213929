import { fill } from "./dom.js";

/** Goes to a path under the site's root. @param {string} path */
export function go(path, replace = false) {
	history[replace ? "replaceState" : "pushState"](null, "", new URL(path, document.baseURI));
	reopen();
}

/** Builds the present page afresh. */
export const reopen = () => dispatchEvent(new Event("popstate"));

/** @param {string} text */
export function setTitle(text) {
	const title = text ? `${text} · Highwater` : "Highwater";
	if (document.title !== title) document.title = title;
}

/** @param {HTMLElement} page @param {string} title @param {string} classes @param {Child[]} children */
export function fillPage(page, title, classes, ...children) {
	setTitle(title);
	page.className = classes;
	fill(page, children);
}

/** A signal that ends when either of these does. @param {AbortSignal} one @param {AbortSignal} other */
export function eitherSignal(one, other) {
	const either = new AbortController();
	for (const each of [one, other]) {
		if (each.aborted) either.abort(each.reason);
		else each.addEventListener("abort", () => either.abort(each.reason), { signal: either.signal });
	}
	return either.signal;
}

/** Gives signals that end with `signal`, and each also when the next is taken. @param {AbortSignal} signal */
export function signalSeries(signal) {
	let latest = new AbortController();
	return () => {
		latest.abort();
		latest = new AbortController();
		return eitherSignal(signal, latest.signal);
	};
}
