import { readCode } from "../kit/codes.js";
import { go } from "../kit/router.js";
import { api, Refusal } from "../net/api.js";

/** Whether a route has anything. @param {string} path */
const exists = (path) =>
	api("GET", path).then(
		() => true,
		(error) => (/^(no_such_room|not_found)$/.test(error.code) ? false : Promise.reject(error)),
	);

/** Goes to the room or tournament that a code or a link names. A refusal is about the field `code`. @param {string} text */
export async function openCode(text) {
	const found = readCode(text);
	if (!found) throw new Refusal("bad_request", "A code has six letters and digits, such as TN7S6S.", "code");
	const { id, page, move } = found;
	if (page) go(`${page}/${id}${move ? `#move=${move}` : ""}`);
	else if (await exists(`rooms/${id}`)) go(`r/${id}`);
	else if (await exists(`tournaments/${id}`)) go(`t/${id}`);
	else throw new Refusal("no_such_room", `No room or tournament has the code ${id}.`, "code");
}
