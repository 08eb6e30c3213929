// What a state says, for whoever is looking. Characters are 0 to 3, and `n % 2` is the team.

export const TEAMS = ["Blue", "Red"];
export const [SIGHT, NOISE, KILL_POINTS, MAX_FOOD_AGE] = [5, 5, 5, 30];

/** @param {number} n */
export const nameOf = (n) => `${TEAMS[n % 2]} ${(n >> 1) + 1}`;

/** The team whose half a column is in. @param {CaptureGame} game @param {number} col */
export const ownerOf = ({ walls }, col) => +(col >= walls[0].length >> 1);

/** @param {Pos} a @param {Pos} b */
export const apart = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);

/** The private views on show: a seat's, everyone's or none. @param {CaptureRoom} room */
export const secretsOf = ({ state }) => state.revealed ?? (state.private ? [state.private] : []);

/** Where a character is, if the viewer has been told. @param {CaptureRoom} room @param {number} n */
export function exactPlace(room, n) {
	const { game, result } = room.state;
	// The rules end a game by showing everyone, but a game that is stopped from outside keeps its guesses.
	if (result && ["food_eaten", "rounds_played"].includes(result.reason)) return game.characters[n].guess;
	return secretsOf(room)
		.map(({ positions }) => positions?.[n])
		.find(Boolean);
}

/** The position in words, for whoever cannot see it. @param {CaptureRoom} room */
export function describe(room) {
	const { game, legal } = room.state;
	const places = game.characters.map(({ guess }, n) => {
		const exact = exactPlace(room, n);
		const [row, col] = exact ?? guess;
		const what = exact ? `a ${ownerOf(game, col) === n % 2 ? "ghost" : "Pac-Man"} at` : "unseen, near";
		return `${nameOf(n)} is ${what} row ${row}, column ${col}.`;
	});
	const [mover] = places.splice(game.mover, 1);
	return [mover, legal && `Open: ${legal.join(", ")}.`, ...places].filter(Boolean).join(" ");
}
