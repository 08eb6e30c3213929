// The part of a tournament's page that is about submitted bots.

import { key, signIn } from "../arena/account.js";
import { inGame } from "../arena/parts.js";
import { ask, button, download, field, h, keyed, rowForm } from "../kit/dom.js";
import { go } from "../kit/router.js";
import { api, request } from "../net/api.js";
import { enteredBots, readBot } from "./calls.js";
import { dateText } from "./record.js";

/** As a datetime-local field wants it. @param {number} seconds */
function localTime(seconds) {
	const date = new Date(seconds * 1000);
	return new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** A name that starts like a formula gets an apostrophe, so that a spreadsheet shows it as text. @param {string | number} value */
const csvCell = (value) =>
	typeof value === "number" ? value : `"${value.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;

/** @param {string} id @param {EnteredBots["entries"]} entries */
async function saveStandings(id, entries) {
	const { standings } = await api("GET", `tournaments/${id}`);
	const versions = new Map(entries.map(({ player, version }) => [player, version]));
	const columns = /** @type {const} */ ([
		"rank",
		"name",
		"player",
		"points",
		"wins",
		"draws",
		"losses",
		"strength",
		"margin",
	]);
	const rows = standings.map((row) => [...columns.map((name) => row[name]), versions.get(row.player) ?? ""]);
	const lines = [[...columns, "version"], ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`);
	// Without the byte-order mark, Excel would misread names that are not ASCII.
	download(`${id}-standings.csv`, new Blob(["\ufeff", ...lines]));
}

/** @param {string} id the tournament's @param {Player | undefined} me @param {() => unknown} changed */
export function submittedBots(id, me, changed) {
	const element = h("section.card.submitted");
	const show = keyed(element);

	/** @param {Tournament} about */
	async function enter({ game }) {
		if (!me) return signIn();
		if (!(await readBot(me.id, game))) return go(`league?${inGame(game)}`);
		const terms =
			"Its last working version before the deadline plays for you. The organiser gets that version's code.";
		ask("Enter your bot?", terms, "Enter it", () => enteredBots("POST", id, "bots").then(changed));
	}

	async function save() {
		const reply = await request("GET", `tournaments/${id}/bots.zip`, undefined, key());
		download(`${id}-bots.zip`, await reply.blob());
	}

	/** @param {number | null} deadline */
	function deadlineForm(deadline) {
		const time = h("input", { type: "datetime-local", value: deadline && localTime(deadline) });
		const at = () => (time.value ? Math.floor(+new Date(time.value) / 1000) : null);
		const set = () => enteredBots("POST", id, "deadline", { at: at() }).then(changed);
		return rowForm(field("Deadline", time), "Set the deadline", set, "");
	}

	/** @param {Tournament} about @param {EnteredBots} listed */
	function parts(about, { deadline, frozen, entries, runners }) {
		const [open, organises] = [about.status === "waiting", about.organiser === me?.id];
		const own = entries.find(({ player }) => player === me?.id);
		const when = deadline ? `on ${dateText(deadline)}` : "at the start";
		const mine = own?.version
			? `Version ${own.version} of your bot plays for you.`
			: "Your bot has no working version.";
		const isHeldUp = !runners && entries.length > 0 && about.status !== "finished";
		return [
			h("h2", {}, "Submitted bots"),
			h("p", {}, `${entries.length} entered. `, frozen ? "They are frozen." : `They are frozen ${when}.`),
			own && h("p", {}, h("b", {}, mine)),
			isHeldUp && h("p", {}, "No runner is connected, so their games wait."),
			organises && open && deadlineForm(deadline),
			h(
				"div.row",
				{},
				!frozen && !own && button("Enter my bot", () => enter(about)),
				organises && frozen && entries.length > 0 && button("Download the submissions", save),
				organises && !open && button("Download the standings", () => saveStandings(id, entries)),
			),
		];
	}

	return {
		element,
		/** Gives whether a bot plays for this browser's account. @param {Tournament} about */
		async update(about) {
			const listed = await enteredBots("GET", id, "bots");
			element.hidden = !listed.entries.length && !(listed.runners && about.status === "waiting");
			show([about.status, listed], () => parts(about, listed));
			return listed.entries.some(({ player, version }) => player === me?.id && version);
		},
	};
}
