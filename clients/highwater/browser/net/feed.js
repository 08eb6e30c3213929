// The feed: one socket on which the server keeps this browser told of its own games.

import { copyTokens, forgetIfOld, held, heldRooms, onStored, recall, remember } from "../kit/storage.js";
import { backOff } from "./api.js";

const MOST_ROOMS = 50;
const BEAT_MS = 20_000;

/** @type {Feed | undefined} */
let latest;
/** @type {Set<(feed: Feed) => void>} */
const listeners = new Set();
/** @type {WebSocket | undefined} */
let socket;
let [asked, failures, retry, isSilent] = ["", 0, 0, false];

/** Calls a listener with the feed, now if it has come, and at each change. @param {(feed: Feed) => void} listener @param {AbortSignal} [signal] */
export function onFeed(listener, signal) {
	if (signal?.aborted) return;
	listeners.add(listener);
	signal?.addEventListener("abort", () => listeners.delete(listener));
	if (latest) listener(latest);
}

/** An owned room stays, however many games came after it. */
const followed = () =>
	heldRooms()
		.sort((a, b) => +!!held(b).owned - +!!held(a).owned)
		.slice(0, MOST_ROOMS);

function follow() {
	const rooms = followed()
		.sort()
		.map((room) => ({ room, token: held(room).token ?? held(room).host }));
	const key = recall("key");
	if (!socket && !retry) {
		if (rooms.length || key) connect();
		else if (!latest) publish({ games: [], tournaments: [] });
	}
	const wanted = JSON.stringify({ type: "follow", rooms, key });
	if (socket?.readyState !== WebSocket.OPEN || wanted === asked) return;
	asked = wanted;
	socket.send(wanted);
}

function connect() {
	socket = new WebSocket(new URL("v1/feed", document.baseURI).href.replace("http", "ws"));
	[asked, isSilent] = ["", false];
	socket.onopen = follow;
	socket.onclose = reconnect;
	socket.onmessage = ({ data }) => {
		const message = JSON.parse(data);
		isSilent = false;
		if (message.type !== "feed") return;
		failures = 0;
		tidyTokens(message);
		publish(message);
	};
}

function reconnect() {
	if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
	socket = undefined;
	retry = setTimeout(() => {
		retry = 0;
		follow();
	}, backOff(failures++));
}

/** Carries tokens on to rematches, once each, and lets go of rooms that are long gone. @param {Feed} feed */
function tidyTokens({ games }) {
	for (const id of followed()) {
		const game = games.find(({ room }) => room === id);
		const kept = held(id);
		if (!game) forgetIfOld(id);
		else if (game.next !== kept.next || game.owned !== kept.owned) {
			if (game.next) copyTokens(id, game.next);
			remember(`room:${id}`, { ...kept, next: game.next, owned: game.owned });
		}
	}
}

/** @param {Feed} feed */
function publish(feed) {
	latest = feed;
	for (const listener of [...listeners]) listener(feed);
}

setInterval(() => {
	if (socket && isSilent) return reconnect();
	isSilent = true;
	if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: "ping" }));
}, BEAT_MS);
onStored(follow);
follow();
