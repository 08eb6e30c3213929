type CaptureRoom = Room<CaptureGame, { rounds: number; seats: number; camping: boolean }, CapturePrivate>;
type CaptureEvent = GameEvent & { pos?: Pos; points?: number; by?: number };

interface CaptureCharacter {
	guess: Pos;
	respawn: Pos;
	points: number;
	kills: number;
	deaths: number;
	was_killed: boolean;
}

interface CaptureGame {
	walls: string[];
	/** By the team that defends it. */
	food: Pos[][];
	characters: CaptureCharacter[];
	scores: number[];
	round: number;
	mover: number;
}

interface CapturePrivate {
	/** By character, and null for one that is out of sight. */
	positions: (Pos | null)[];
	shaded: { pos: Pos; age: number }[];
}
