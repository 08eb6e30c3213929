import { codeInput, readCode } from "../kit/codes.js";
import { attempt, field, h, tag, toast } from "../kit/dom.js";
import { listGames } from "../net/api.js";
import { confirm, pagedList, rowButton } from "./parts.js";
import { adminApi } from "./session.js";

const PAGE = 20;

/** @param {string} name @param {string[][]} choices values and their labels */
const select = (name, choices) =>
	h(
		"select",
		{ name },
		[["", "Any"], ...choices].map(([value, label]) => h("option", { value }, label)),
	);

export async function roomsCard() {
	const titles = new Map((await listGames()).map((game) => [game.name, game.title]));
	const search = codeInput({ type: "search" });
	const choices = {
		Game: select("game", [...titles]),
		Status: select("status", [
			["waiting", "Waiting"],
			["playing", "Playing"],
			["finished", "Finished"],
		]),
		Lobby: select("listed", [
			["true", "Listed"],
			["false", "Unlisted"],
		]),
	};

	const rooms = pagedList(async (cursor) => {
		const query = new URLSearchParams({ limit: `${PAGE}`, ...(cursor && { cursor }) });
		for (const { name, value } of Object.values(choices)) {
			if (value.trim()) query.set(name, value.trim());
		}
		// Six letters may be a code or a name.
		const id = readCode(search.value)?.id;
		const byCode = id && (await adminApi("GET", `rooms?${query}&room=${id}`));
		if (search.value.trim()) query.set("player", search.value);
		const page = byCode && byCode.rooms.length > 0 ? byCode : await adminApi("GET", `rooms?${query}`);
		return { rows: page.rooms.map(row), next: page.cursor };
	}, "No room matches.");
	for (const control of Object.values(choices)) control.onchange = rooms.restart;

	/** @param {string} done @param {Parameters<typeof adminApi>} call */
	async function change(done, ...call) {
		await adminApi(...call);
		toast(done);
		await rooms.refresh();
	}

	/** @param {string} id */
	function close(id) {
		const reason = h("input", { maxlength: 200, autocomplete: "off" });
		const effect = h("p", {}, "The game ends with no winner. Its replay and its chat stay open.");
		confirm(`Close room ${id}?`, "Close the room", [effect, field("Reason, for the players", reason)], () =>
			change(`Closed ${id}`, "POST", `rooms/${id}/close`, { reason: reason.value.trim() || null }),
		);
		reason.focus();
	}

	/** @param {string} id */
	function erase(id) {
		const effect = h("p", {}, "Everyone is put out, and the room and its replay are gone for good.");
		confirm(`Delete room ${id}?`, "Delete the room", effect, () =>
			change(`Deleted ${id}`, "DELETE", `rooms/${id}`),
		);
	}

	/** @param {string} id @param {number} seat @param {string} name */
	function remove(id, seat, name) {
		const effect = " can no longer play or chat from this seat. A game in play is lost.";
		confirm(`Remove a player from ${id}?`, "Remove", h("p", {}, h("bdi", {}, name), effect), () =>
			change(`Removed ${name}`, "POST", `rooms/${id}/seats/${seat}/remove`, { name }),
		);
	}

	/** @param {RoomListing} room */
	function row({ id, game, status, seats, listed, locked, channel }) {
		const sitter = (/** @type {Seat} */ seat, /** @type {number} */ number) =>
			seat &&
			h(
				"span.sitter",
				{},
				h("bdi", {}, seat.name),
				seat.bot && tag("bot"),
				rowButton("Remove", `Remove ${seat.name} from ${id}`, () => remove(id, number, seat.name), ".quiet"),
			);
		const link = h("a.code", { href: `r/${id}`, target: "_blank" }, id);
		const tags = [!listed && tag("unlisted"), locked && tag("password"), channel && tag("channel")];
		return h(
			"li",
			{},
			h("div.row", {}, link, h("span", {}, titles.get(game) ?? game), h(`small.tag.${status}`, {}, status)),
			h("div.row.details", {}, seats.map(sitter), tags),
			h(
				"div.row.actions",
				{},
				status !== "finished" && rowButton("Close", `Close ${id}`, () => close(id)),
				rowButton("Delete", `Delete ${id}`, () => erase(id)),
			),
		);
	}

	await rooms.refresh();
	const fields = Object.entries({ "Code, link or player": search, ...choices }).map(([label, control]) =>
		field(label, control),
	);
	return h(
		"section.card",
		{ "aria-label": "Rooms" },
		h("h2", {}, "Rooms"),
		h("form.row", { onsubmit: attempt(rooms.restart) }, fields, h("button", {}, "Refresh")),
		rooms.element,
	);
}
