import { readCode } from "../kit/codes.js";
import { attempt, button, copyField, dialog, field, h, tag, toast } from "../kit/dom.js";
import { confirm, pagedList, rowButton } from "./parts.js";
import { adminApi } from "./session.js";

const PAGE = 20;

export async function accountsCard() {
	const search = h("input", { type: "search", autocomplete: "off" });
	const accounts = pagedList(async (start) => {
		const offset = Number(start);
		const link = readCode(search.value);
		const query = new URLSearchParams({
			name: link?.page ? link.id : search.value,
			offset: `${offset}`,
			limit: `${PAGE}`,
		});
		const page = await adminApi("GET", `accounts?${query}`);
		return { rows: page.accounts.map(row), next: offset + PAGE < page.total ? `${offset + PAGE}` : null };
	}, "No account matches.");
	search.oninput = accounts.restart;

	/** @param {Credentials} credentials */
	function handOver({ player, key }) {
		const advice = ", who signs in with it on the Arena page. It is shown only now.";
		dialog(
			"The new key",
			h("p", {}, "Give it to ", h("bdi", {}, player.name), advice),
			copyField("Key", key),
		);
		accounts.refresh().catch(toast);
	}

	function make() {
		const name = h("input", { required: true, autocomplete: "off" });
		const bot = h("input", { type: "checkbox" });
		const onsubmit = attempt(async () => {
			const made = await adminApi("POST", "accounts", { name: name.value, bot: bot.checked });
			box.close();
			handOver(made);
		});
		const fields = [field("Name", name), h("label.check", {}, bot, "It is a bot's")];
		const submit = h("div.row", {}, h("button.primary", {}, "Make the account"));
		const box = dialog("A new account", h("form.stack", { onsubmit }, fields, submit));
		name.focus();
	}

	/** @param {Account} entry */
	function row({ player, has_key }) {
		const path = /** @type {const} */ (`accounts/${player.id}/key`);
		const about = (/** @type {string} */ effect) => h("p", {}, h("bdi", {}, player.name), effect);
		const replace = () =>
			confirm("Make a new key?", "Make a new key", about(" is signed out wherever the old key is."), () =>
				adminApi("POST", path).then(handOver),
			);
		const revoke = () =>
			confirm("Revoke the key?", "Revoke", about(" cannot sign in until you make a new key."), () =>
				adminApi("DELETE", path).then(accounts.refresh),
			);
		const link = h("a", { href: `p/${player.id}`, target: "_blank" }, h("bdi", {}, player.name));
		const games = player.wins + player.draws + player.losses;
		return h(
			"li",
			{},
			h("div.row", {}, link, player.bot && tag("bot"), !has_key && tag("revoked")),
			h("p.muted.details", {}, `${player.id} · rating ${player.rating} · rated games: ${games}`),
			h(
				"div.row.actions",
				{},
				has_key && rowButton("Revoke", `Revoke the key of ${player.name}`, revoke),
				rowButton("New key", `New key for ${player.name}`, replace),
			),
		);
	}

	await accounts.refresh();
	return h(
		"section.card",
		{ "aria-label": "Accounts" },
		h("h2", {}, "Accounts"),
		h(
			"form.row",
			{ onsubmit: attempt(accounts.restart) },
			field("Find a name", search),
			button("New account", make),
		),
		accounts.element,
	);
}
