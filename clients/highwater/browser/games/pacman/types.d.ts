type PacmanRoom = Room<PacmanGame, { wrap: boolean; ticks_per_s?: number }>;
type Maze = { board: number[][]; wrap: boolean };
type PacmanEvent = GameEvent & { pos?: Pos; points?: number };
type PacmanPlayer = { pos: Pos; score: number; power?: number; dir?: Direction; queued?: Direction | null };
type Ghost = { pos: Pos; mode: string; name?: string; dir?: Direction; target?: Pos | null };
type ArcadeExtras = { lives: number; tick: number; waiting: boolean; blinking: boolean };

interface PacmanGame extends Partial<ArcadeExtras> {
	board: number[][];
	players: PacmanPlayer[];
	ghosts: Ghost[];
	/** In a duel, the seat that took each cell, or -1. */
	owners?: number[][];
	stall_in?: number | null;
}
