// The one place outside a game's own folder that names it.

/**
 * @typedef {object} Look
 * @property {() => Promise<ViewModule>} view fetched when first needed
 * @property {string} art the lobby's picture, relative to this folder
 * @property {string} [verb] on the button that starts the game
 */

const pacman = () => import("./pacman/view.js");

/** @type {Record<string, Look>} */
const LOOKS = {
	milhouse: { view: () => import("./milhouse/view.js"), art: "milhouse/art.svg" },
	pet: { view: () => import("./pet/view.js"), art: "pet/art.svg", verb: "Adopt" },
	"pacman-duel": { view: pacman, art: "pacman/art.svg#duel" },
	"pacman-solo": { view: pacman, art: "pacman/art.svg#solo" },
	"pacman-arcade": { view: pacman, art: "pacman/art.svg#arcade" },
	"pacman-capture": { view: () => import("./pacman/capture/view.js"), art: "pacman/art.svg#capture" },
};
const GENERIC = { view: () => import("./generic.js"), art: "generic.svg" };

/** @param {string} game @returns {Look} */
export const lookOf = (game) => (Object.hasOwn(LOOKS, game) ? LOOKS[game] : GENERIC);
