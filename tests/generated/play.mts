// Compiled against the types that openapi-typescript makes, and then run with the server's address.

import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";
import { connect } from "./highwater.mjs";

declare const process: { argv: string[] };
type Schemas = components["schemas"];

const api = createClient<paths>({ baseUrl: process.argv[2] });
const bearing = (token?: string | null) => ({ Authorization: `Bearer ${token}` });

const { data: made } = await api.POST("/v1/rooms", {
	body: { game: "pacman-duel", name: "left", options: { rows: 10 } },
});
if (!made) throw new Error("no room");
const params = { path: { id: made.id } };
const { data: second } = await api.POST("/v1/rooms/{id}/seats", { params, body: { name: "right" } });

const { data: room } = await api.GET("/v1/rooms/{id}", { params });
if (!room?.state.legal) throw new Error("nobody's turn");
const { data: applied } = await api.POST("/v1/rooms/{id}/actions", {
	params,
	headers: bearing(made.token),
	body: { action: room.state.legal[0], id: 1 },
});
if (room.game !== "pacman-duel") throw new Error("another game");
const rows: number = room.state.game.board.length;

// The JavaScript client takes the same types.
const live = await connect<Schemas["PacmanDuelView"], Schemas["PacmanDuelAction"]>(made.url, {
	token: second?.token,
});
await live.act(live.state.legal?.[0] ?? "up");
const scores: number[] = live.state.game.players.map((player) => player.score);
live.close();
console.log(JSON.stringify({ rows, duplicate: applied?.duplicate, scores }));

export const sent: Schemas["RoomClientMessage"][] = [{ type: "hello" }, { type: "act", id: 1, action: "up" }];
export const followed: Schemas["FeedClientMessage"] = { type: "follow", rooms: [{ room: "", token: "" }] };
export const bought: Schemas["PetAction"] = { do: "buy", food: 1 };
export const calls = (message: Schemas["FeedServerMessage"]) =>
	message.type === "feed" && message.games.map((game) => game.seats[0]?.name);
export const heading = (message: Schemas["RoomServerMessage"]) =>
	message.type === "snapshot" && message.game === "light-cycles" && message.state.game.cycles[0].heading;

export function mistakes() {
	// @ts-expect-error
	const inWords: Schemas["NewRoom"] = { game: "pacman-duel", options: { rows: "ten" } };
	// @ts-expect-error
	const misspelt: Schemas["NewRoom"] = { game: "pacman-duel", options: { rowz: 10 } };
	// @ts-expect-error
	const noFood: Schemas["PetAction"] = { do: "buy" };
	// @ts-expect-error
	live.act("north");
	// @ts-expect-error
	return [inWords, misspelt, noFood, room?.game === "pet" && room.state.game.board];
}
