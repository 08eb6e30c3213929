type PetRoom = Room<Pet>;
type PetEvent = GameEvent & { food?: number };
type DiaryEntry = { age_h: number; text: string };
type MenuItem = { do: string; label: string; help: string; refusal: string | null; owner_only: boolean };
type PetWords = Record<"name" | "species" | "stage" | "activity" | "mood" | "feeling", string>;
type PetFigures = Record<"age_h" | "life" | "fullness" | "stamina" | "cash" | "high_score", number>;

interface Pet extends PetWords, PetFigures {
	menu: MenuItem[];
	foods: { name: string; price: number; gives: string; lock: string | null }[];
	sleep: { left_s: number; warning: boolean } | null;
	fetch: { yard: string[]; pos: Pos; moves_left: number; points: number } | null;
	guess: { low: number; high: number; tries_left: number; tried: number[]; hint: string | null } | null;
	diary: DiaryEntry[];
	/** By seat, what has happened since it last acted. */
	meanwhile: { text: string; unread: number }[];
}
