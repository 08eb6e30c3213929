// The API's reference, made from the server's OpenAPI document.

import { fill, h, loadStyles, tag } from "../kit/dom.js";
import { fillPage } from "../kit/router.js";
import { api } from "../net/api.js";
import { folded, nameOf, prose, Schemas } from "./api-schemas.js";

/** `words` is all that a search looks in. @typedef {{element: HTMLDetailsElement, words: string}} Item */

/** @param {string} label @param {string} name @param {string} about @param {string[]} more @param {() => Child} build @returns {Item} */
function item(label, name, about, more, build) {
	const summary = [tag(label), " ", h("code", {}, name), " ", h("span.muted", {}, prose(about))];
	const words = [label, name, about, ...more].join(" ").toLowerCase();
	return { element: folded("details.card", summary, build), words };
}

/** @param {ApiBody | undefined} body */
const schemaOf = (body) => body?.content?.["application/json"]?.schema;

/** @param {string} heading @param {Schema} schema */
const titled = (heading, schema) => h("h3", {}, heading, " ", tag(nameOf(schema)));

/** @param {Schemas} schemas @param {string} path @param {string} method @param {ApiOperation} operation */
function route(
	schemas,
	path,
	method,
	{ operationId, summary, description, parameters, requestBody, responses },
) {
	const named = parameters.map((p) => [`${p.name} (${p.in})`, { ...p.schema, description: p.description }]);
	const given = { properties: Object.fromEntries(named) };
	const [[status, reply]] = Object.entries(responses);
	const [sent, got] = [schemaOf(requestBody), schemaOf(reply)];
	const more = [operationId, description, ...schemas.namesIn([given, sent ?? {}, got ?? {}])];
	return item(method.toUpperCase(), path, summary, more, () => [
		h("p", {}, prose(description)),
		named.length > 0 && [h("h3", {}, "Parameters"), schemas.describe(given)],
		sent && [titled("Body", sent), schemas.describe(sent)],
		titled(`Reply ${status}`, got ?? {}),
		got ? schemas.describe(got) : h("p.muted", {}, Object.keys(reply.content ?? {})[0] ?? "Empty"),
		folded("details", "A refusal", () => schemas.describe(schemaOf(responses.default) ?? {})),
	]);
}

/** @param {Schemas} schemas @param {string} path @param {ApiSocket} socket */
function socket(schemas, path, { summary, client, server }) {
	/** @param {Schema} union */
	const messages = (union) =>
		schemas.resolve(union).oneOf?.map((each) => {
			const found = schemas.resolve(each);
			// A message that differs by game has the same type and description in each.
			const { properties, description } = schemas.resolve(found.oneOf?.[0] ?? found);
			const heading = [
				h("code", {}, `${properties?.type.const}`),
				" ",
				h("span.muted", {}, prose(description)),
			];
			return folded("details", heading, () => schemas.describe(each));
		});
	return item("WS", path, summary, ["websocket", ...schemas.namesIn([client, server])], () => [
		h("h3", {}, "The client sends"),
		messages(client),
		h("h3", {}, "The server sends"),
		messages(server),
	]);
}

/** Each game's own types, found through its room. @param {Schemas} schemas */
function gameTypes(schemas) {
	return (schemas.named.RoomView.oneOf ?? []).map((room) => {
		const { game, options, state } = schemas.resolve(room).properties ?? {};
		const inState = schemas.resolve(state).properties ?? {};
		const parts = Object.entries({
			Options: options,
			Action: inState.legal.items ?? {},
			View: inState.game,
			...(inState.private.anyOf && { "Private view": inState.private.anyOf[0] }),
		});
		const names = schemas.namesIn(parts.map(([, schema]) => schema));
		return item("GAME", `${game.const}`, "Options, actions and view", names, () =>
			parts.map(([heading, schema]) => [titled(heading, schema), schemas.describe(schema)]),
		);
	});
}

/** @param {ApiDocument} document */
function groupsOf(document) {
	const schemas = new Schemas(document.components.schemas);
	const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
		Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
	);
	const groups = document.tags.map(({ name, description }) => ({
		name,
		description,
		items: routes
			.filter(({ operation }) => operation.tags.includes(name))
			.map(({ path, method, operation }) => route(schemas, path, method, operation)),
	}));
	const sockets = Object.entries(document["x-websockets"]).map(([path, each]) => socket(schemas, path, each));
	groups.splice(
		2,
		0,
		{ name: "Sockets", description: "Live play. Each frame is one message", items: sockets },
		{ name: "Game types", description: "What each game takes and shows", items: gameTypes(schemas) },
	);
	return groups.map((group) => {
		const heading = [h("h2", {}, group.name), h("p.muted", {}, group.description)];
		const element = h("section.stack", {}, h("div", {}, heading), ...group.items.map((each) => each.element));
		const jump = h("button", { type: "button", onclick: () => element.scrollIntoView() }, group.name);
		return { ...group, element, jump };
	});
}

/** @type {Page} */
export async function show(page) {
	const [document] = await Promise.all([
		api("GET", "openapi.json"),
		loadStyles(new URL("../styles/api.css", import.meta.url)),
	]);
	const groups = groupsOf(document);
	const count = h("p.muted", { role: "status" });
	const search = h("input", {
		type: "search",
		"aria-label": "Search the API",
		placeholder: "Search routes, messages and fields",
		autocapitalize: "none",
		oninput: filter,
	});

	function filter() {
		const wanted = search.value.toLowerCase().match(/\S+/g) ?? [];
		let found = 0;
		for (const { name, items, element, jump } of groups) {
			for (const each of items)
				each.element.hidden = !wanted.every((word) => `${name.toLowerCase()} ${each.words}`.includes(word));
			const shown = items.filter((each) => !each.element.hidden).length;
			element.hidden = jump.hidden = !shown;
			found += shown;
		}
		fill(count, wanted.length > 0 && (found ? `${found} found` : "Nothing has all of those words."));
	}

	const { title, version, description } = document.info;
	/** @param {string} file @param {string} label */
	const link = (file, label) => h("a", { href: `v1/${file}`, target: "_blank" }, label);
	fillPage(
		page,
		"API",
		"stack reference",
		h("h1", {}, `${title} API `, tag(version)),
		h("p", {}, prose(description)),
		h(
			"p.row.files",
			{},
			link("openapi.json", "The OpenAPI document"),
			link("highwater.mjs", "The JavaScript client"),
			link("highwater.d.mts", "Its types"),
		),
		search,
		h("nav.row", { "aria-label": "Groups" }, ...groups.map(({ jump }) => jump)),
		count,
		groups.map(({ element }) => element),
	);
}
