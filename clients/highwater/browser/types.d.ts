// The pages' own types. What views use is in view.d.ts, and what the server sends in net/types.d.ts.

type ShownRoom = import("./room/shown-room.js").ShownRoom;
type LiveRoom = import("./net/live-room.js").LiveRoom;
type Refusal = import("./net/api.js").Refusal;
type Tag<S> = import("./kit.js").Tag<S>;
/** Where the view of another package's game is: `script` is anything that `import` takes. */
type PackagedView = { script: string; styles?: URL };
/** Fills a page. `signal` is aborted on leaving it, and `id` is from its path. */
type Page = (page: HTMLElement, signal: AbortSignal, id: string) => Promise<void>;

/** What this browser keeps about a room. `options` are as they were sent, a board's text included. */
type StoredRoom = Tokens & { game?: string; options?: Fields; at?: number };
type Stored = {
	name: string;
	key: string;
	keyUnsaved: boolean;
	event: string;
	dark: boolean;
	muted: boolean;
} & {
	[room: `room:${string}`]: StoredRoom;
	/** Bots being written in the league's page, by game. */
	drafts: Record<string, { name: string; text: string }>;
};
/** Who takes the other seats: a house bot all of them, or a second player at this keyboard one. */
type Company = { bot?: string; partner?: boolean };
