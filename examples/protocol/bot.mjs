// A Pac-Man bot that uses only the protocol. Usage: node bot.mjs INVITE_LINK (Node 22 or later)

if (!globalThis.WebSocket) throw new Error("this needs Node 22 or later, or --experimental-websocket");

const STEPS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] };
const UNVISITED = -1;

function move({ game, legal }, seat) {
	const [row, col] = game.players[seat].pos;
	const isNew = (way) => game.board[row + STEPS[way][0]]?.[col + STEPS[way][1]] === UNVISITED;
	return legal.find(isNew) ?? legal[Math.floor(Math.random() * legal.length)];
}

function apply(state, [path, ...value]) {
	const parent = path.slice(0, -1).reduce((node, key) => node[key], state);
	if (value.length) parent[path.at(-1)] = value[0];
	else delete parent[path.at(-1)];
}

const room = process.argv[2].replace(/\/r\/(\w+)$/, "/v1/rooms/$1");
const reply = await fetch(`${room}/seats`, {
	method: "POST",
	headers: { "Content-Type": "application/json" },
	body: JSON.stringify({ name: "javascript", bot: true }),
});
const { seat, token, error } = await reply.json();
if (error) throw new Error(error.message);

const socket = new WebSocket(`${room.replace(/^http/, "ws")}/ws`);
const send = (message) => socket.send(JSON.stringify(message));
let state;
let lastId;
let sentId;

socket.onopen = () => send({ type: "hello", token });
socket.onmessage = ({ data }) => {
	const message = JSON.parse(data);
	if (message.type === "error") throw new Error(message.message);
	if (message.type === "snapshot") ({ state, last_id: lastId } = message);
	else if (message.type === "diff") for (const op of message.ops) apply(state, op);
	else return;
	if (message.by?.[0] === seat) lastId = message.by[1];

	if (state.status === "finished") {
		console.log(JSON.stringify(state.result));
		process.exit(0);
	} else if (state.turn === seat && sentId !== lastId + 1) {
		sentId = lastId + 1;
		send({ type: "act", id: sentId, action: move(state, seat) });
	}
};
socket.onclose = ({ code }) => {
	throw new Error(`the socket closed with ${code}`);
};
