// What a game's view may import. It is public: kit.d.ts declares it, and docs/views.md explains it.

export { colour, disc, label, reducedMotion, sharpCanvas } from "./kit/canvas.js";
export { announce, button, fill, h, isGameKey, keyed, perFrame } from "./kit/dom.js";
export { ARROWS, steer, WASD } from "./kit/steering.js";
