// What stands still. It is kept as a picture, and only a cell that changes is painted again.

import { colour } from "../../kit/canvas.js";
import { h } from "../../kit/dom.js";
import { BARE, FIXED, HOUSES, paint, TRADED, TUFT } from "./sprites.js";

/** @returns {(onto: Context, keyframe: import("./scene.js").Keyframe) => void} */
export function backdrop() {
	const picture = h("canvas");
	const ctx = /** @type {Context} */ (picture.getContext("2d"));
	/** @type {import("./sprites.js").Sprite[]} */
	let painted = [];
	let look = "";

	return (onto, { town, houses }) => {
		const [size, { width }] = [town.length, onto.canvas];
		const lawns = [colour("milhouse-lawn"), colour("milhouse-mown")];
		if (look !== width + lawns[0]) {
			[look, painted] = [width + lawns[0], []];
			Object.assign(picture, { width, height: width });
			ctx.scale(width / size, width / size);
		}
		const wanted = town.flat().map((letter, n) => FIXED[letter] ?? ((n * n) % 23 < 2 ? TUFT : BARE));
		houses.forEach(({ pos: [y, x], has_pants }, n) => {
			wanted[y * size + x] = has_pants ? HOUSES[(n >> 1) % HOUSES.length] : TRADED;
		});
		wanted.forEach((sprite, n) => {
			if (sprite === painted[n]) return;
			const [x, y] = [n % size, Math.floor(n / size)];
			ctx.fillStyle = lawns[(x + y) % 2];
			ctx.fillRect(x, y, 1, 1);
			paint(ctx, sprite, x, y);
		});
		painted = wanted;
		onto.drawImage(picture, 0, 0, size, size);
	};
}
