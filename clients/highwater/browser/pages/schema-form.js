// Form fields made from a JSON Schema.

import { attempt, field, h } from "../kit/dom.js";
import { readList } from "../kit/list-file.js";
import { readText } from "../kit/text-file.js";

/** Text that is not JSON goes as a string, and the server says if that is wrong. @param {string} text */
function jsonOrText(text) {
	try {
		return JSON.parse(text);
	} catch {
		return text;
	}
}

/** A box for pasted text, and a picker that fills it. @param {string} name @param {HTMLTextAreaElement} box */
function filePicker(name, box) {
	const load = async () => {
		if (picker.files?.[0]) box.value = await readText(picker.files[0]);
	};
	const picker = h("input", { type: "file", "aria-label": `${name} file`, onchange: attempt(load) });
	return picker;
}

/** @param {string} name @param {Schema} schema @returns {{element: HTMLElement, read: () => unknown}} */
function control(name, schema) {
	const title =
		schema.title ?? name[0].toUpperCase() + name.slice(1).replace("_per_s", " a second").replaceAll("_", " ");
	const types = [schema.type].flat().filter((each) => each !== "null");
	const type = types.length === 1 ? types[0] : undefined;
	const usual = schema.default;
	const hint = h("small.muted", {}, schema.description !== title && schema.description);
	const choices = schema.enum ?? (type === "boolean" && typeof usual !== "boolean" && [null, true, false]);
	if (choices) {
		const select = h(
			"select",
			{},
			choices.map((value) => h("option", { selected: value === usual }, `${value ?? "usual"}`)),
		);
		return { element: h("div", {}, field(title, select), hint), read: () => choices[select.selectedIndex] };
	}
	if (type === "boolean") {
		const box = h("input", { type: "checkbox", checked: usual });
		return { element: h("div", {}, h("label.check", {}, box, title), hint), read: () => box.checked };
	}
	const isList = type === "array" && schema.items?.type === "string";
	if (schema.contentMediaType || isList) {
		const placeholder = isList ? [usual].flat().join("\n") : "Paste it here, or choose a file";
		const box = h("textarea", { rows: 4, wrap: "off", placeholder, spellcheck: "false" });
		return {
			element: h("div.wide", {}, field(title, box), hint, filePicker(title, box)),
			read: () => (box.value.trim() ? (isList ? readList(box.value) : box.value) : undefined),
		};
	}
	const numeric = type === "integer" || type === "number";
	const limits = {
		type: "number",
		min: schema.minimum,
		max: schema.maximum,
		step: type === "number" ? "any" : 1,
	};
	const placeholder = usual == null || type === "string" ? usual : JSON.stringify(usual);
	const input = h("input", { placeholder, ...(numeric && limits) });
	const parse = numeric ? Number : type === "string" ? String : jsonOrText;
	return {
		element: h("div", {}, field(title, input), hint),
		read: () => (input.value ? parse(input.value) : undefined),
	};
}

/** `read` gives only what differs from the defaults. @param {Properties} properties @param {string} [under] where the values go in the request, such as "options" */
export function schemaFields(properties, under) {
	const controls = Object.entries(properties).map(([name, schema]) => ({
		name,
		schema,
		...control(name, schema),
	}));
	for (const { element, name } of controls)
		element.querySelector("label")?.control?.setAttribute("name", under ? `${under}.${name}` : name);
	const isWide = (/** @type {{element: Element}} */ { element }) => +element.matches(".wide");
	controls.sort((a, b) => isWide(a) - isWide(b));
	return {
		element: h(
			"div.fields",
			{},
			controls.map(({ element }) => element),
		),
		read() {
			const changed = controls.filter(({ read, schema }) => read() != null && read() !== schema.default);
			return changed.length ? Object.fromEntries(changed.map(({ name, read }) => [name, read()])) : undefined;
		},
	};
}
