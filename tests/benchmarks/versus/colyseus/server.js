// The duel on Colyseus, tuned for the least CPU a move. It keeps no clock and stores nothing.
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const STEPS = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] };
const [UNVISITED, VISITED, OBSTACLE] = [-1, 0, 2];

const Player = schema({ row: t.uint8(), col: t.uint8(), score: t.uint32() });
const State = schema({ board: t.array("int8"), players: t.array(Player), turn: t.uint8() });

class Duel extends Room {
  onCreate({ board, players }) {
    // A patchRate of 0 would start a 60 Hz timer in each room; patches go out after each move.
    this.patchRate = 3_600_000;
    this.seatReservationTimeout = 120;
    [this.rows, this.cols] = [board.length, board[0].length];
    this.state = new State({ turn: 0 });
    for (const cell of board.flat()) this.state.board.push(cell);
    for (const { pos } of players) {
      this.state.players.push(new Player({ row: pos[0], col: pos[1], score: 0 }));
    }
    this.onMessage("act", (client, direction) => this.move(client.userData, direction));
  }

  onJoin(client, { seat }) {
    client.userData = seat;
  }

  move(seat, direction) {
    const { state } = this;
    const step = STEPS[direction];
    if (seat !== state.turn || !step) return;
    const player = state.players[seat];
    const [row, col] = [player.row + step[0], player.col + step[1]];
    const cell = row * this.cols + col;
    if (row < 0 || col < 0 || row >= this.rows || col >= this.cols) return;
    if (state.board[cell] === OBSTACLE) return;
    [player.row, player.col] = [row, col];
    if (state.board[cell] === UNVISITED) {
      state.board[cell] = VISITED;
      player.score += 100;
    }
    state.turn = 1 - seat;
    this.broadcastPatch();
  }
}

const transport = new WebSocketTransport({ pingInterval: 15_000 });
const server = new Server({ transport, greet: false });
server.define("duel", Duel);
await server.listen(Number(process.argv[2]), "127.0.0.1", 4096);
console.log("ready");
