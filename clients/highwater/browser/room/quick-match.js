// Pairing strangers. People who press together each make a room, so whoever waits keeps looking,
// and moves to an older room. The oldest stays where it is, so two never swap places.

import { go } from "../kit/router.js";
import { forget, heldRooms } from "../kit/storage.js";
import { listRooms, sleep } from "../net/api.js";
import { LiveRoom } from "../net/live-room.js";
import { closeRoom, sit, startRoom } from "./start.js";

/** The room that a quick match has led to, and its game. @type {{id: string, info: GameInfo, isGuest?: boolean} | undefined} */
let match;

/** Whether somebody is in a room right now, waiting for the usual game. @param {string} id */
async function isAttended(id) {
	const peek = new AbortController();
	/** @type {RoomMessage} */
	const first = await new Promise((see) => new LiveRoom(id, undefined, peek.signal, see));
	peek.abort();
	return first.type === "snapshot" && !first.custom && first.online.includes(true);
}

/** @param {GameInfo} info */
const oldestFirst = async (info) => (await listRooms(`game=${info.name}&status=waiting&limit=20`)).reverse();

/** Goes to the first of these rooms that will do. @param {GameInfo} info @param {RoomListing[]} open */
async function joinAny(info, open, isWanted = () => true) {
	for (const { id, locked } of open) {
		if (locked || heldRooms().includes(id) || !(await isAttended(id)) || !isWanted()) continue;
		try {
			await sit(id, info.name);
			match = { id, info, isGuest: true };
			go(`r/${id}`, location.pathname.includes("/r/"));
			return true;
		} catch (error) {
			if (!["room_full", "no_such_room"].includes(/** @type {Refusal} */ (error).code)) throw error;
		}
	}
}

/** Joins whoever has waited longest, or waits for whoever comes next. @param {GameInfo} info */
export async function quickMatch(info) {
	const open = await oldestFirst(info);
	if (await joinAny(info, open)) return;
	const own = open.find(({ id }) => heldRooms().includes(id));
	if (own) go(`r/${own.id}`);
	else match = { id: await startRoom(info), info };
}

/** For as long as we wait alone in a room that a quick match made. @param {ShownRoom} room */
export async function keepLooking(room) {
	const { id, signal } = room;
	const isAlone = () => !signal.aborted && room.state.seats.filter(Boolean).length === 1;
	for (let wait = 500; match?.id === id && !match.isGuest && isAlone(); wait *= 2) {
		const open = await oldestFirst(match.info);
		const older = open.slice(0, open.findIndex((room) => room.id === id) + 1);
		if (await joinAny(match.info, older, isAlone)) return closeRoom(room);
		await sleep(wait);
	}
}

/** Starts over if this room's host moved on just as we sat down. @param {string} id */
export function matchAgain(id) {
	if (match?.id !== id || !match.isGuest) return;
	forget(id);
	return quickMatch(match.info);
}
