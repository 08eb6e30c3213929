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
	characters: { pos: Pos; exact: boolean }[];
	shaded: { pos: Pos; age: number }[];
}
