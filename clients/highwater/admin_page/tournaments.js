import { codeInput, readCode } from "../kit/codes.js";
import { attempt, field, h, toast } from "../kit/dom.js";
import { api } from "../net/api.js";
import { confirm, pagedList, rowButton } from "./parts.js";
import { adminApi } from "./session.js";

/** By code, or else among the newest by name. @param {string} text */
async function find(text) {
	const id = readCode(text)?.id;
	const view = id && (await api("GET", `tournaments/${id}`).catch(() => undefined));
	if (view) return [view.tournament];
	const { tournaments } = await api("GET", "tournaments");
	return tournaments.filter(({ name }) => name.toLowerCase().includes(text.trim().toLowerCase()));
}

export async function tournamentsCard() {
	const search = codeInput({ type: "search" });
	const list = pagedList(
		async () => ({ rows: (await find(search.value)).map(row), next: null }),
		"No tournament matches.",
	);

	/** @param {Tournament} tournament */
	function row({ id, name, status, entries }) {
		const effect = h("p", {}, "The entries and standings of ", h("bdi", {}, name), " are gone for good.");
		const erase = () =>
			confirm(`Delete tournament ${id}?`, "Delete the tournament", effect, async () => {
				await adminApi("DELETE", `tournaments/${id}`);
				toast(`Deleted ${id}`);
				await list.refresh();
			});
		const link = h("a.code", { href: `t/${id}`, target: "_blank" }, id);
		return h(
			"li",
			{},
			h("div.row", {}, link, h(`small.tag.${status}`, {}, status)),
			h("p.details", {}, h("bdi", {}, name), h("span.muted", {}, ` · entries: ${entries}`)),
			h("div.row.actions", {}, rowButton("Delete", `Delete tournament ${id}`, erase)),
		);
	}

	await list.refresh();
	return h(
		"section.card",
		{ "aria-label": "Tournaments" },
		h("h2", {}, "Tournaments"),
		h(
			"form.row",
			{ onsubmit: attempt(list.restart) },
			field("Title, code or link", search),
			h("button", {}, "Find"),
		),
		list.element,
	);
}
