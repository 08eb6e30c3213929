// Choosing a bot, and choosing one of its games.

import { h } from "../../../browser/kit/dom.js";
import { unpackReplays, unzip } from "../../../browser/room/embedded.js";
import { input, one, ReplayPlayer } from "../../pages/player.js";

/** Its lists are by side. @typedef {{ranks: number[], scores: number[], ending: string, moves: number, faults: boolean[]}} PlayedGame */
/** @typedef {{round: number, names: string[], games: PlayedGame[], replays: string}} PlayedMatch */

const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

/** `sides` has the seats that one bot plays. @type {{sides: number[][], matches: PlayedMatch[]}} */
const { sides, matches } = await unzip(one("#games").textContent);
for (const [n, replays] of JSON.parse(one("#replays").textContent).entries()) matches[n].replays = replays;

/** @param {PlayedGame} game @param {number} side */
function resultButton({ ranks, scores, faults }, side) {
	const isShared = ranks.filter((rank) => rank === ranks[side]).length > 1;
	const outcome = faults[side] || ranks[side] > 1 ? "Lost" : isShared ? "Drew" : "Won";
	const shown = { class: outcome.toLowerCase() };
	const figure = (/** @type {number} */ n) => scores[n].toLocaleString("en");
	if (sides.length > 2) {
		const place = faults[side] ? "Forfeit" : `${isShared ? "=" : ""}${PLACES[ranks[side] - 1]}`;
		return h("button", shown, h("b", {}, place), ` ${figure(side)}`);
	}
	const detail = faults.includes(true) ? "by forfeit" : `${figure(side)} : ${figure(1 - side)}`;
	return h("button", shown, h("b", {}, outcome), ` ${detail}`);
}

const player = new ReplayPlayer();
const standings = [...one("tbody").querySelectorAll(".bot")];
matches.sort((a, b) => a.round - b.round);

/** @param {PlayedMatch} match @param {number} side */
function matchRow(match, side) {
	const buttons = match.games.map((game, number) => {
		const button = resultButton(game, (side - number + sides.length) % sides.length);
		button.onclick = () => {
			one("#matches [aria-current]")?.removeAttribute("aria-current");
			button.setAttribute("aria-current", "true");
			const names = sides.map((_, n) => match.names[(n + number) % sides.length]);
			const recording = unpackReplays(match.replays).then((all) => all[number]);
			player.show(recording, { ...game, title: `Round ${match.round}`, sides, names });
		};
		return button;
	});
	const others = match.names.filter((_, n) => n !== side).join(", ");
	const opponents = buttons.length ? h("bdi", {}, others) : h("i.muted", {}, "bye");
	const start = [h("span.muted", {}, `${match.round}`), opponents];
	return sides.length > 2 ? h("li.group", {}, start, h("div", {}, buttons)) : h("li", {}, start, buttons);
}

/** @param {string} name */
function choose(name) {
	const own = matches.filter((match) => match.names.includes(name));
	one("#chosen").replaceChildren("Games of ", h("bdi", {}, name));
	one("#matches").replaceChildren(...own.map((match) => matchRow(match, match.names.indexOf(name))));
	for (const bot of standings) bot.setAttribute("aria-current", `${bot.textContent === name}`);
	// It opens on the last game that has something to see.
	const games = own.flatMap((match) => match.games);
	const opener = Math.max(
		games.findLastIndex((game) => game.moves && !game.faults.includes(true)),
		0,
	);
	const button = one("#matches").querySelectorAll("button")[opener];
	button?.click();
	one("#matches").scrollTop = button?.offsetTop;
}

document.addEventListener("click", ({ target }) => {
	if (!(target instanceof HTMLElement && target.matches(".bot"))) return;
	choose(target.textContent ?? "");
	one("#player").scrollIntoView({ block: "nearest" });
});
one("#find").oninput = () => {
	const wanted = input("#find").value.trim().toLowerCase();
	for (const bot of standings)
		bot.closest("tr")?.toggleAttribute("hidden", !bot.textContent?.toLowerCase().includes(wanted));
};
choose(standings[0].textContent ?? "");
