import { attempt, button, download, field, fill, h, toast } from "../kit/dom.js";
import { recall } from "../kit/storage.js";
import { request } from "../net/api.js";
import { accountsCard } from "./accounts.js";
import { roomsCard } from "./rooms.js";
import { keepToken, signOut, token } from "./session.js";
import { tournamentsCard } from "./tournaments.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

function showSignIn() {
	for (const box of document.querySelectorAll("dialog")) box.close();
	const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
	const onsubmit = attempt(() => enter(input.value.trim()));
	const command = h("code", {}, "highwater admin link");
	fill(
		main,
		h(
			"section.card.notice",
			{},
			h("h1", {}, "Admin"),
			h("form.row", { onsubmit }, field("Admin token", input), h("button.primary", {}, "Sign in")),
			h("p.muted", {}, "No token? On the server's machine, run ", command, " and open what it prints."),
		),
	);
	input.focus();
}

/** @param {string} offered */
async function enter(offered) {
	if (!/^[!-~]+$/.test(offered)) throw new Error("That is not an admin token");
	keepToken(offered);
	const cards = [await roomsCard(), await tournamentsCard(), await accountsCard()];
	const actions = h(
		"div.row",
		{},
		button("Download a backup", backUp, ".primary"),
		button("Sign out", signOut),
	);
	fill(main, h("div.row.spread", {}, h("h1", {}, "Admin"), actions), cards);
}

async function backUp() {
	toast("Making a backup. Games go on meanwhile.");
	const reply = await request("GET", "admin/backup", undefined, token());
	const file = await reply.blob().catch(() => {
		throw new Error("The backup did not arrive whole. Try again.");
	});
	const time = new Date().toISOString().slice(0, 16).replace(":", "");
	download(`highwater-${time}Z.sqlite3`, file);
}

async function start() {
	// Browsers send no fragment, so no log has it. It leaves the address bar at once.
	const linked = new URLSearchParams(location.hash.slice(1)).get("token");
	if (linked) history.replaceState(null, "", location.pathname);
	const offered = linked ?? token();
	try {
		await (offered ? enter(offered) : showSignIn());
	} catch (error) {
		showSignIn();
		toast(error);
	}
}

const dark = recall("dark");
if (dark !== undefined) document.documentElement.dataset.theme = dark ? "dark" : "light";
addEventListener("signout", showSignIn);
addEventListener("hashchange", start);
start();
