// What the server sends, as far as this client reads it.

type Fields = Record<string, unknown>;
type Status = "waiting" | "playing" | "finished";
type Timing = import("../kit.js").Timing;
type Seat = RoomState["seats"][number];
type Result = import("../kit.js").Result;
type GameEvent = import("../kit.js").GameEvent;
/** With no value, it deletes. */
type Op = [path: (string | number)[], value?: unknown];

type PublicState<Game, Private> = import("../kit.js").RoomState<Game, Private>;
interface RoomState<Game = unknown, Private = unknown> extends PublicState<Game, Private> {
	waiting?: number[];
	open_viewing?: true;
	next: string | null;
	ending?: string;
	rematch?: boolean[];
	same_seed?: true;
	pace?: { steps_per_s: number; repeat: boolean };
}

/** A local copy of a room, which a socket or a replay keeps current. */
type Mirror = {
	id: string;
	game: string;
	seq: number;
	state: RoomState;
	options: Fields;
	timing: Timing;
	viewer?: Viewer;
};

// Socket messages

type Clock = {
	running: boolean;
	move_ms: number;
	bank_ms: number[];
	elapsed_ms: number;
	began_ms?: number[];
	show_up_ms?: number;
	waited_ms?: number;
};
type ChatLine = { seat: number; name: string; text: string };
type Presence = { online: boolean[]; watchers: number };
type Welcome = {
	room: string;
	seat: number | null;
	last_id: number | null;
	custom: boolean;
	chat: ChatLine[];
};
type Snapshot = { type: "snapshot"; clock: Clock | null } & Omit<Mirror, "id"> & Welcome & Presence;
type Diff = { type: "diff"; seq: number; ops: Op[]; events?: GameEvent[]; by?: Mover; clock?: Clock };
type Mover = [seat: number, id: number | null];
/** What each holder of a token may do, besides playing. */
type Choices = { seats: string[][]; host: string[]; anyone: string[] };
type ServerMessage =
	| ({ type: "choices" } & Choices)
	| Snapshot
	| Diff
	| ({ type: "chat" } & ChatLine)
	| ({ type: "presence" } & Presence)
	| { type: "ack"; id: number }
	| { type: "error"; code: string; message: string; id?: number; last_id?: number };
/** A message, or a change of the connection. */
type RoomMessage = ServerMessage | { type: "offline" } | { type: "closed"; code: number };
type ClientMessage =
	| { type: "ping" | "sync" | "choices" }
	| { type: "chat"; text: string }
	| { type: "act"; id: number; action: unknown };

// The feed

type OwnGame = Owned & {
	room: string;
	game: string;
	status: Status;
	seats: Seat[];
	seat: number | null;
	call?: "begin" | "move" | "rematch";
	result?: Result;
	next?: string;
	event?: string;
	made_at?: number;
};
type Entry = { id: string; name: string; stage: Status | "out" };
type Feed = { games: OwnGame[]; tournaments: Entry[] };

// REST

type Schema = Partial<
	Record<"$ref" | "title" | "description" | "contentMediaType", string> &
		Record<"minimum" | "maximum", number> &
		Record<"anyOf" | "oneOf" | "prefixItems", Schema[]> &
		SchemaShape & { default: unknown; const: unknown; enum: unknown[] }
>;
type SchemaShape = { type: string | string[]; items: Schema; properties: Properties; required: string[] };
type Properties = { [name: string]: Schema };
type ApiBody = { content?: Record<string, { schema?: Schema }> };
type ApiOperation = Record<"operationId" | "summary" | "description", string> & {
	tags: string[];
	parameters: (Record<"name" | "in" | "description", string> & { schema: Schema })[];
	requestBody?: ApiBody;
	responses: Record<string, ApiBody>;
};
type ApiSocket = { summary: string; client: Schema; server: Schema };
type ApiDocument = {
	info: Record<"title" | "version" | "description", string>;
	tags: { name: string; description: string }[];
	paths: Record<string, Record<string, ApiOperation>>;
	"x-websockets": Record<string, ApiSocket>;
	components: { schemas: Properties };
};

type GameName = { name: string; title: string; house_bots: string[] };
/** Seat 0 owns the room, and cannot resign. */
type Owned = { owned?: true };
type RoomSettings = { options?: Fields; clock?: Fields | null; pace?: Fields; daily?: true };
type Preset = { name: string; title: string; seats: number; settings: RoomSettings };
type GameExtras = {
	clock?: Fields;
	presets?: Preset[];
	study?: true;
	secrets?: true;
	browser_files?: string[];
};
type GameInfo = GameName &
	Owned &
	GameExtras & { summary: string; seats: number; timing: Timing; options: Schema };
type RoomFacts = Owned & { id: string; game: string; timing: Timing; listed: boolean; locked: boolean };
type RoomListing = RoomFacts & { status: Status; seats: Seat[]; channel: boolean; watchers: number };
type RoomDetails = RoomFacts & {
	url: string;
	seed?: Seed;
	custom: boolean;
	event?: string;
	day?: string;
	state: RoomState;
};
type Seed = number | string;

type Rating = { rating: number; uncertainty: number };
type Tally = { name: string; bot: boolean; wins: number; draws: number; losses: number };
type Player = Tally & Rating & { id: string };
type Credentials = { player: Player; key: string };
type Account = { player: Player; has_key: boolean };
type Ladder = {
	players: Player[];
	total: number;
	waiting: number;
	game: string;
	games: string[];
	seats: number;
};
type TableMate = { id: string; name: string; rank: number; partner: boolean };
type Opponent = { opponent: string; opponent_name: string; rank?: number; others?: TableMate[] };
type RatedGame = Rating &
	Opponent & { number: number; room: string; outcome: string } & Pick<Result, "reason" | "scores">;
type Progress = { status: Status; round: number; rounds: number; entries: number };
type Format = "swiss" | "round-robin" | "knockout";
type Lineup = { game: string; seats: number; match_games: number; teams?: number[] };
type Tournament = Progress &
	Lineup & { id: string; name: string; url: string; organiser: string; format: Format } & TournamentTimes;
type TournamentTimes = { clock: { move_s: number; bank_s: number }; show_up_s: number };
type TieBreak = { tie_break?: "forfeits" | "strength" | "margin" | "draw" };
type Standing = Tally & {
	out_in_round?: number;
	player: string;
	rank: number;
	points: number;
	strength: number;
	margin: number;
};
type Pairing = TieBreak & { round: number; table: number; players: (string | null)[]; through: string[] };
type Match = Pairing & { rooms: string[]; points: number[]; finished: boolean; winner: string | null };
type TournamentView = TieBreak & {
	winner?: string;
	tournament: Tournament;
	standings: Standing[];
	matches: Match[];
	rules: string[];
};

type DailyEntry = { name: string; score: number };
type Study = { seeds: number[]; endings: string[]; figures: Record<string, number[]>; complete: boolean };

interface Replies {
	[route: `GET games/${string}/daily?${string}`]: { people: DailyEntry[]; bots: DailyEntry[] };
	[route: `POST games/${string}/study`]: Study;
	"GET server": { features: string[]; creators: string[] };
	"GET openapi.json": ApiDocument;
	"GET games": { games: GameInfo[] };
	"POST quick-match": { room: string | null; token?: string };
	"POST saves": { game: string; options: Fields };
	"POST text": { text: string };
	"POST rooms": { id: string; token?: string; host_token: string; warnings: string[] };
	[route: `GET ${"" | "admin/"}rooms?${string}`]: { rooms: RoomListing[]; cursor: string | null };
	[route: `GET rooms/${string}`]: RoomDetails;
	[route: `POST rooms/${string}/${"seats" | "claim" | "token"}`]: { token: string };
	[route: `POST rooms/${string}/transfer`]: { code: string; url: string; qr: string[]; expires_in_s: number };
	[route: `GET me?${string}`]: Player;
	"GET me/seats": { seats: { room: string; seat: number; event: string }[] };
	"POST me/key": Credentials;
	[route: `POST ${"" | "admin/"}accounts${string}`]: Credentials;
	[route: `GET admin/accounts?${string}`]: { accounts: Account[]; total: number };
	[route: `GET players/${string}`]: { player: Player; games: RatedGame[]; ladders: string[] };
	[route: `GET ladder?${string}`]: Ladder;
	[route: `POST ladder/next?${string}`]: { room: string | null };
	"GET tournaments": { tournaments: Tournament[] };
	"POST tournaments": Tournament;
	[route: `GET tournaments/${string}`]: TournamentView;
	[route: string]: unknown;
}
type Reply<Method extends string, Path extends string> = Promise<Replies[`${Method} ${Path}`]>;
