const pacman = () => import("./pacman/view.js");

/** Each game's view, fetched when first needed. @type {Record<string, () => Promise<ViewModule>>} */
const VIEWS = {
	milhouse: () => import("./milhouse/view.js"),
	pet: () => import("./pet/view.js"),
	"pacman-duel": pacman,
	"pacman-solo": pacman,
	"pacman-arcade": pacman,
};

/** @param {string} game @returns {Promise<ViewModule>} */
export const loadView = (game) => (Object.hasOwn(VIEWS, game) ? VIEWS[game]() : import("./generic.js"));
