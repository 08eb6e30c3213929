import { join } from "./highwater.mjs";

const room = await join(process.argv[2], { name: "javascript", bot: true });
await room.play((state) => state.legal[0]);
console.log(room.state.ending);
room.close();
