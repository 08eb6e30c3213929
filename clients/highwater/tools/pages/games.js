// A list of games, and the replay of the one that is chosen.

import { download } from "../../browser/kit/dom.js";
import { unzip } from "../../browser/room/embedded.js";
import { Recording } from "../../browser/room/recording.js";
import { one, ReplayPlayer } from "./player.js";

/** @type {{replay: string, command: string}[]} */
const games = JSON.parse(one("#games").textContent);
const rows = [...document.querySelectorAll("#list tbody tr")];
const player = new ReplayPlayer();

/** @param {number} n */
function choose(n) {
	const { replay, command } = games[n];
	const title = `Game ${rows[n].querySelector("button")?.textContent}`;
	for (const row of rows) row.ariaCurrent = `${row === rows[n]}`;
	Object.assign(one("#command"), { textContent: command, hidden: !command });
	one("#download").onclick = async () =>
		download(`${title.toLowerCase().replace(" ", "-")}.jsonl`, new Blob([await unzip(replay)]));
	player.show(
		unzip(replay).then((text) => new Recording(text)),
		{ title },
	);
}

rows.forEach((row, n) => {
	row.addEventListener("click", () => {
		choose(n);
		one("#picture").focus();
	});
});
// It opens on the game that has most to teach.
const opener = one("#list tr.fault") ?? one("#list tr.loss") ?? rows[0];
choose(rows.indexOf(opener));
