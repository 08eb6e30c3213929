// Fails the type check if the kit's modules stop being what kit.d.ts promises.

import * as canvas from "../../clients/highwater/browser/kit/canvas.js";
import * as dom from "../../clients/highwater/browser/kit/dom.js";
import * as steering from "../../clients/highwater/browser/kit/steering.js";

type Kit = typeof import("../../clients/highwater/browser/kit.js");

// The checker cannot compare two generic functions that return `Tag<S>`, so `h` gets one example.
export const h: typeof import("../../clients/highwater/browser/kit.js").h<"p.a"> = dom.h<"p.a">;
export const kit: Omit<Kit, "h"> = { ...canvas, ...dom, ...steering };
