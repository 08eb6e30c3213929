// biome-ignore lint/suspicious/noExplicitAny: the server's values, whose shapes it documents
type Wire = any;
type Pos = [row: number, col: number];
type Context = CanvasRenderingContext2D;
type Direction = "up" | "down" | "left" | "right";
type Child = Node | string | number | false | null | undefined | Child[];
type Tag<S> = S extends `${infer T}.${string}`
	? Tag<T>
	: HTMLElementTagNameMap[S & keyof HTMLElementTagNameMap];
/** Fills a page. `signal` is aborted on leaving it, and `id` is from its path. */
type Page = (page: HTMLElement, signal: AbortSignal, id: string) => Promise<void>;
type Table = import("./room/table.js").Table;
type LiveRoom = import("./net/live-room.js").LiveRoom;

interface RoomState {
	status: "waiting" | "playing" | "finished";
	seats: ({ name: string; bot: boolean } | null)[];
	turn: number | null;
	legal: Wire[] | null;
	paused: boolean;
	result: { reason: string; winner: number | null; scores: number[]; outcomes: (string | null)[] } | null;
	next: string | null;
	ending?: string;
	rematch?: boolean[];
	pace?: { steps_per_s: number; repeat: boolean };
	game: Wire;
}

/** A room as a socket or a replay shows it. */
interface Mirror {
	id: string;
	game: string;
	seq: number;
	state: RoomState;
	options: Wire;
	timing: "turns" | "simulation" | "real-time" | "lasting";
}

/** What this browser keeps about a room. */
interface Held {
	game?: string;
	token?: string;
	host?: string;
	/** The token of a second player at this keyboard. */
	partner?: string;
	/** The options as they were asked for, a board's text included. */
	options?: Wire;
	at?: number;
}

interface GameEvent {
	kind: string;
	text: string;
	[more: string]: Wire;
}

interface Change {
	events: GameEvent[];
	/** The state does not follow from the last one, or nobody is looking: do not animate. */
	jump: boolean;
}

interface View {
	/** Called for every state, the first too, up to 1000 times a second. */
	update(change: Change): void;
	/** Replaces the usual status line during play, when it returns text. */
	status?(): string | undefined;
	/** Shown beside a seat's name, such as its score. */
	seatNote?(seat: number): Child;
	/** The view lists and announces events by itself. */
	ownEvents?: boolean;
}

interface ViewModule {
	mount(table: Table): View;
	/** A stylesheet, loaded before `mount`. */
	styles?: URL;
	/** The game has save files. */
	saves?: boolean;
}
