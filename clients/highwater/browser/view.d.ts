// All that passes between a page and a game's view. docs/views.md explains each member.

type Pos = [row: number, col: number];
type Context = CanvasRenderingContext2D;
type Direction = "up" | "down" | "left" | "right";
type Child = Node | string | number | false | null | undefined | Child[];
/** `partner` is the token of a second player at this keyboard. */
type Tokens = { token?: string; host?: string; partner?: string };
/** `jump` means "do not animate": the state does not follow from the last, or the tab is hidden. */
type Change<Event = GameEvent> = { events: Event[]; jump: boolean };

/** What a view is given. It is the same in a live room, a replay and a thumbnail. */
interface Room<Game = unknown, Options = unknown> {
	readonly mode: "live" | "replay" | "thumbnail";
	readonly id: string;
	readonly game: string;
	readonly timing: Timing;
	readonly options: Options;
	/** Changed in place: copy whatever you want to compare later. */
	readonly state: RoomState<Game>;
	/** Our seat, or null for anyone who can only look. */
	readonly seat: number | null;
	/** The seats played here: two when a keyboard is shared. */
	readonly localSeats: number[];
	readonly tokens: Tokens;
	/** Where the game is drawn. */
	readonly stage: HTMLElement;
	/** For cards beside the stage. A thumbnail does not show it. */
	readonly panel: HTMLElement;
	/** How many times faster than life a replay runs. */
	readonly speed: number;
	/** Aborted when the view is removed. */
	readonly signal: AbortSignal;
	/** Set this to replace the tab's title. */
	title: string;
	/** Sends an action, once. A refusal is shown to the user, and gives false. */
	act(action: unknown, seat?: number | null): Promise<boolean>;
	/** Whether a seat's last action has yet to show in `state`. */
	busy(seat?: number | null): boolean;
	/** Calls one of this room's routes, such as "transfer". */
	call<M extends string, P extends string>(
		method: M,
		path: P,
		body?: object,
		token?: string,
	): Reply<M, `rooms/${string}/${P}`>;
	storeTokens(tokens: Tokens): void;
	/** Adds a listener, which is called after the view's `update`. */
	onUpdate(listener: (change: Change) => void): void;
	/** Plays pitches in Hz, except in a thumbnail. */
	sound(pitches: number[], seconds?: number, type?: OscillatorType): void;
}

interface View<Event = GameEvent> {
	/** Called for every state, the first too, up to 1000 times a second. */
	update(change: Change<Event>): void;
	/** Replaces the usual status line during play, when it returns text. */
	status?(): string | undefined;
	/** Shown beside a seat's name, such as its score. */
	seatNote?(seat: number): Child;
	/** The view lists and announces events by itself. */
	ownEvents?: boolean;
}

/** `styles` is loaded before `mount`, and `saves` says that the game has save files. */
type ViewModule = { mount(room: Room): View; styles?: URL; saves?: boolean };
