// The schemas of an OpenAPI document, as lists of fields.

import { h } from "../kit/dom.js";

/** Text in which backticks mark code. */
export const prose = (text = "") => text.split("`").map((part, n) => (n % 2 ? h("code", {}, part) : part));

/**
 * Built when it is first opened, since a schema may hold itself.
 * @param {"details" | "details.card"} spec @param {Child} summary @param {() => Child} build
 */
export function folded(spec, summary, build) {
	const element = h(spec, {}, h("summary", {}, summary));
	element.addEventListener("toggle", () => element.append(h("div.stack", {}, build())), { once: true });
	return element;
}

/** @param {Schema} schema */
export const nameOf = (schema) => schema.$ref?.split("/").pop() ?? "";

/** @param {Schema} schema */
const membersOf = (schema) => schema.anyOf ?? schema.oneOf;

export class Schemas {
	/** @param {Properties} named */
	constructor(named) {
		this.named = named;
	}

	/** @param {Schema} schema @returns {Schema} */
	resolve(schema) {
		return this.named[nameOf(schema)] ?? schema;
	}

	/** A type in a few words. @param {Schema} schema @returns {string} */
	typeOf(schema) {
		const { type = "any", enum: choices, const: only, items, prefixItems } = this.resolve(schema);
		const members = membersOf(schema)?.map((each) => this.typeOf(each));
		if (choices || only) return (choices ?? [only]).map((each) => JSON.stringify(each)).join(" | ");
		if (schema.$ref) return nameOf(schema);
		if (members) return members.length > 4 ? "one of these" : members.join(" | ");
		if (!items && !prefixItems) return [type].flat().join(" | ");
		const list = prefixItems
			? `[${prefixItems.map((each) => this.typeOf(each)).join(", ")}]`
			: `list of ${this.typeOf(items ?? {}).replace(/^(?!list).* \| .*/, "($&)")}`;
		return [type]
			.flat()
			.map((each) => (each === "array" ? list : each))
			.join(" | ");
	}

	/** A schema's fields, or else its members, or else its type. @param {Schema} schema @returns {Child} */
	describe(schema) {
		const found = this.resolve(schema);
		const { properties, required } = found;
		if (!properties) return membersOf(found) ? this.#inner(found) : h("p.muted", {}, this.typeOf(found));
		const row = (/** @type {[string, Schema]} */ [name, field]) => {
			const { minimum, maximum } = field;
			const facts = [
				this.typeOf(field),
				Number(maximum) < 1e9 && `${minimum} to ${maximum}`,
				required?.includes(name) && "required",
				field.default != null && `default ${JSON.stringify(field.default)}`,
			];
			const heading = [h("code", {}, name), " ", h("span.muted", {}, facts.filter(Boolean).join(", "))];
			return h("li", {}, heading, h("p", {}, prose(field.description)), this.#inner(field));
		};
		return h("ul.schema", {}, Object.entries(properties).map(row));
	}

	/** The named schemas that a field is made of. @param {Schema} schema @returns {Child} */
	#inner(schema) {
		const members = membersOf(schema);
		const inner = schema.$ref ? [schema] : (members ?? (schema.items ? [schema.items] : []));
		return inner.map((each) => {
			if (!each.$ref) return this.#inner(each);
			const { description, enum: choices } = this.resolve(each);
			if (choices && Number(members?.length ?? 0) <= 4) return null;
			return folded("details", nameOf(each), () => [h("p", {}, prose(description)), this.describe(each)]);
		});
	}

	/** The names of all the schemas and fields inside these. @param {Schema[]} schemas */
	namesIn(schemas) {
		/** @type {Set<string>} */
		const names = new Set();
		const visit = (/** @type {Schema} */ schema) => {
			if (schema.$ref && names.has(nameOf(schema))) return;
			names.add(nameOf(schema));
			const found = this.resolve(schema);
			for (const [name, field] of Object.entries(found.properties ?? {})) {
				names.add(name);
				visit(field);
			}
			for (const each of membersOf(found) ?? (found.items ? [found.items] : [])) visit(each);
		};
		schemas.forEach(visit);
		return [...names];
	}
}
