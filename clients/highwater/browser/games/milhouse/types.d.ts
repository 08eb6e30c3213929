type TownRoom = Room<
	TownGame,
	{ name: string; driven: boolean; trees: number; villains: boolean; max_steps: number }
>;
/** `stood` is where the tailor was when punched. */
type TownEvent = GameEvent & { at: Pos; stood?: Pos; says?: string; money?: number };
type House = { pos: Pos; has_pants: boolean };
type StoryLine = { step: number; kind?: string; text: string };

interface TownGame {
	step: number;
	town: string[][];
	houses: House[];
	phantoms: { pos: Pos | null }[];
	tailor: { pos: Pos; alive: boolean; money: number; pants: number; health: number };
	history: [step: number, money: number, health: number][];
	story: StoryLine[];
}
