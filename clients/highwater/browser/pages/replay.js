import { packagedView } from "../games/packaged.js";
import { attempt, button, download, field, fill, h, toast } from "../kit/dom.js";
import { fillPage, signalSeries } from "../kit/router.js";
import { held } from "../kit/storage.js";
import { readReplay } from "../kit/text-file.js";
import { api, gameInfo, request } from "../net/api.js";
import { analysis } from "../room/analysis.js";
import { frame } from "../room/frame.js";
import { Recording } from "../room/recording.js";
import { replayKeys } from "../room/replay-keys.js";
import { rightToSeeAll } from "../room/secrets.js";
import { ShownRoom } from "../room/shown-room.js";

const SPEEDS = [0.5, 1, 2, 4, 16];
/** Limits on the time between two states, so that slow players and quick bots can both be watched, in ms. */
const [SHORTEST, LONGEST] = [100, 600];

/** @param {ShownRoom} room @param {Recording} recording */
function controls(room, recording) {
	const { diffs } = recording;
	let timer = 0;
	const counter = h("span.muted");
	const toggle = button("", () => run(!timer), ".primary");
	const scrubber = h("input", {
		type: "range",
		max: diffs.length,
		"aria-label": "Position",
		oninput: () => stopAt(+scrubber.value),
	});
	const speeds = SPEEDS.map((value) => h("option", { value, selected: value === 1 }, `${value}×`));
	const speed = h(
		"select",
		{ "aria-label": "Speed", onchange: () => Object.assign(room, { speed: +speed.value }) },
		speeds,
	);

	/** @param {number} wanted */
	function goTo(wanted) {
		const position = Math.max(0, Math.min(diffs.length, wanted));
		const follows = position === recording.position + 1;
		recording.seek(position);
		scrubber.value = `${position}`;
		fill(counter, `${position} / ${diffs.length}`);
		try {
			room.update((follows && diffs[position - 1].events) || [], !follows);
		} catch {
			toast(`This replay is damaged: state ${position} cannot be shown.`);
		}
	}

	/** @param {boolean} playing */
	function run(playing) {
		clearTimeout(timer);
		timer = 0;
		toggle.textContent = playing ? "Pause" : "Play";
		if (!playing) return;
		if (recording.position === diffs.length) goTo(0);
		const { position } = recording;
		const gap = diffs[position]?.at_ms - (diffs[position - 1]?.at_ms ?? 0) || 0;
		const next = () => {
			goTo(position + 1);
			run(position + 1 < diffs.length);
		};
		const shortest = room.timing === "turns" ? SHORTEST : 0;
		timer = setTimeout(next, Math.max(shortest, Math.min(LONGEST, gap)) / room.speed);
	}

	/** @param {number} position */
	function stopAt(position) {
		run(false);
		goTo(position);
	}

	const press = replayKeys(
		() => recording.position,
		stopAt,
		() => run(!timer),
	);
	addEventListener("keydown", press, { signal: room.signal });
	room.signal.addEventListener("abort", () => run(false));
	goTo(0);
	const aside = analysis(room, recording, stopAt);
	run(true);
	const step = (/** @type {number} */ by) => () => stopAt(recording.position + by);
	const buttons = h("div.row", {}, button("Back", step(-1)), toggle, button("Step", step(1)), speed);
	const help = h("p.muted.keys", {}, "Space plays and pauses; ← and → step.");
	return { counter, parts: [scrubber, buttons, help, aside] };
}

/** With as many of the game's secrets as we may have. @param {string} id */
async function fetchReplay(id) {
	const { state, event } = await api("GET", `rooms/${id}`);
	const right = await rightToSeeAll(id, state, event);
	const token = right ? right.token : state.waiting && held(id).token;
	const reply = await request("GET", `rooms/${id}/replay${right ? "?seat=all" : ""}`, undefined, token);
	const [text, author] = [await reply.text(), new URLSearchParams(location.search).get("notes")];
	return author ? (await import("../league/notes.js")).withNotes(text, id, author) : text;
}

/** @type {Page} */
export async function show(page, signal) {
	const nextReplay = signalSeries(signal);

	/** @param {string} text @param {string} [id] of the room, if it is this server's */
	async function play(text, id) {
		const recording = new Recording(text);
		const info = await gameInfo(recording.game);
		const { title } = info;
		const room = new ShownRoom("replay", recording, nextReplay());
		room.hasSecrets = recording.hasSecrets;
		const { lead, badge, side } = frame(page, room, title);
		await room.mount(packagedView(info)).catch(() => {
			offer();
			throw new Error(`This replay does not hold a game of ${title}.`);
		});
		if (room.signal.aborted) return;
		const { counter, parts } = controls(room, recording);
		const save = () => download(`${recording.game}-${recording.id}.jsonl`, new Blob([text]));
		const back = id && h("a", { href: `r/${id}` }, "Back to the room");
		fill(badge, counter);
		fill(lead, parts);
		fill(side, h("div.row", {}, button("Download the replay", save), back));
	}

	const open = attempt(async (event) => {
		const source =
			event instanceof DragEvent ? event.dataTransfer : /** @type {HTMLInputElement} */ (event.target);
		const file = source?.files?.[0];
		if (file) await play(await readReplay(file));
	});

	function offer() {
		const text =
			"Drop a replay file on this page, or choose one. Every room offers its replay as a download.";
		fillPage(
			page,
			"Replays",
			"card notice",
			h("h1", {}, "Watch a replay"),
			h("p", {}, text),
			field("Replay file", h("input", { type: "file", onchange: open })),
		);
	}

	addEventListener("dragover", (event) => event.preventDefault(), { signal });
	addEventListener("drop", open, { signal });
	const id = new URLSearchParams(location.search).get("room");
	if (id) await play(await fetchReplay(encodeURIComponent(id)), encodeURIComponent(id));
	else offer();
}
