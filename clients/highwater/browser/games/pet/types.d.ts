type PetRoom = Room<Pet, { speed: number }>;
type PetEvent = GameEvent & { food?: number; trick?: string; record?: boolean };
type DiaryEntry = { age_h: number; text: string };
type MenuItem = { do: string; label: string; help: string; refusal: string | null; owner_only: boolean };
type PetWords = Record<"name" | "species" | "stage" | "activity" | "mood" | "feeling", string>;
type PetFigures = Record<"age_h" | "life" | "fullness" | "stamina" | "cash" | "high_score", number>;

interface Pet extends PetWords, PetFigures {
	menu: MenuItem[];
	foods: { name: string; price: number; gives: string; warning?: string; lock: string | null }[];
	sleep: { left_s: number; warning: boolean } | null;
	fetch: { yard: string[]; pos: Pos; moves_left: number; points: number; name?: string } | null;
	guess: { low: number; high: number; tries_left: number; tried: number[]; hint: string | null } | null;
	garden?: Garden;
	diary: DiaryEntry[];
	/** By seat, what has happened since it last acted. */
	meanwhile: { text: string; unread: number }[];
}

type GardenItem = { id: string; name: string; lock: string | null };
interface Garden {
	things: (GardenItem & { price: number; owned: boolean })[];
	tricks: (GardenItem & { tip: number; known: boolean })[];
	yard: { name: string };
	notes: Record<string, string>;
	new: string[];
}

/** `key` picks it, where that is not its place in the list. */
type ChoiceLook = { note?: Child; off?: string | null; icon?: Node; isNew?: boolean; key?: string };
type Choice = { label: string; run: () => unknown } & ChoiceLook;
type MenuPage = [heading: string, text: Child, choices: Choice[]];
