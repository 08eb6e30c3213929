// Quick match. The server pairs those whose requests are open, so a search is kept in storage and
// asked for again by whichever page is open, under the same ticket.

import { toast } from "../kit/dom.js";
import { go } from "../kit/router.js";
import { hold, onStored, recall, remember } from "../kit/storage.js";
import { sleep } from "../net/api.js";
import { asPlayer, playerName } from "./start.js";

/** A search that no page has kept up for this long is not resumed. */
const FORGOTTEN_MS = 600_000;

/** @type {{ticket: string, stop: AbortController} | undefined} */
let running;

/** @param {GameInfo} info @param {Preset} [preset] */
export function quickMatch({ name: game, title }, preset) {
	const now = recall("search");
	if (now?.game === game && now.preset === preset?.name) return;
	const ticket = crypto.getRandomValues(new Uint32Array(5)).join("-");
	const what = preset ? `${title} · ${preset.title}` : title;
	remember("search", { game, preset: preset?.name, what, ticket, since: Date.now(), at: Date.now() });
}

/** @param {Search} search @param {AbortSignal} signal */
async function keepAsking(search, signal) {
	const { game, preset, ticket } = search;
	while (!signal.aborted) {
		remember("search", { ...search, at: Date.now() });
		try {
			const body = { game, preset, ticket, name: playerName() };
			const { room, token } = await asPlayer("quick-match", body, signal);
			if (!room) continue;
			hold(room, { game, token });
			return remember("search", { ...search, room, at: Date.now() });
		} catch (error) {
			if (signal.aborted) return;
			toast(error);
			if (/** @type {Refusal} */ (error).code !== "unavailable") return remember("search");
			await sleep(1000);
		}
	}
}

/** Of several tabs, the one that is being looked at opens the game. */
function followSearch() {
	const search = recall("search");
	if (running && (running.ticket !== search?.ticket || search.room)) {
		running.stop.abort();
		running = undefined;
	}
	if (!search || running) return;
	if (Date.now() - search.at > FORGOTTEN_MS) remember("search");
	else if (!search.room) {
		running = { ticket: search.ticket, stop: new AbortController() };
		keepAsking(search, running.stop.signal);
	} else if (!document.hidden) {
		remember("search");
		go(`r/${search.room}`);
	}
}

onStored(followSearch);
addEventListener("visibilitychange", followSearch);
// A page in the back-forward cache cannot play, so it must leave the queue.
addEventListener("pagehide", () => {
	running?.stop.abort();
	running = undefined;
});
addEventListener("pageshow", followSearch);
followSearch();
