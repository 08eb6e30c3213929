/** How quickly a figure that follows a prediction makes up for a wrong one. */
const EASE_MS = 25;

/** A figure that glides at a steady speed through the cells that the server reports. */
export class Walker {
	/** Where it is drawn. In a tunnel this is past the board's edge. */
	x = 0;
	y = 0;
	/** @type {Pos} */
	facing = [0, 1];
	/** Cells walked, which drives the mouth. */
	walked = 0;
	/** The steps to come. @type {{dy: number, dx: number, crumb: boolean}[]} */
	ahead = [];
	/** @type {Pos} */
	#cell = [0, 0];
	#part = 0;
	#isFollowing = false;
	#time = 0;
	#size;
	#slack;

	/**
	 * @param {Pos} size the board's rows and columns
	 * @param {number} slack how many cells it may trail the server before it hurries, which soaks up uneven ticks
	 */
	constructor(size, slack) {
		this.#slack = slack;
		this.#size = size;
	}

	/** @param {Pos} pos @param {boolean} jump @param {number} now */
	goTo(pos, jump, now, crumb = false) {
		const [dy, dx] = pos.map((to, axis) => {
			const step = to - this.#cell[axis];
			const throughTunnel = Math.abs(step) > 1 && Math.abs(step) === this.#size[axis] - 1;
			return throughTunnel ? -Math.sign(step) : step;
		});
		const distance = Math.abs(dy) + Math.abs(dx);
		this.#cell = [...pos];
		if (jump || distance > 1 || this.ahead.length > 5 || this.#isFollowing) {
			[this.y, this.x] = pos;
			[this.ahead, this.#part, this.#isFollowing] = [[], 0, false];
			if (distance === 1) this.facing = [dy, dx];
		} else if (distance) {
			if (!this.ahead.length) this.#time = now;
			this.ahead.push({ dy, dx, crumb });
		}
	}

	/** Keeps to a point that is `short` of a step from a cell. @param {Pos} pos @param {Pos} facing @param {number} short @param {number} now */
	follow(pos, facing, short, now) {
		const [dy, dx] = [this.y, this.x].map((at, axis) => pos[axis] - facing[axis] * short - at);
		const gap = Math.abs(dy) + Math.abs(dx);
		const share = gap > 2 ? 1 : 1 - Math.exp(-Math.max(0, now - this.#time) / EASE_MS);
		this.y += dy * share;
		this.x += dx * share;
		this.walked += gap * share;
		[this.facing, this.ahead, this.#cell, this.#time, this.#isFollowing] = [facing, [], pos, now, true];
	}

	/** Moves on, and says whether there is further to go. @param {number} now @param {number} speed cells a second */
	advance(now, speed) {
		const hurry = Math.max(1, (this.ahead.length - this.#part) / this.#slack) ** 2;
		let reach = (Math.max(0, now - this.#time) / 1000) * speed * hurry;
		this.#time = now;
		while (reach > 0 && this.ahead.length) {
			const { dy, dx } = this.ahead[0];
			const stride = Math.min(reach, 1 - this.#part);
			this.facing = [dy, dx];
			this.y += dy * stride;
			this.x += dx * stride;
			this.walked += stride;
			this.#part += stride;
			reach -= stride;
			if (this.#part < 0.9999) break;
			[this.y, this.x] = [this.y, this.x].map((at, n) => (Math.round(at) + this.#size[n]) % this.#size[n]);
			this.ahead.shift();
			this.#part = 0;
		}
		return this.ahead.length > 0;
	}

	/** The dots that are eaten but not yet reached, as offsets from the figure. */
	get crumbs() {
		let [y, x] = [0, 0];
		return this.ahead.flatMap(({ dy, dx, crumb }, n) => {
			const left = n ? 1 : 1 - this.#part;
			[y, x] = [y + dy * left, x + dx * left];
			return crumb ? [{ x, y }] : [];
		});
	}

	/** Calls `draw` with the canvas on the figure: twice while it is half through a tunnel. @param {Context} ctx @param {() => void} draw */
	place(ctx, draw) {
		const { x, y } = this;
		const [rows, cols] = this.#size;
		const dx = x < 0 ? cols : x > cols - 1 ? -cols : 0;
		const dy = y < 0 ? rows : y > rows - 1 ? -rows : 0;
		for (const copy of dx || dy ? [0, 1] : [0]) {
			ctx.save();
			ctx.translate(x + dx * copy, y + dy * copy);
			draw();
			ctx.restore();
		}
	}
}
