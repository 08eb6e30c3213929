// The admin token. It is kept for this tab alone, so that a shared computer does not keep it.

import { api } from "../net/api.js";

const KEY = `highwater.1:${new URL(document.baseURI).pathname}:admin`;
let kept = "";
try {
	kept = sessionStorage.getItem(KEY) ?? "";
} catch {}

export const token = () => kept;

/** @param {string} next */
export function keepToken(next) {
	kept = next;
	try {
		if (next) sessionStorage.setItem(KEY, next);
		else sessionStorage.removeItem(KEY);
	} catch {}
}

export function signOut() {
	keepToken("");
	dispatchEvent(new Event("signout"));
}

/** Calls a route under /v1/admin/. @template {string} M @template {string} P @param {M} method @param {P} path @param {object} [body] @returns {Reply<M, `admin/${P}`>} */
export async function adminApi(method, path, body) {
	try {
		return await api(method, `admin/${path}`, body, kept);
	} catch (error) {
		if (/** @type {Refusal} */ (error).code === "bad_token") signOut();
		throw error;
	}
}
