import { codeInput } from "../kit/codes.js";
import { field, rowForm } from "../kit/dom.js";
import { openCode } from "./open-code.js";
import { problem } from "./problem.js";

/** @type {Page} */
export async function show(page) {
	const code = codeInput({ name: "code", required: true });
	const form = rowForm(field("Code or link", code), "Open", () => openCode(code.value));
	problem(page, "No such page", "Check the address, or type the code of a room or a tournament.");
	page.lastElementChild?.before(form);
}
