// The public types of kit.d.ts as globals, and what only the client's own views may use besides.

type Pos = [row: number, col: number];
type Context = import("./kit.js").Context;
type Direction = import("./kit.js").Direction;
type Child = import("./kit.js").Child;
type Viewer = import("./kit.js").Viewer;
type Change<Event = GameEvent> = import("./kit.js").Change<Event>;
/** `ownEnding` says that the view shows how the game ended by itself. */
type View<Event = GameEvent> = import("./kit.js").View<Event> & { ownEnding?: boolean };
type PublicRoom<G = unknown, O = unknown, P = unknown> = import("./kit.js").Room<G, O, P>;
type Mark = { cells: Pos[]; label?: string };
/** What a bot said about one position of a replay. */
type Thought = {
	seat: number;
	position: number;
	marks: Mark[];
	ms?: number;
	note?: string;
	printed?: string;
	fault?: string;
};
/** `partner` is the token of a second player at this keyboard. */
type Tokens = { token?: string; host?: string; partner?: string };

interface Room<Game = unknown, Options = unknown, Private = unknown>
	extends PublicRoom<Game, Options, Private> {
	readonly id: string;
	readonly state: RoomState<Game, Private>;
	readonly tokens: Tokens;
	/** Set this to replace the tab's title. */
	title: string;
	/** Calls one of this room's routes, such as "transfer". */
	call<M extends string, P extends string>(
		method: M,
		path: P,
		body?: object,
		token?: string,
	): Reply<M, `rooms/${string}/${P}`>;
	storeTokens(tokens: Tokens): void;
}

/** `styles` is loaded before `mount`, and `saves` says that the game has save files. */
type ViewModule = { mount(room: Room): View; styles?: URL; saves?: boolean };
