// The town's pictures: layers of SVG paths on a grid of 20 by 20 to a cell.

import { colour } from "../../kit/canvas.js";

/** @typedef {[fill: string, path: Path2D][]} Sprite A fill without # names a colour token. */

/** @param {string[]} layers each a fill, a space and a path @returns {Sprite} */
const sprite = (...layers) =>
	layers.map((layer) => [layer.split(" ", 1)[0], new Path2D(layer.slice(layer.indexOf(" ")))]);
/** @param {number} x @param {number} y @param {number} r */
const dot = (x, y, r, tall = r) =>
	`M${x - r} ${y}a${r} ${tall} 0 1 0 ${2 * r} 0a${r} ${tall} 0 1 0 ${-2 * r} 0`;

const INK = "#1d2433";
const SKIN = "#f2c29b";
const SHADE = `#0003 ${dot(10, 18.6, 7, 1.6)}`;
const WALLS = "M3 9h14v10H3z";
const ROOF = "M1 10 5 2h10l4 8z";

/** @param {string} roof */
const house = (roof) =>
	sprite(
		"#0002 M2 18h17v2H2z",
		`milhouse-house ${WALLS}`,
		"#6b4a3a M13 .4h2.4V4H13z",
		`${roof} ${ROOF}`,
		"#0002 M1.7 8.6h16.6L19 11H1z",
		"#7a4e35 M12 13h3.6v6H12z",
		"#2f6fd6 M4.8 12.2h5.2l.4 5.4H8.2l-.8-3.2-.8 3.2H4.4z",
	);

/** @param {string} shirt @param {string} legs @param {string} eyes */
const bully = (shirt, legs, eyes) =>
	sprite(
		SHADE,
		`${legs} M5.5 14h9v5h-3.7l-.8-2.5-.8 2.5H5.5z`,
		`${shirt} M2.5 13q0-5 4-5h7q4 0 4 5l-3 .5V15h-9v-1.5z`,
		`#dba273 ${dot(10, 5.6, 4.2)}${dot(3.4, 13.6, 2.1)}${dot(16.6, 13.6, 2.1)}`,
		`${INK} M5.6 4 5.4.4l2.4 1.2L10 0l2.2 1.6L14.6.4l-.2 3.6Q10 2 5.6 4M8 8.4q2-1.6 4 0v.5q-2-.9-4 0z`,
		`${eyes} M6.8 4.2l2.7 1.2-.4 1-1.9-.3zM13.2 4.2l-2.7 1.2.4 1 1.9-.3z`,
	);

export const HOUSES = ["#d9604c", "#e0913a", "#3f9aa3", "#b8567e"].map(house);
export const TRADED = sprite(
	`milhouse-shut ${WALLS}`,
	`milhouse-slate ${ROOF}M12 13h3.6v6H12z`,
	"milhouse-slate M4.4 15l1.2-1.2L7 15.2l2.8-3 1.2 1.2-4 4.3z",
);
export const BARE = sprite();
export const TUFT = sprite("milhouse-tuft M7 14l-1-3 2 2 1-3 1 3 2-2-1 3z");
/** What stands still, by its letter. @type {Record<string, Sprite>} */
export const FIXED = {
	W: sprite(
		"milhouse-mortar M0 0h20v20H0z",
		"milhouse-brick M.5.5h9v9h-9zM10.5.5h9v9h-9zM0 10.5h4.5v9H0zM5.5 10.5h9v9h-9zM15.5 10.5H20v9h-4.5z",
	),
	B: bully("#c2302b", "#39445c", INK),
	V: bully("#24182f", "#b57bff", "#ff2440"),
	T: sprite(
		SHADE,
		"#6b4a3a M8.4 11h3.2l.6 8H7.8z",
		`#2c7d45 ${dot(10, 5, 5)}${dot(5.6, 9.6, 4.4)}${dot(14.4, 9.6, 4.4)}${dot(10, 10, 4)}`,
		"#f7e96b M6 7.6q1.6 1.4 3 0v.9Q7.6 9.9 6 8.5zM11 7.6q1.4 1.4 3 0v.9q-1.6 1.4-3 0z",
	),
};
export const PHANTOM = sprite(
	`#b57bff44 ${dot(10, 9.5, 10.5)}`,
	"#8f4fe8 M4.5 2h11L18 19l-1.8-1.4-1.4 1.4-1.8-1L10 9.6 7 18l-1.8 1-1.4-1.4L2 19z",
	"#4b2391 M4.5 1.4h11l.3 2.2H4.2z",
	"#fff M5.6 5l3.6 1.6Q9 9.4 7 9T5.6 5M14.4 5l-3.6 1.6q.2 2.8 2.2 2.4t1.4-4",
	`${INK} ${dot(7.6, 7.5, 0.8)}${dot(12.4, 7.5, 0.8)}`,
);
/** One of the tailor's legs, hung from the hip: far too much ankle shows. */
const LEG = sprite(`${SKIN} M9 15h2v4H9z`, "#2f6fd6 M8.1 12h3.8v4H8.1z", `${INK} M8.6 18.2h3.8v1.5H8.6z`);
const TAILOR = sprite(
	"#fffdf5 M4.4 12.4Q4.4 7 8 7h4q3.6 0 3.6 5.4z",
	"#0e8a74 M6.4 7.4h7.2v6H6.4z",
	"#ffd23f M7.6 7h1.3v5.6H7.6zM11.2 7h1.3v4h-1.3z",
	`${SKIN} ${dot(10, 3.4, 4.4)}${dot(5, 12.8, 1.2)}${dot(15, 12.8, 1.2)}`,
	"#8a4a24 M5.4 3.6Q4.6-1.8 10-1.6q4-1.4 5 2.6-5-.8-7.6.2z",
	`${INK} ${dot(8.6, 3.6, 2.1)}${dot(12.6, 3.6, 2.1)}`,
	`#fff ${dot(8.6, 3.6, 1.5)}${dot(12.6, 3.6, 1.5)}`,
	`${INK} ${dot(9, 3.7, 0.7)}${dot(13, 3.7, 0.7)}`,
);
export const GRAVE = sprite(
	SHADE,
	"#dfe3e8 M4 19V7a6 6 0 0 1 12 0v12z",
	"#5d6878 M9.2 4.6h1.6v2.6h2.4v1.6h-2.4V14H9.2V8.8H6.8V7.2h2.4zM2.6 17.4h14.8v2H2.6z",
);
export const POW = sprite(
	"#ffd23f M10-4l3 8 8-4-3 8 8 3-8 3 3 8-8-4-3 8-3-8-8 4 3-8-8-3 8-3-3-8 8 4z",
	"#ff6b35 M10 3l2 5 5-1-3 4 3 4-5-1-2 5-2-5-5 1 3-4-3-4 5 1z",
);

/**
 * Paints a sprite on the cell at `x`, `y`, turned and scaled about its middle.
 * @param {Context} ctx @param {Sprite} layers @param {number} x @param {number} y
 */
export function paint(ctx, layers, x, y, size = 1, turn = 0, facing = 1) {
	ctx.save();
	ctx.translate(x + 0.5, y + 0.5);
	ctx.rotate(turn);
	ctx.scale((size * facing) / 20, size / 20);
	ctx.translate(-10, -10);
	for (const [fill, path] of layers) {
		ctx.fillStyle = fill[0] === "#" ? fill : colour(fill);
		ctx.fill(path);
	}
	ctx.restore();
}

/** @param {Context} ctx @param {number} x @param {number} y */
export function paintTailor(ctx, x, y, size = 1, turn = 0, facing = 1, stride = 0) {
	for (const side of [-1, 1]) paint(ctx, LEG, x + side * 0.09 * size, y, size, turn + side * stride, facing);
	paint(ctx, TAILOR, x, y, size, turn, facing);
}
