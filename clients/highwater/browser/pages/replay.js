import { packagedView } from "../games/packaged.js";
import { attempt, button, field, fill, h, isGameKey, toast } from "../kit/dom.js";
import { fillPage, signalSeries } from "../kit/router.js";
import { held } from "../kit/storage.js";
import { readReplay } from "../kit/text-file.js";
import { api, gameInfo, request } from "../net/api.js";
import { frame } from "../room/frame.js";
import { Recording } from "../room/recording.js";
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

	/** @type {Record<string, () => void>} */
	const keys = {
		ArrowLeft: () => stopAt(recording.position - 1),
		ArrowRight: () => stopAt(recording.position + 1),
		Home: () => stopAt(0),
		End: () => stopAt(diffs.length),
		Space: () => run(!timer),
	};
	/** @param {KeyboardEvent} event */
	function press(event) {
		const pressesButton = event.code === "Space" && document.activeElement?.matches("button, input");
		if (!keys[event.code] || !isGameKey(event) || pressesButton) return;
		event.preventDefault();
		keys[event.code]();
	}
	addEventListener("keydown", press, { signal: room.signal });
	room.signal.addEventListener("abort", () => run(false));
	goTo(0);
	run(true);
	return [
		scrubber,
		h("div.row", {}, button("Back", keys.ArrowLeft), toggle, button("Step", keys.ArrowRight), speed),
		h("p.muted.keys", {}, "Space plays and pauses; ← and → step."),
		counter,
	];
}

/** With as many of the game's secrets as we may have. @param {string} id */
async function fetchReplay(id) {
	const { state, event } = await api("GET", `rooms/${id}`);
	const right = await rightToSeeAll(id, state, event);
	const token = right ? right.token : state.waiting && held(id).token;
	return (await request("GET", `rooms/${id}/replay${right ? "?seat=all" : ""}`, undefined, token)).text();
}

/** @type {Page} */
export async function show(page, signal) {
	const nextReplay = signalSeries(signal);

	/** @param {string} text */
	async function play(text) {
		const recording = new Recording(text);
		const info = await gameInfo(recording.game);
		const { title } = info;
		const room = new ShownRoom("replay", recording, nextReplay());
		room.hasSecrets = recording.hasSecrets;
		const { lead, badge } = frame(page, room, title);
		await room.mount(packagedView(info)).catch(() => {
			offer();
			throw new Error(`This replay does not hold a game of ${title}.`);
		});
		if (room.signal.aborted) return;
		const parts = controls(room, recording);
		fill(badge, parts.pop());
		fill(lead, parts);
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
	if (id) await play(await fetchReplay(encodeURIComponent(id)));
	else offer();
}
