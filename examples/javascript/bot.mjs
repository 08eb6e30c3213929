import { join } from "./highwater.mjs";

const room = await join(process.argv[2], { name: "javascript", bot: true });
for await (const state of room.turns()) await room.act(state.legal[0]);
console.log(room.state.ending);
room.close();
