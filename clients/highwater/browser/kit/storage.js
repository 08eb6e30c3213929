// What this browser remembers. Where storage is blocked or full, it lasts as long as the page.

const PREFIX = `highwater.1:${new URL(document.baseURI).pathname}:`;
const MONTH_MS = 30 * 86_400_000;
const unsaved = new Map();

/** @template {keyof Stored} K @param {K} key @returns {Stored[K] | undefined} */
export function recall(key) {
	try {
		return unsaved.has(key) ? unsaved.get(key) : JSON.parse(localStorage[PREFIX + key]);
	} catch {
		return undefined;
	}
}

/** Keeps a value, or with none forgets it. @template {keyof Stored} K @param {K} key @param {Stored[K]} [value] */
export function remember(key, value) {
	try {
		if (value === undefined) localStorage.removeItem(PREFIX + key);
		else localStorage.setItem(PREFIX + key, JSON.stringify(value));
		unsaved.delete(key);
	} catch {
		unsaved.set(key, value);
	}
	dispatchEvent(new Event("stored"));
}

/** Calls a listener whenever this tab or another stores anything. @param {() => void} listener */
export function onStored(listener) {
	for (const type of ["stored", "storage"]) addEventListener(type, () => queueMicrotask(listener));
}

/** @param {string} id @returns {StoredRoom} */
export const held = (id) => recall(`room:${id}`) ?? {};

/** @param {string} id @param {StoredRoom} more */
export const hold = (id, more) => remember(`room:${id}`, { ...held(id), ...more, at: Date.now() });

/** @param {string} id */
export const forget = (id) => remember(`room:${id}`);

/**
 * Forgets a missing room, but not soon: the server may be on another data folder for a while,
 * and an owner's token cannot be had again.
 * @param {string} id
 */
export function forgetIfOld(id) {
	if (Date.now() - Number(held(id).at) > MONTH_MS) forget(id);
}

/** Carries a room's tokens on to its `next`, and says whether it had none. @param {string} id @param {string} next */
export function copyTokens(id, next) {
	const isNew = !!held(id).at && !held(next).at;
	if (isNew) hold(next, held(id));
	return isNew;
}

/** The rooms that this browser has a token for, the latest first. */
export function heldRooms() {
	const keys = [...unsaved.keys()];
	try {
		for (const key of Object.keys(localStorage)) keys.push(key.replace(PREFIX, ""));
	} catch {}
	return [...new Set(keys)]
		.filter((key) => key.startsWith("room:"))
		.map((key) => key.slice(5))
		.filter((id) => held(id).token || held(id).host)
		.sort((a, b) => Number(held(b).at) - Number(held(a).at));
}
