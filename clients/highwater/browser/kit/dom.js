// Building pages. Strings always become text nodes, so users' text is never markup.

import { clearRefusal, placeRefusal } from "./refusals.js";

/**
 * Makes an element: `h("button.primary", { onclick }, "Go")`. Functions are listeners; the rest, attributes.
 * @template {string} S @param {S} spec @param {Record<string, unknown>} [props] @param {Child[]} children
 * @returns {Tag<S>}
 */
export function h(spec, props = {}, ...children) {
	const [name, ...classes] = spec.split(".");
	const element = document.createElement(name);
	if (classes.length) element.classList.add(...classes);
	for (const [key, value] of Object.entries(props)) {
		if (typeof value === "function")
			element.addEventListener(key.slice(2), /** @type {EventListener} */ (value));
		else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : `${value}`);
	}
	return /** @type {Tag<S>} */ (fill(element, children));
}

/** Replaces an element's children. @template {Element} E @param {E} element @param {Child[]} children */
export function fill(element, ...children) {
	const flat = /** @type {unknown[]} */ (children)
		.flat(9)
		.filter((child) => child != null && child !== false);
	element.replaceChildren(.../** @type {(Node | string)[]} */ (flat));
	return element;
}

/**
 * Gives a function that refills an element only when its key changes, so focus and typing survive.
 * @param {Element} element @returns {(key: unknown, build: () => Child) => void}
 */
export function keyed(element) {
	let shown = "";
	return (key, build) => {
		const wanted = JSON.stringify([key]);
		if (wanted !== shown) fill(element, build());
		shown = wanted;
	};
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const toasts = byId("toasts");

/** Only what is inside a modal dialog, or fills the screen, can be seen over it. */
function raiseToasts() {
	const dialogs = [...document.querySelectorAll("dialog[open]")];
	const top = dialogs.at(-1) ?? document.fullscreenElement ?? document.body;
	if (toasts && toasts.parentNode !== top) top.append(toasts);
}
addEventListener("fullscreenchange", raiseToasts);

/** Shows a passing message, or an error's. @param {unknown} what */
export function toast(what) {
	const text = what instanceof Error ? what.message : `${what}`;
	raiseToasts();
	if ([...toasts.children].some((shown) => shown.textContent === text)) return;
	const note = h("p", {}, text);
	append(toasts, note, 2);
	setTimeout(() => note.remove(), 3000 + 40 * text.length);
}

/** Says something to screen readers only. @param {string} text */
export function announce(text) {
	append(byId("announcer"), h("p", {}, text), 4);
}

/** Adds a line to a list that keeps only its last few. @param {Element} list @param {Node} line */
export function append(list, line, keep = 100) {
	list.append(line);
	while (list.childElementCount > keep) list.firstChild?.remove();
}

/** A listener that runs one task at a time and shows its failure, in a form beside the field at fault. @param {(event: Event) => unknown} task */
export function attempt(task) {
	let busy = false;
	return async (/** @type {Event} */ event) => {
		event.preventDefault();
		if (busy) return;
		busy = true;
		const { classList } = /** @type {Partial<Element>} */ (event.target);
		classList?.add("busy");
		const form = event.target instanceof HTMLFormElement ? event.target : undefined;
		try {
			if (form) clearRefusal(form);
			await task(event);
		} catch (error) {
			const unplaced = form?.isConnected ? placeRefusal(form, error) : error;
			if (unplaced) toast(unplaced);
		}
		busy = false;
		classList?.remove("busy");
	};
}

/** @param {Child} label @param {(event: Event) => unknown} task @param {string} [classes] such as ".primary" */
export const button = (label, task, classes = "") =>
	h(`button${/** @type {""} */ (classes)}`, { type: "button", onclick: attempt(task) }, label);

/** @param {Child} label @param {HTMLElement} control */
export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

/** Fields in a row, and the button that sends them. @param {Child} fields @param {string} label @param {() => unknown} task */
export const rowForm = (fields, label, task, classes = ".primary") =>
	h("form.row", { onsubmit: attempt(task) }, fields, h(`button${classes}`, {}, label));

/** @param {Child} text */
export const tag = (text) => text && h("small.tag", {}, text);

/** @param {string[]} lines */
export const bullets = (lines) => h("ul.bullets", {}, ...lines.map((line) => h("li", {}, line)));

/** @param {number} seconds */
export const clockText = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

/** A checkbox. @param {string} label @param {boolean} checked @param {(on: boolean) => void} set */
export function toggle(label, checked, set) {
	const box = h("input", { type: "checkbox", checked, onchange: () => set(box.checked) });
	return h("label.check", {}, box, label);
}

/** Opens a modal dialog, which is removed when closed. @param {string} title @param {Child[]} children */
export function dialog(title, ...children) {
	const close = h("button.quiet", { "aria-label": "Close", onclick: () => box.close() }, "✕");
	const head = h("div.row.spread", {}, h("h2", {}, title), close);
	const box = h("dialog.card", { "aria-label": title, onclose }, head, children);
	function onclose() {
		box.remove();
		raiseToasts();
	}
	document.body.appendChild(box).showModal();
	return box;
}

const UNHURRIED_MS = 700;

/**
 * Asks before doing what cannot be undone. Its button works only after a moment without a press on it,
 * so no double tap or run of taps can answer. Enter in one of its fields confirms.
 * @param {string} question @param {Child} warning @param {string} yes @param {() => Promise<unknown>} task
 */
export function ask(question, warning, yes, task) {
	let timer = 0;
	function wait() {
		clearTimeout(timer);
		sure.ariaDisabled = "true";
		timer = setTimeout(() => sure.removeAttribute("aria-disabled"), UNHURRIED_MS);
	}
	const isEarly = () => sure.ariaDisabled && !(document.activeElement instanceof HTMLInputElement);
	const onsubmit = attempt(() => (isEarly() ? wait() : task().then(() => box.close())));
	const sure = h("button.danger", {}, yes);
	const choices = h(
		"div.row",
		{},
		button("No", () => box.close()),
		sure,
	);
	const box = dialog(
		question,
		h("form.stack", { onsubmit }, typeof warning === "string" ? h("p", {}, warning) : warning, choices),
	);
	wait();
}

/** A link to pass on, with a button that copies it. @param {string} label @param {string} text */
export function copyField(label, text) {
	const input = h("input", { readonly: true, value: text, "aria-label": label });
	/** @param {Event} event */
	function copy({ target }) {
		input.select();
		// There is no clipboard API over plain HTTP.
		const copied = document.execCommand("copy");
		if (target instanceof HTMLElement) target.focus();
		toast(copied ? "Copied" : "Select the text and copy it");
	}
	return h("div.row", {}, input, button("Copy", copy));
}

/** @param {string} name @param {Blob} blob */
export function download(name, blob) {
	const href = URL.createObjectURL(blob);
	h("a", { href, download: name }).click();
	setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {Record<string, Promise<unknown>>} */
const stylesheets = {};

/** Adds a stylesheet to the page, once. @param {URL} url */
export const loadStyles = ({ href }) =>
	(stylesheets[href] ??= new Promise((onload) =>
		document.head.append(h("link", { rel: "stylesheet", href, onload, onerror: onload })),
	));

/** Whether an element keeps the keys from a game. @param {EventTarget | null} target */
export const takesKeys = (target) =>
	target instanceof Element && !!target.closest("input:not([type=checkbox]), textarea, select, dialog");

/** Whether a key is free for a game: not a shortcut, nor meant for a field. @param {KeyboardEvent} event */
export const isGameKey = ({ ctrlKey, metaKey, altKey, target }) =>
	!(ctrlKey || metaKey || altKey) && !takesKeys(target);

/** Gives a function that runs `task` once before the next frame, however often it is called. */
export function perFrame(/** @type {(now: number) => void} */ task) {
	let asked = 0;
	return () => {
		if (asked) return;
		asked = requestAnimationFrame(() => {
			asked = 0;
			task(performance.now());
		});
	};
}
