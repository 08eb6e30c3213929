// A recorded game in a page that is one file. tools/embedding.py puts what it needs in the page.

import { fill, h } from "../kit/dom.js";
import { Recording } from "./recording.js";
import { ShownRoom } from "./shown-room.js";

/** @type {{script: string | null, styles: string}} */
const { script, styles } = JSON.parse(document.getElementById("view")?.textContent ?? "");
const sheet = new CSSStyleSheet();
sheet.replaceSync(`${styles.replaceAll(":root", ":host")} .stage { grid-area: auto; }`);
// A canvas looks its colours up in the document, so a view's own tokens must be there too.
for (const rule of sheet.cssRules) {
	if (!(rule instanceof CSSStyleRule && rule.selectorText.split(", ").includes(":host"))) continue;
	for (const name of [...rule.style].filter((each) => each.startsWith("--")))
		document.documentElement.style.setProperty(name, rule.style.getPropertyValue(name));
}

/** Shows everything that the recording holds. */
export class EmbeddedRoom extends ShownRoom {
	/** @param {Recording} recording @param {AbortSignal} signal */
	constructor(recording, signal) {
		// A thumbnail is the board alone, and a view may keep the seats' secrets beside it.
		super("revealed" in recording.state ? "replay" : "thumbnail", recording, signal);
		this.sound = () => {};
	}

	/** @returns {Viewer} */
	get viewer() {
		return "revealed" in this.state ? "all" : null;
	}

	/** The view gets the client's styles, and neither it nor the page can restyle the other. @param {HTMLElement} host */
	showIn(host) {
		const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
		root.adoptedStyleSheets = [sheet];
		root.replaceChildren(fill(h("div.stack"), this.stage, this.mode === "replay" && this.panel));
		return this.mount(script ? { script } : undefined);
	}
}

/** Undoes `pack_replays` of tools/packed_replays.py. @param {string} packed */
export async function unpackReplays(packed) {
	/** @type {{templates: string[][], steps: number[][], games: {header: string, steps: number[], thoughts?: Record<number, object[]>}[]}} */
	const { templates, steps, games } = await unzip(packed);
	return games.map((game) => {
		/** The numbers that each template had when last used. @type {number[][]} */
		const last = [];
		const diffs = game.steps.map((step, n) => {
			const [template, ...changes] = steps[step];
			last[template] = changes.map((change, slot) => change + (last[template]?.[slot] ?? 0));
			const thoughts = JSON.stringify(game.thoughts?.[n] ?? []);
			return `{"seq":${n + 1},"thoughts":${thoughts},${String.raw({ raw: templates[template] }, ...last[template]).slice(1)}`;
		});
		return new Recording([game.header, ...diffs].join("\n"));
	});
}

/** Base64 of gzipped JSON. @param {string} base64 */
export function unzip(base64) {
	const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
	return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
