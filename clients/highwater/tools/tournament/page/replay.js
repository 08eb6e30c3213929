// One game, stepped from its board and its moves, and drawn. The report inlines this file and
// report.js as one script.

/** @typedef {{rows: string[], starts: number[][], scores: number[], turn: number, owners: string[] | null}} Board */
/** @typedef {{winner: number | null, scores: number[], ending: string, moves: string, faults: boolean[]}} Game */
/** @typedef {{round: number, names: string[], board: Board, games: Game[]}} Match */

/** @type {Record<string, number[]>} */
const STEPS = { u: [-1, 0], d: [1, 0], l: [0, -1], r: [0, 1] };
const BOARD_PIXELS = 1100;

// biome-ignore lint/correctness/noUnusedVariables: report.js uses it
class Replay {
	/** @param {Board} board @param {string} moves @param {number} cellPoints */
	constructor(board, moves, cellPoints) {
		this.board = board;
		this.moves = moves;
		this.cellPoints = cellPoints;
	}

	/** The position after a number of moves. Every one of them was legal. @param {number} count */
	after(count) {
		const { rows, starts, scores, turn, owners } = this.board;
		const cells = rows.map((row, y) => [...row].map((cell, x) => owners?.[y][x].trim() || cell));
		const players = starts.map(([y, x], seat) => ({ y, x, score: scores[seat], step: STEPS.r }));
		for (let move = 0; move < count; move++) {
			const seat = (turn + move) % 2;
			const player = players[seat];
			player.step = STEPS[this.moves[move]];
			player.y = (player.y + player.step[0] + rows.length) % rows.length;
			player.x = (player.x + player.step[1] + rows[0].length) % rows[0].length;
			if (cells[player.y][player.x] === ".") {
				cells[player.y][player.x] = `${seat}`;
				player.score += this.cellPoints;
			}
		}
		return { cells, players };
	}

	/** Draws the position, and gives the scores. @param {HTMLCanvasElement} canvas @param {number} count */
	draw(canvas, count) {
		const { cells, players } = this.after(count);
		const [rows, cols] = [cells.length, cells[0].length];
		const size = Math.floor(BOARD_PIXELS / Math.max(rows, cols));
		Object.assign(canvas, { width: (cols + 0.5) * size, height: (rows + 0.5) * size });
		const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		const style = getComputedStyle(canvas);
		const [board, wall, reef, dot, ...seats] = ["board", "wall", "reef", "muted", "seat0", "seat1"].map(
			(name) => style.getPropertyValue(`--${name}`),
		);
		ctx.setTransform(size, 0, 0, size, size * 0.75, size * 0.75);
		tile(ctx, board, -0.75, -0.75, cols + 0.5, rows + 0.5, 0.3);
		drawWalls(ctx, cells, wall, 0.41);
		drawWalls(ctx, cells, reef, 0.32);
		cells.forEach((row, y) => {
			row.forEach((cell, x) => {
				ctx.globalAlpha = cell === "." ? 1 : 0.5;
				if (cell === ".") tile(ctx, dot, x - 0.1, y - 0.1, 0.2, 0.2, 0.1);
				else if (cell === "0" || cell === "1")
					tile(ctx, seats[+cell], x - 0.38, y - 0.38, 0.76, 0.76, +cell ? 0.06 : 0.38);
			});
		});
		ctx.globalAlpha = 1;
		players.forEach(({ y, x, step }, seat) => {
			ctx.save();
			ctx.translate(x, y);
			ctx.rotate(Math.atan2(step[0], step[1]));
			drawPlayer(ctx, seats[seat], seat === 1, count % 8 < 4 ? 0.7 : 0.3);
			ctx.restore();
		});
		return players.map((player) => player.score);
	}
}

/** @param {CanvasRenderingContext2D} ctx @param {string} fill @param {[number, number, number, number, number]} box */
function tile(ctx, fill, ...box) {
	ctx.beginPath();
	ctx.roundRect(...box);
	ctx.fillStyle = fill;
	ctx.fill();
}

/** Each obstacle reaches to the next, which joins them up. @param {CanvasRenderingContext2D} ctx @param {string[][]} cells @param {string} fill @param {number} half */
function drawWalls(ctx, cells, fill, half) {
	const isWall = (/** @type {number} */ y, /** @type {number} */ x) => +(cells[y]?.[x] === "#");
	cells.forEach((row, y) => {
		row.forEach((_, x) => {
			if (!isWall(y, x)) return;
			const [right, down] = [isWall(y, x + 1), isWall(y + 1, x)];
			const block = right & down & isWall(y + 1, x + 1);
			tile(ctx, fill, x - half, y - half, 2 * half + right, 2 * half + block, half - 0.17);
			if (down) tile(ctx, fill, x - half, y - half, 2 * half, 2 * half + 1, half - 0.17);
		});
	});
}

/** The second seat is square, so that colour is not the only difference. @param {CanvasRenderingContext2D} ctx @param {string} fill @param {boolean} square @param {number} gape */
function drawPlayer(ctx, fill, square, gape) {
	ctx.beginPath();
	ctx.moveTo(-0.1, 0);
	if (square) {
		const corners = [
			[1, gape],
			[1, 1],
			[-1, 1],
			[-1, -1],
			[1, -1],
			[1, -gape],
		];
		for (const [x, y] of corners) ctx.lineTo(x * 0.54, y * 0.54);
	} else ctx.arc(0, 0, 0.62, gape, -gape);
	ctx.closePath();
	Object.assign(ctx, { fillStyle: fill, strokeStyle: "#07111b", lineWidth: 0.1, lineJoin: "round" });
	ctx.fill();
	ctx.stroke();
}
