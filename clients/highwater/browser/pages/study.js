// A simulation under a thousand seeds: how the runs end, what they come to, and any one of them.

import { attempt, button, field, fill, h, loadStyles, rowForm } from "../kit/dom.js";
import { fillPage } from "../kit/router.js";
import { api, gameInfo } from "../net/api.js";
import { startRoom } from "../room/start.js";
import { schemaFields } from "./schema-form.js";

const BARS = 16;
const FIRST_FIELDS = 6;
const LISTED = 12;

const inWords = (/** @type {string} */ name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
const sum = (/** @type {number[]} */ values) => values.reduce((total, value) => total + value, 0);
const share = (/** @type {Study} */ { endings }, /** @type {string} */ ending) =>
	(100 * endings.filter((each) => each === ending).length) / endings.length;

/** The mean, and half its 95% interval. @param {number[]} values */
function mean(values) {
	const middle = sum(values) / values.length;
	const variance = sum(values.map((value) => (value - middle) ** 2)) / (values.length - 1 || 1);
	return `${middle.toFixed(1)} ± ${(1.96 * Math.sqrt(variance / values.length)).toFixed(1)}`;
}

/** @param {Study} study @param {Study | undefined} before @param {(seed: number) => unknown} watch */
function report(study, before, watch) {
	const { seeds, endings, figures, complete } = study;
	if (!seeds.length) return h("p", {}, "Not one run ended in the time that the server allows.");
	const [names, all] = [Object.keys(figures), [...seeds.keys()]];
	const [chart, picked] = [h("div.stack"), h("section.card")];

	/** @param {string} title @param {number[]} runs */
	function list(title, runs) {
		const row = (/** @type {number} */ run) =>
			button(
				[
					h("b", {}, `▶ ${run + 1}. ${inWords(endings[run])}`),
					h("small", {}, names.map((name) => `${name} ${figures[name][run]}`).join(" · ")),
				],
				() => watch(seeds[run]),
			);
		const number = h("input", { type: "number", min: 1, max: seeds.length, required: true });
		fill(
			picked,
			h("h2", {}, `Watch one: ${title} (${runs.length.toLocaleString("en")})`),
			h("div.runs", {}, runs.slice(0, LISTED).map(row)),
			rowForm(field("Or any run, by its number", number), "Watch", () => watch(seeds[+number.value - 1]), ""),
		);
	}
	const pick = (/** @type {string} */ title, /** @type {number[]} */ runs) => () => {
		list(title, runs);
		picked.scrollIntoView({ block: "nearest" });
	};

	/** @param {string} ending */
	function endingRow(ending) {
		const percent = share(study, ending);
		const was = before?.seeds.length ? `was ${share(before, ending).toFixed(1)}%` : "";
		const runs = all.filter((run) => endings[run] === ending);
		const row = button(
			[inWords(ending), h("small", {}, was), h("b", {}, `${percent.toFixed(1)}%`)],
			pick(inWords(ending), runs),
			".share",
		);
		row.style.setProperty("--part", `${percent}%`);
		return row;
	}

	/** @param {string} name */
	function histogram(name) {
		const values = figures[name];
		const [low, high] = [Math.min(...values), Math.max(...values)];
		const width = Math.ceil((high - low + 1) / BARS);
		const bars = Array.from({ length: Math.ceil((high - low + 1) / width) }, (_, bar) =>
			all.filter((run) => Math.floor((values[run] - low) / width) === bar),
		);
		const most = Math.max(...bars.map((runs) => runs.length));
		const columns = bars.map((runs, bar) => {
			const title = `${name} ${low + bar * width} to ${low + (bar + 1) * width - 1}`;
			const column = Object.assign(button("", pick(title, runs)), { title: `${title}: ${runs.length} runs` });
			column.style.setProperty("--part", `${runs.length && Math.max((100 * runs.length) / most, 1.5)}%`);
			return column;
		});
		const was = before?.figures[name] && h("span.muted", {}, ` (was ${mean(before.figures[name])})`);
		fill(
			chart,
			h("p", {}, "Mean ", h("b", {}, mean(values)), was),
			h("div.histogram", {}, columns),
			h("div.row.spread.muted", {}, h("span", {}, low), h("span", {}, low + bars.length * width - 1)),
		);
	}

	const options = names.map((value) => h("option", { value }, inWords(value)));
	const figure = h("select", { "aria-label": "Figure", onchange: () => histogram(figure.value) }, options);
	const kinds = [...new Set([...endings, ...(before?.endings ?? [])])].sort(
		(a, b) => share(study, b) - share(study, a),
	);
	histogram(names[0]);
	list(
		`most ${names[0]} first`,
		all.toSorted((a, b) => figures[names[0]][b] - figures[names[0]][a]),
	);
	const cut = !complete && h("p.lost", {}, "The server stopped early: these runs are long, or it is busy.");
	return [
		h(
			"section.card",
			{},
			h("h2", {}, `How ${seeds.length.toLocaleString("en")} runs end`),
			cut,
			kinds.map(endingRow),
		),
		h("section.card", {}, h("div.row.spread", {}, h("h2", {}, "At the end"), figure), chart),
		picked,
	];
}

/** @type {Page} */
export async function show(page, signal) {
	const query = new URLSearchParams(location.search);
	const [info] = await Promise.all([
		gameInfo(query.get("game") ?? ""),
		loadStyles(new URL("../styles/study.css", import.meta.url)),
	]);
	if (!info.study) throw new Error("This server has no study of that game.");
	const presets = info.presets?.filter(({ seats }) => !seats) ?? [];
	// An option that gives a preset its player has no place in a study.
	const played = info.presets
		?.filter(({ seats }) => seats)
		.flatMap(({ settings }) => Object.entries(settings.options ?? {}));
	const offered = Object.entries(info.options.properties ?? {}).filter(
		([name, { type }]) =>
			/integer|number|boolean/.test(`${type}`) &&
			!played?.some(([key, value]) => key === name && value === true),
	);
	const [fields, results, status] = [h("div.stack"), h("div.results"), h("p.muted", { role: "status" })];
	/** @type {() => Fields} */
	let read;
	/** @type {Study | undefined} */
	let last;
	let asked = 0;

	/** @param {Fields} values */
	function startFrom(values) {
		const shown = offered.map(([name, schema]) => [
			name,
			{ ...schema, default: values[name] ?? schema.default },
		]);
		const [first, rest] = [shown.slice(0, FIRST_FIELDS), shown.slice(FIRST_FIELDS)].map((part) =>
			schemaFields(Object.fromEntries(part)),
		);
		fill(fields, first.element, h("details", {}, h("summary", {}, "More options"), rest.element));
		read = () => ({ ...values, ...first.read(), ...rest.read() });
		return run();
	}

	async function run() {
		const [options, mine] = [read(), ++asked];
		status.textContent = "Running…";
		try {
			const study = await api("POST", `games/${info.name}/study`, { options }, undefined, signal);
			if (mine !== asked) return;
			history.replaceState(
				null,
				"",
				`study?${new URLSearchParams({ game: info.name, options: JSON.stringify(options) })}`,
			);
			fill(
				results,
				report(study, last, (seed) => startRoom(info, { options, seed, listed: false })),
			);
			if (last) results.firstElementChild?.scrollIntoView({ block: "nearest" });
			[last, status.textContent] = [study, ""];
		} catch (error) {
			if (mine !== asked) return;
			fill(status, h("b.lost", {}, /** @type {Error} */ (error).message));
			status.scrollIntoView({ block: "nearest" });
		}
	}

	// The first preset's title is the lobby's verb, which would mislead here.
	const starts = presets.map(({ title, settings }, n) =>
		button(n ? title : "As in the lobby", () => startFrom(settings.options ?? {})),
	);
	const form = h(
		"form.card",
		{ onsubmit: attempt(run) },
		h("div.row", {}, starts),
		fields,
		h("div.row", {}, h("button.primary", {}, "Run"), status),
	);
	const lead = h(
		"p.muted",
		{},
		"Change a figure, and see what it does to a thousand runs. Pick an ending or a bar to watch one.",
	);
	fillPage(
		page,
		`${info.title} study`,
		"study stack",
		h("h1", {}, `${info.title}: a study`),
		lead,
		h("div.bench", {}, form, results),
	);
	await startFrom(JSON.parse(query.get("options") ?? "{}"));
}
