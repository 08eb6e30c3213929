/**
 * Applies a diff's ops in place, or throws. Ops may come from a file, so no path reaches a prototype.
 * @param {object} state @param {Op[]} ops
 */
export function applyOps(state, ops) {
	for (const op of ops) {
		const route = [...op[0]];
		const last = route.pop() ?? -1;
		let parent = /** @type {Fields} */ (state);
		for (const step of route)
			parent = /** @type {Fields} */ (Object.hasOwn(parent, step) ? parent[step] : null);
		const fits = Array.isArray(parent)
			? op.length > 1 && Number.isInteger(last) && +last >= 0 && +last <= parent.length
			: typeof last === "string" && last !== "__proto__";
		if (!fits) throw new TypeError("an op does not fit the state");
		if (op.length === 1) delete parent[last];
		else parent[last] = op[1];
	}
}
