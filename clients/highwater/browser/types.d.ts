// The pages' own types. What views use is in view.d.ts, and what the server sends in net/types.d.ts.

type ShownRoom = import("./room/shown-room.js").ShownRoom;
type LiveRoom = import("./net/live-room.js").LiveRoom;
type Refusal = import("./net/api.js").Refusal;
type Tag<S> = import("./kit.js").Tag<S>;
/** Where the view of another package's game is: `script` is anything that `import` takes. */
type PackagedView = { script: string; styles?: URL };
/** Fills a page. `signal` is aborted on leaving it, and `id` is from its path. */
type Page = (page: HTMLElement, signal: AbortSignal, id: string) => Promise<void>;

/** What this browser keeps about a room. */
type StoredRoom = Tokens & Owned & { game?: string; next?: string; at?: number };
/** A quick match. `at` is when it was last asked for, and `room` is what it has found. */
type Search = Record<"game" | "what" | "ticket", string> &
	Record<"since" | "at", number> & { preset?: string; room?: string };
type Stored = {
	name: string;
	key: string;
	keyUnsaved: boolean;
	event: string;
	dark: boolean;
	muted: boolean;
} & {
	search: Search;
	[preset: `preset:${string}`]: string;
	[room: `room:${string}`]: StoredRoom;
	/** Bots being written in the league's page, by game. */
	drafts: Record<string, { name: string; text: string }>;
};
/** Who takes the other seats: a house bot all of them, or a second player at this keyboard one. */
type Company = { bot?: string; partner?: boolean };
