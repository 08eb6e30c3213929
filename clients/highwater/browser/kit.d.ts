// The public interface between a page and a game's view. It needs no other file.
// Each member is on a line of its own, because tests/released pins these lines.

export type Direction = "up" | "down" | "left" | "right";
/** A string always becomes text, never markup. */
export type Child = Node | string | number | false | null | undefined | Child[];
export type Timing = "turns" | "simulation" | "real-time" | "lasting";
/** A seat's number, every seat at once, or a spectator. */
export type Viewer = number | "all" | null;
/** The element that "button.primary" makes. */
export type Tag<S> = HTMLElementTagNameMap[TagName<S> & keyof HTMLElementTagNameMap];
type TagName<S> = S extends `${infer T}.${string}` ? T : S;

export interface GameEvent {
	kind: string;
	text: string;
	private_to?: number[];
}

export interface Change<Event = GameEvent> {
	events: Event[];
	/** Do not animate: the state does not follow from the last, or the tab is hidden. */
	jump: boolean;
}

export interface Result {
	reason: string;
	winner: number | null;
	scores: number[];
	outcomes: (string | null)[];
	ranks?: number[];
}

export interface RoomState<Game = unknown, Private = unknown> {
	status: "waiting" | "playing" | "finished";
	seats: ({ name: string; bot: boolean } | null)[];
	turn: number | null;
	legal: unknown[] | null;
	paused: boolean;
	result: Result | null;
	/** What the rules' `view` gave. */
	game: Game;
	/** The `private_view` of the seat that `room.viewer` names. It is empty until play begins. */
	private?: Partial<Private>;
	/** Every seat's, when `room.viewer` is "all". */
	revealed?: Partial<Private>[];
	/** Each seat's team. */
	teams?: number[];
	/** The seats that have left a game that went on. */
	left?: number[];
}

/** What a view is given. It is the same in a live room, a replay and a thumbnail. */
export interface Room<Game = unknown, Options = unknown, Private = unknown> {
	readonly mode: "live" | "replay" | "thumbnail";
	readonly game: string;
	readonly timing: Timing;
	readonly options: Options;
	/** Changed in place or replaced: read it afresh, and copy what you want to compare later. */
	readonly state: RoomState<Game, Private>;
	/** Our seat, or null for anyone who can only look. */
	readonly seat: number | null;
	/** The seats played here: two when a keyboard is shared. */
	readonly localSeats: number[];
	/** Whose secrets `state` shows. It can change, with a `jump`. */
	readonly viewer: Viewer;
	/** The seats that must act. */
	readonly waiting: number[];
	/** Where the game is drawn. */
	readonly stage: HTMLElement;
	/** For cards beside the stage. A thumbnail does not show it. */
	readonly panel: HTMLElement;
	/** How many times faster than life a replay runs. */
	readonly speed: number;
	/** Aborted when the view is removed. */
	readonly signal: AbortSignal;
	/** What a local seat may send: nothing while it may not act, and null if the game has no list. */
	legalFor(seat: number | null): unknown[] | null;
	/** Sends an action, once. A refusal is shown to the user, and gives false. */
	act(action: unknown, seat?: number | null): Promise<boolean>;
	/** Whether a seat's last action has yet to show in `state`. */
	busy(seat?: number | null): boolean;
	/** Adds a listener, which is called after the view's `update`. */
	onUpdate(listener: (change: Change) => void): void;
	/** Plays pitches in Hz, except in a thumbnail. */
	sound(pitches: number[], seconds?: number, type?: OscillatorType): void;
}

/** An element that `rows` by `cols` cells fill, but for a `margin` all round, which is in cells. */
export interface GridArea {
	element: Element;
	rows: number;
	cols: number;
	margin?: number;
}

/** What `mount(room)`, which `view.js` exports, returns. */
export interface View<Event = GameEvent> {
	/** Called for every state, the first too, up to 1000 times a second. */
	update(change: Change<Event>): void;
	/** Replaces the usual status line during play, when it returns text. */
	status?(): string | undefined;
	/** Shown beside a seat's name, such as its score. */
	seatNote?(seat: number): Child;
	/** Where the board's cells are just now, so that a replay can draw a bot's marks on them. */
	grid?(): GridArea | null;
	/** Each seat's score in `room.state`, for the chart of a game that was played on a server. */
	scores?(): number[];
	/** The view lists and announces events by itself. */
	ownEvents?: boolean;
}

/** Makes an element: `h("button.primary", { onclick }, "Go")`. Functions are listeners; the rest, attributes. */
export function h<S extends string>(spec: S, props?: Record<string, unknown>, ...children: Child[]): Tag<S>;
/** Replaces an element's children. */
export function fill<E extends Element>(element: E, ...children: Child[]): E;
/** Gives a function that refills an element only when its key changes, so that focus survives. */
export function keyed(element: Element): (key: unknown, build: () => Child) => void;
export function button(label: Child, task: (event: Event) => unknown, classes?: string): HTMLButtonElement;
/** Says something to screen readers only. */
export function announce(text: string): void;
/** Whether a key is free for a game: not a shortcut, nor meant for a field. */
export function isGameKey(event: KeyboardEvent): boolean;
/** Gives a function that runs `task` once before the next frame, however often it is called. */
export function perFrame(task: (now: number) => void): () => void;

export type Context = CanvasRenderingContext2D;
/** Works in the canvas's units, and returns true to be called for the next frame too. */
export type Draw = (ctx: Context, now: number) => unknown;
export interface Board {
	canvas: HTMLCanvasElement;
	redraw(): void;
}
/** A canvas of `cols` by `rows` units that fits the stage and is sharp on any screen. */
export function sharpCanvas(room: Room, cols: number, rows: number, draw: Draw): Board;
/** A design token, such as "ink" or "seat0" to "seat7", in the present theme. */
export function colour(token: string): string;
export function disc(ctx: Context, fill: string, x: number, y: number, r: number): void;
/** Centred text, `size` units high, in the current fill. */
export function label(ctx: Context, text: string, x: number, y: number, size: number): void;
export function reducedMotion(): boolean;

export interface SteerOptions {
	seat?: number | null;
	/** Key codes for up, down, left and right, in any number of sets of four. */
	keys?: string[];
	/** What to send. Null drops the move. */
	action?: (direction: Direction) => unknown;
	/** Whether directions mean anything just now. */
	active?: () => boolean;
	/** Called when `queued` changes. */
	changed?: () => void;
}
export interface Steering {
	readonly queued: Direction | null;
	/** Buttons for touch screens, to put under the board. */
	readonly pad: HTMLElement;
}
export const ARROWS: string[];
export const WASD: string[];
/** Steers a seat by keys, swipes on `surface` and a pad. One move waits for its turn, and the latest wins. */
export function steer(room: Room, surface: HTMLElement | null, how?: SteerOptions): Steering;
