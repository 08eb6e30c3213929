// Highwater's JavaScript client. This file needs no other.
// Each member is on a line of its own, because tests/released pins these lines.

/** The server said no, or with the code "unavailable" gave no answer. */
export class Refusal extends Error {
	constructor(code: string, message: string, field?: string);
	code: string;
	/** The path of the value at fault, such as "options.rows". */
	field?: string;
}

export interface RequestOptions {
	body?: object;
	token?: string;
	signal?: AbortSignal;
}

export interface ConnectOptions {
	/** A seat's. Without one, you watch. */
	token?: string;
	/** The server sends the game's leaving action whenever the socket is lost. */
	parting?: boolean;
	/** Closes the room when it is aborted. */
	signal?: AbortSignal;
}

export interface JoinOptions extends Omit<ConnectOptions, "token"> {
	name: string;
	bot?: boolean;
	password?: string;
	/** An account's key, which makes the seat the account's. */
	key?: string;
}

export interface Result {
	reason: string;
	winner: number | null;
	scores: number[];
	outcomes: ("win" | "loss" | "draw" | null)[];
	ranks?: number[];
}

export interface State<Game = unknown, Action = unknown> {
	status: "waiting" | "playing" | "finished";
	seats: ({ name: string; bot: boolean } | null)[];
	turn: number | null;
	legal: Action[] | null;
	paused: boolean;
	result: Result | null;
	/** The id of the rematch, or of a simulation's next run. */
	next: string | null;
	game: Game;
	/** What only this seat may see. */
	private?: Record<string, unknown>;
	/** In a game with a state for each seat, the seats that must act. */
	waiting?: number[];
	teams?: number[];
	left?: number[];
	/** The result as a sentence. */
	ending?: string;
}

export interface GameEvent {
	kind: string;
	text: string;
}

export interface ChatLine {
	seat: number;
	name: string;
	text: string;
}

/** By its `type`, what an update has. All but the last two are the protocol's messages. */
export interface Updates {
	snapshot: { seq: number; online: boolean[]; watchers: number; chat: ChatLine[] };
	diff: { seq: number; events?: GameEvent[]; by?: [seat: number, id: number | null] };
	presence: { online: boolean[]; watchers: number };
	chat: ChatLine;
	error: { code: string; message: string };
	offline: object;
	closed: { failure: Refusal };
}
export type Update = { [Type in keyof Updates]: { type: Type } & Updates[Type] }[keyof Updates];

/** A room's mirror. It reconnects for as long as that takes. */
export interface Room<Game = unknown, Action = unknown> {
	readonly id: string;
	readonly game: string;
	readonly options: Record<string, unknown>;
	readonly seq: number;
	/** Changed in place or replaced: read it afresh, and copy what you want to keep. */
	readonly state: State<Game, Action>;
	/** Null for a spectator. */
	readonly seat: number | null;
	/** Keep it, to `connect` to the same seat again. */
	readonly token: string | undefined;
	readonly myTurn: boolean;
	readonly connected: boolean;
	/** Set once the room has ended for this client. */
	readonly failure: Refusal | null;
	/** Applies an action exactly once, whatever the network does, or rejects with a `Refusal`. */
	act(action: Action): Promise<void>;
	/** Sends what `move` gives on each of this seat's turns, and resolves with the final state. */
	play(move: (state: State<Game, Action>) => Action | Promise<Action>): Promise<State<Game, Action>>;
	/** Resolves once the condition holds, and rejects if the room ends first. */
	waitFor(condition: (state: State<Game, Action>) => unknown): Promise<State<Game, Action>>;
	/** Calls a listener just after each update is applied. Returns the way to stop. */
	listen(listener: (update: Update) => void): () => void;
	/** Sends a chat line. If the server refuses it, listeners get an "error". */
	say(text: string): void;
	/** Disconnects, and keeps the seat. Until then, a Node program does not end. */
	close(): void;
}

/** Takes a seat in the room of an invite link, and connects to it. */
export function join<Game, Action>(link: string | URL, options: JoinOptions): Promise<Room<Game, Action>>;
/** Follows the room of an invite link. Resolves once its state is here. */
export function connect<Game, Action>(link: string | URL, how?: ConnectOptions): Promise<Room<Game, Action>>;
/** Calls any route, and gives its JSON, its text, a `Blob`, or null if the reply is empty. */
// biome-ignore lint/suspicious/noExplicitAny: as with `Response.json`
export function request<Reply = any>(method: string, url: string | URL, how?: RequestOptions): Promise<Reply>;
