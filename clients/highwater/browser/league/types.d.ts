type Trial = { room: string; outcome: string | null; scores: number[]; fault: string };
type Counts = Pick<Tally, "wins" | "draws" | "losses">;
type BotVersion = Counts & {
	number: number;
	file_name: string;
	submitted_at: number;
	status: "waiting" | "working" | "broken";
	trial: Trial | null;
	rating: number | null;
	uncertainty: number | null;
};
type BotView = {
	player: Player;
	active: number | null;
	settled: boolean;
	versions: BotVersion[];
	opponents: (Counts & { id: string; name: string })[];
	live_games: string[];
};
type LeagueMember = { player: Player; version: number | null; settled: boolean };
type LeagueView = {
	game: string;
	bots: LeagueMember[];
	runners: number;
	waiting: number;
	clock: { move_s: number; bank_s: number };
	submission_bytes: number;
};
type BotFile = { file_name: string; base64: string };
type BotNotes = { thoughts: { seq: number }[]; fault: string; log: string };
type EnteredBots = {
	deadline: number | null;
	frozen: boolean;
	runners: number;
	entries: { player: string; name: string; version: number | null }[];
};
