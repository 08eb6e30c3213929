// Fails the type check if the JavaScript client stops being what client-types.d.ts promises.

import * as client from "../../clients/highwater/browser/net/client.js";

export const declared: typeof import("../../clients/highwater/browser/net/client-types.js") = client;
