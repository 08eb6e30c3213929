// What only a bot's author sees: its versions, its results by opponent, and its losses.

import { named, rating, table } from "../arena/parts.js";
import { ask, button, download, h, tag } from "../kit/dom.js";
import { readFile, withdrawBot } from "./calls.js";
import { isEditable } from "./editor.js";
import { replayLink } from "./notes.js";

const SHOWN = 10;

/** @param {Counts} counts */
const tally = ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`;

/** @param {number} seconds */
export const dateText = (seconds) =>
	new Date(seconds * 1000).toLocaleString([], {
		month: "short",
		day: "numeric",
		hour: "numeric",
		minute: "2-digit",
	});

/** @param {BotView} bot @param {string} game @param {(file: File) => unknown} edit */
export function versionsCard({ player, active, versions }, game, edit) {
	/** @param {BotVersion} version */
	function row(version) {
		const { number, trial, uncertainty } = version;
		const file = () => readFile(player.id, game, number);
		const open = async () => edit(await file());
		const save = async () => download(version.file_name, await file());
		const status = tag(
			number === active ? "playing" : version.status === "working" ? "worked" : version.status,
		);
		return [
			number,
			[
				dateText(version.submitted_at),
				" ",
				trial ? h("a", { href: replayLink(trial.room, player.id) }, status) : status,
			],
			version.rating !== null && uncertainty !== null && rating({ rating: version.rating, uncertainty }),
			version.rating !== null && tally(version),
			isEditable(version.file_name) ? button("Edit", open, ".small") : button("Save", save, ".small"),
		];
	}
	const warning = "It leaves the ladder until you submit another version. It stays in its tournaments.";
	const withdraw = () => ask("Withdraw your bot?", warning, "Withdraw", () => withdrawBot(player.id, game));
	return [
		h(
			"div.row.spread",
			{},
			h("h2", {}, "Versions"),
			active !== null && button("Withdraw", withdraw, ".small"),
		),
		table(["#", "Submitted", "Rating", "W–D–L", "File"], versions.map(row)),
	];
}

/** @param {BotView} bot @param {string} game */
export const opponentsCard = ({ active, opponents }, game) =>
	active !== null &&
	opponents.length > 0 && [
		h("h2", {}, `Version ${active} by opponent`),
		table(
			["#", "Opponent, hardest first", "W–D–L"],
			opponents.map((each, n) => [n + 1, named(each.id, each, game), tally(each)]),
		),
	];

/** @param {BotView} bot @param {RatedGame[]} games @param {string} game */
export function lossesCard({ player, live_games: live }, games, game) {
	const losses = games.filter(({ outcome }) => outcome === "loss").slice(0, SHOWN);
	/** @param {string} room @param {string} text */
	const watch = (room, text) => h("a", { href: replayLink(room, player.id) }, text);
	/** @param {RatedGame} lost */
	const row = (lost) => [
		lost.number,
		named(lost.opponent, { name: lost.opponent_name }, game),
		{ timeout: "on time", forfeit: "by a fault", resigned: "by a fault" }[lost.reason] ??
			lost.scores.join("–"),
		watch(lost.room, "Watch"),
	];
	return [
		losses.length > 0 && [
			h("h2", {}, "Latest losses, with your notes"),
			table(["#", "Opponent", "Score", "Replay"], losses.map(row)),
		],
		live.length > 0 && [
			h("h2", {}, "Challenges and other live games"),
			h(
				"div.row",
				{},
				live.map((room) => watch(room, room)),
			),
		],
	];
}
