// What lies under the characters: the two halves, the walls and the food.

import { colour, disc } from "../../../kit.js";
import { WALL, wallPainter } from "../maze.js";
import { MAX_FOOD_AGE, secretsOf } from "./facts.js";

/** A team's colour for "figure", "floor", "rim" or "wall". @param {number} team @param {string} part */
export const teamColour = (team, part = "figure") => colour(`capture-${team ? "red" : "blue"}-${part}`);

/** Gives a painter for the halves. @param {string[]} walls */
export function halvesPainter(walls) {
	const board = walls.map((line) => [...line].map((symbol) => (symbol === "#" ? WALL : 0)));
	const [rows, cols] = [walls.length, walls[0].length];
	const border = (cols >> 1) - 0.5;
	const painters = [wallPainter(board), wallPainter(board)];
	/** @param {Context} ctx */
	return (ctx) => {
		painters.forEach((paintWalls, team) => {
			ctx.save();
			ctx.beginPath();
			ctx.rect(border, -1, team ? cols : -cols, rows + 2);
			ctx.fillStyle = teamColour(team, "floor");
			ctx.fill();
			ctx.clip();
			ctx.globalAlpha = 0.5;
			ctx.fillStyle = colour("ink");
			for (let y = 0.1; y < rows - 1; y += 0.5) ctx.fillRect(border - 0.03, y, 0.06, 0.28);
			ctx.globalAlpha = 1;
			paintWalls(ctx, teamColour(team, "rim"), teamColour(team, "wall"));
			ctx.restore();
		});
	};
}

/** Food in a ghost's shade has a ring, which closes when it is about to move. @param {Context} ctx @param {CaptureRoom} room */
export function drawFood(ctx, room) {
	for (const [row, col] of room.state.game.food.flat()) disc(ctx, colour("capture-food"), col, row, 0.17);
	if (room.options.camping) return;
	Object.assign(ctx, { strokeStyle: colour("capture-food"), lineWidth: 0.07, lineCap: "round" });
	for (const { pos, age } of secretsOf(room).flatMap(({ shaded = [] }) => shaded)) {
		if (age < MAX_FOOD_AGE / 5) continue; // a ghost that only passes by
		ctx.beginPath();
		ctx.arc(pos[1], pos[0], 0.32, -Math.PI / 2, (age / MAX_FOOD_AGE) * 2 * Math.PI - Math.PI / 2);
		ctx.stroke();
	}
}

/** The cells where an unseen character can be. @param {Context} ctx @param {Pos[]} cells @param {number} team */
export function drawPossible(ctx, cells, team) {
	ctx.beginPath();
	for (const [row, col] of cells) ctx.roundRect(col - 0.44, row - 0.44, 0.88, 0.88, 0.22);
	ctx.globalAlpha = 0.1 + 0.5 / Math.max(2, cells.length);
	ctx.fillStyle = teamColour(team);
	ctx.fill();
	ctx.globalAlpha = 1;
}

/** The way that a character came, fading behind it. @param {Context} ctx @param {Pos[]} way @param {number} team */
export function drawTrail(ctx, way, team) {
	ctx.save();
	Object.assign(ctx, { strokeStyle: teamColour(team), lineCap: "round", lineJoin: "round", lineWidth: 0.36 });
	ctx.globalAlpha = 0.09;
	for (let from = 0; from < way.length - 1; from++) {
		ctx.beginPath();
		for (const [row, col] of way.slice(from)) ctx.lineTo(col, row);
		ctx.stroke();
	}
	ctx.restore();
}
