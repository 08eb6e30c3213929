"""A seat that is played here: where its figure is drawn, and the route that it walks.

The server decides everything. Each prediction starts afresh from its latest state, so a refused
move or a wrong guess is put right as soon as the answer comes.
"""

import time
from collections.abc import Callable

from highwater.terminal.games.pacman.ways import Maze, Pos
from highwater.terminal.room import Room

_STEP_S = 0.11
"""Between a route's moves, so that it can be followed and stopped however fast the answers come."""
_LONGEST_TRIP_S = 0.4
_LONGEST_SILENCE_TICKS = 1
"""When the server falls silent, Pac-Man stops."""


class Pilot:
    def __init__(self, room: Room, seat: int, now: Callable[[], float] = time.monotonic) -> None:
        self._room, self._seat, self._now = room, seat, now
        self.goal: Pos | None = None
        self._walked_at: float | None = None
        self._tick, self._tick_at = None, 0.0
        room.listen(lambda _: self._note_tick())

    @property
    def maze(self) -> Maze:
        return Maze(self._room.state["game"]["board"], self._room.options["wrap"])

    @property
    def is_active(self) -> bool:
        """Whether what is drawn may change without a word from the server."""
        return bool(self.goal or self._room.unanswered(self._seat) or self._tick is not None)

    def place(self) -> tuple[Pos, str | None]:
        """The cell from which a direction that is sent now would count, and the heading there."""
        player, maze = self._room.state["game"]["players"][self._seat], self.maze
        pos, sent = (player["pos"][0], player["pos"][1]), self._room.unanswered(self._seat)
        if self._room.timing == "turns":
            return maze.step(pos, sent and sent.direction) or pos, None
        heading, queued = player["dir"], player["queued"]
        for tick in range(self._ticks_before(self._now())):
            if sent and tick == self._ticks_before(sent.at):
                queued = sent.direction
            if maze.step(pos, queued):
                heading, queued = queued, None
            pos = maze.step(pos, heading) or pos
        return pos, heading

    def route(self) -> list[tuple[str, Pos]]:
        return self.maze.way(self.place()[0], self.goal) if self.goal else []

    def head_for(self, goal: Pos) -> None:
        """Choosing the goal again gives it up."""
        self.goal, self._walked_at = None if goal == self.goal else goal, None

    def walk(self) -> None:
        """Send the route's next move, if it is due."""
        room = self._room
        if room.state["status"] != "playing" or room.state["paused"]:
            self.goal = None
        if not self.goal or room.busy(self._seat) or room.legal_for(self._seat) == []:
            return
        has_begun = self._walked_at is not None
        if room.timing == "turns" and self._now() - (self._walked_at or -_STEP_S) < _STEP_S:
            return
        route = self.route()
        # The first move is made whatever the risk, since the player has just seen the board.
        if not route or (has_begun and self._is_risky(route[0][1])):
            self.goal = None
            return
        queued = room.state["game"]["players"][self._seat].get("queued")
        if route[0][0] != (queued or self.place()[1]):
            self._walked_at = self._now()
            room.steer(route[0][0], self._seat)

    def _is_risky(self, cell: Pos) -> bool:
        """Nothing stops in the arcade, so there it would not help to know."""
        game = self._room.state["game"]
        if self._room.timing != "turns" or game["players"][self._seat].get("power"):
            return False
        chasers = (ghost["pos"] for ghost in game["ghosts"] if ghost["mode"] == "chase")
        return any(abs(row - cell[0]) + abs(col - cell[1]) <= 1 for row, col in chasers)

    def _note_tick(self) -> None:
        state = self._room.state
        runs = state["status"] == "playing" and not (
            state["paused"] or state["game"].get("waiting")
        )
        if (tick := state["game"].get("tick") if runs else None) != self._tick:
            self._tick, self._tick_at = tick, self._now()
            if tick is None:
                self.goal = None

    def _ticks_before(self, moment: float) -> int:
        """How many the server plays, after the state's, before it gets what is sent then."""
        if self._tick is None:
            return 0
        rate = self._room.options["ticks_per_s"]
        silence = min((moment - self._tick_at) * rate, _LONGEST_SILENCE_TICKS)
        trip_s = min(self._room.round_trip_s(self._seat), _LONGEST_TRIP_S)
        return max(int(silence + trip_s * rate), 0)
