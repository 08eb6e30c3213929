// Writing a bot in the page, or uploading one.

import { ask, attempt, button, h } from "../kit/dom.js";
import { recall, remember } from "../kit/storage.js";
import { sleep } from "../net/api.js";

const DOUBLE_TAP_MS = 700;
const STARTER = {
	name: "bot.py",
	text: `def move(turn):
    # turn.legal: what you may play now
    # turn.state: the whole position
    # turn.memory: kept between moves
    # Submit it, then make it choose better.
    action = turn.rng.choice(turn.legal)
    turn.note(f"My move: {action}")
    return action
`,
};

/** @param {string} name */
export const isEditable = (name) => /\.(py|m?js)$/i.test(name);

/**
 * Changes that have not been submitted are kept in this browser.
 * @param {string} game @param {(file: File) => unknown} submit @param {AbortSignal} signal
 */
export function editor(game, submit, signal) {
	const unsent = () => recall("drafts")?.[game];
	let draft = unsent() ?? STARTER;
	const label = h("code");
	const area = h("textarea.source", {
		rows: 12,
		wrap: "off",
		spellcheck: "false",
		autocapitalize: "off",
		autocorrect: "off",
		"aria-label": "Your bot's code",
		oninput: keep,
		onkeydown: press,
	});
	const sendOnce = () => Promise.all([submit(new File([area.value], draft.name)), sleep(DOUBLE_TAP_MS)]);
	const send = button("Submit", sendOnce, ".primary");
	const upload = attempt(async (event) => {
		const file = (event instanceof DragEvent ? event.dataTransfer : chooser)?.files?.[0];
		try {
			if (file) await submit(file);
		} finally {
			chooser.value = "";
		}
	});
	const chooser = h("input", { type: "file", hidden: true, onchange: upload });

	function keep() {
		draft = { name: draft.name, text: area.value };
		remember("drafts", { ...recall("drafts"), [game]: draft });
	}

	/** @param {string} name @param {string} text of a version that the server has */
	function replace(name, text) {
		const { [game]: _, ...others } = recall("drafts") ?? {};
		remember("drafts", others);
		draft = { name, text };
		draw();
	}

	function draw() {
		if (area.value !== draft.text) area.value = draft.text;
		label.textContent = draft.name;
	}

	/** Tab is left alone, so that the keyboard can leave the box. @param {KeyboardEvent} event */
	function press(event) {
		if (event.key !== "Enter" || event.isComposing) return;
		event.preventDefault();
		if (event.ctrlKey || event.metaKey) return send.click();
		const line = area.value.slice(0, area.selectionStart).split("\n").at(-1) ?? "";
		const indent = line.match(/^\s*/)?.[0] + (/[:{]\s*$/.test(line) ? "    " : "");
		// Unlike setting the value, this can be undone.
		document.execCommand("insertText", false, `\n${indent}`);
	}

	addEventListener("dragover", (event) => event.preventDefault(), { signal });
	addEventListener("drop", (event) => event.dataTransfer?.files.length && upload(event), { signal });
	draw();
	const element = h(
		"section.card",
		{},
		h("div.row.spread", {}, h("h2", {}, "Your bot"), label),
		area,
		h(
			"div.row",
			{},
			send,
			button("Upload a file or zip", () => chooser.click()),
			chooser,
		),
	);
	return {
		element,
		/** @param {File} file */
		async open(file) {
			const text = await file.text();
			async function open() {
				replace(file.name, text);
				area.scrollIntoView({ block: "center" });
			}
			const warning = "The box has changes that you have not submitted.";
			if (unsent()) ask("Replace your changes?", warning, "Replace them", open);
			else await open();
		},
		/** Shows the newest version, wherever it was submitted, unless that would lose changes. @param {File} file */
		async follow(file) {
			const text = await file.text();
			const isUtf8 = !text.includes("\ufffd");
			if (isUtf8 && !signal.aborted && (unsent()?.text ?? text) === text) replace(file.name, text);
		},
	};
}
