// The API's reference, made from the server's OpenAPI document.

import { h, tag } from "../kit/dom.js";
import { fillPage } from "../kit/router.js";
import { api } from "../net/api.js";

/** Text in which backticks mark code. */
const prose = (text = "") => text.split("`").map((part, n) => (n % 2 ? h("code", {}, part) : part));

/** @type {Page} */
export async function show(page) {
	const document = await api("GET", "openapi.json");
	/** Follows a reference within the document. @template {{$ref?: string}} T @param {T} node @returns {T} */
	function resolve(node) {
		/** @type {unknown} */
		let found = document;
		for (const key of node.$ref?.split("/").slice(1) ?? []) found = /** @type {Fields} */ (found)[key];
		return node.$ref ? /** @type {T} */ (found) : node;
	}

	/** @param {Schema} [schema] @returns {Child} */
	function fields(schema = {}) {
		const { properties, required } = resolve(resolve(schema).items ?? schema);
		const row = (/** @type {[string, Schema]} */ [name, node]) => {
			const { type = "any", description, default: usual, enum: choices, minimum, maximum } = resolve(node);
			const facts = [
				[choices ?? type].flat().join(" | "),
				Number(maximum) < 1e9 && `${minimum} to ${maximum}`,
				required?.includes(name) && "required",
				usual != null && `default ${JSON.stringify(usual)}`,
			];
			return h(
				"li",
				{},
				h("code", {}, name),
				" ",
				h("span.muted", {}, facts.filter(Boolean).join(", ")),
				h("p", {}, prose(description)),
				fields(node),
			);
		};
		return properties && h("ul.schema", {}, Object.entries(properties).map(row));
	}

	/** @param {ApiBody} message */
	const body = (message) => fields(Object.values(resolve(message).content ?? {})[0]?.schema);

	/** @param {string} path @param {string} method @param {ApiOperation} operation */
	function route(path, method, { summary, description, parameters = [], requestBody, responses }) {
		const named = parameters.map(resolve).map((p) => [`${p.name} (${p.in})`, { ...p.schema, ...p }]);
		const reply = (/** @type {[string, ApiBody]} */ [status, reply]) => [
			h("p", {}, h("b", {}, status), " ", prose(resolve(reply).description)),
			+status < 300 && body(reply),
		];
		return h(
			"details.card",
			{},
			h(
				"summary",
				{},
				tag(method.toUpperCase()),
				" ",
				h("code", {}, path),
				" ",
				h("span.muted", {}, prose(summary)),
			),
			h(
				"div.stack",
				{},
				h("p", {}, prose(description)),
				named.length > 0 && [h("h2", {}, "Parameters"), fields({ properties: Object.fromEntries(named) })],
				requestBody && [h("h2", {}, "Body"), body(requestBody)],
				h("h2", {}, "Replies"),
				Object.entries(responses).map(reply),
			),
		);
	}

	const { title, version, description } = document.info;
	fillPage(
		page,
		"API",
		"stack reference",
		h("h1", {}, `${title} API `, tag(version)),
		h("p", {}, prose(description)),
		h("a", { href: "v1/openapi.json", target: "_blank" }, "The OpenAPI document"),
		Object.entries(document.paths).map(([path, methods]) =>
			Object.entries(methods).map(
				([method, operation]) => operation.responses && route(path, method, operation),
			),
		),
	);
}
