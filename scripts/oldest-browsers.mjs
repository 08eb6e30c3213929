// Fails if a script or a style sheet uses what one of the oldest supported browsers lacks.
// Scripts are judged by names alone, so a method counts only if no supported class has one of its name.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import postcss from "postcss";

const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** too-old.js and docs/browser.md name the same. */
const OLDEST = { safari: 16.4, chrome: 111, firefox: 121 };
/** Without these a page only looks a little plainer. `user-select` stands beside its prefixed form. */
const HARMLESS = ["overflow-anchor", "safe", "ui-monospace", "user-select"];

const has = (support, version) =>
	!(support.prefix || support.alternative_name || support.flags) &&
	Number.parseFloat(`${support.version_added}`.replace("≤", "")) <= version;
const isLacked = (feature) =>
	!!feature?.__compat &&
	Object.entries(OLDEST).some(([browser, version]) =>
		[feature.__compat.support[browser]].flat().every((support) => !has(support, version)),
	);

/** By the text that uses it: `Name`, `Name.member` or `.member`. */
const features = new Map();
const note = (text, feature) => features.set(text, [...(features.get(text) ?? []), feature]);
for (const [name, type] of Object.entries({ ...api, ...javascript.builtins })) {
	note(name, type);
	for (const [key, member] of Object.entries(type)) {
		note(`${name}.${key.replace("_static", "")}`, member);
		if (!isLacked(type)) note(`.${key}`, member);
	}
}

function* inScript(text) {
	const code = text.replace(/\/\*.*?\*\/|(?<!:)\/\/[^\n]*|"[^"\n]*"/gs, "");
	for (const uses of [/(?<=new )[A-Z]\w+/g, /\b[A-Z]\w+\.\w+/g, /\.\w+(?=\()/g])
		for (const [name] of code.matchAll(uses)) if (features.get(name)?.every(isLacked)) yield name;
	// Iterators' helpers have the names of arrays' methods.
	yield* code.match(/(?<!Object)\.(keys|values|entries)\(\)\.(?!next)\w+/g) ?? [];
	if (/\bctx\.(reset|filter)\b/.test(code)) yield "a canvas's reset or filter";
}

function* inStyles(parent) {
	const words = (text, pattern) => text.match(pattern) ?? [];
	for (const node of parent.nodes ?? []) {
		if (node.name === "supports") continue;
		if (node.nodes && parent.type === "rule") yield "nesting";
		if (isLacked(css["at-rules"][node.name])) yield `@${node.name}`;
		yield* words(node.selector ?? "", /(?<=:)[\w-]+/g).filter((name) => isLacked(css.selectors[name]));
		yield* inStyles(node);
		if (node.type !== "decl" || HARMLESS.includes(node.prop)) continue;
		const property = css.properties[node.prop];
		if (isLacked(property)) yield node.prop;
		if (node.prop === "content" && node.value.includes('" / "')) yield "alternative text in content";
		yield* words(node.value, /[a-z][\w-]*/g).filter((word) => isLacked(property?.[word]));
		for (const types of [css.types, css.types.color])
			yield* words(node.value, /[\w-]+(?=\()/g).filter((name) => isLacked(types[name]));
	}
}

for (const folder of ["clients/highwater", "examples"])
	for (const name of readdirSync(folder, { recursive: true }).filter((each) => /\.(js|css)$/.test(each))) {
		const text = readFileSync(`${folder}/${name}`, "utf8");
		for (const use of new Set(name.endsWith(".js") ? inScript(text) : inStyles(postcss.parse(text)))) {
			if (HARMLESS.includes(use)) continue;
			console.error(`${folder}/${name}: ${use} is not in all of`, OLDEST);
			process.exitCode = 1;
		}
	}
