"""Pac-Man on screen."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from highwater.terminal.games.pacman.board import PAN_CELLS, STEPS, Board, facing_of
from highwater.terminal.games.pacman.facts import facts_of, score_of
from highwater.terminal.games.pacman.pilot import Pilot
from highwater.terminal.games.pacman.plain import PlainPacman
from highwater.terminal.games.pacman.tiles import PLAYER_LETTERS, tiles_of, with_marks
from highwater.terminal.keys import ARROWS, HJKL, WASD, steering_bindings
from highwater.terminal.room import Room
from highwater.terminal.view import GameView
from highwater_protocol.values import Map

_ARROW_SIGNS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_ROUTE, _GOAL = "#1f6f68", "#35c9bb"
_POLL_S = 0.025


class PacmanView(GameView):
    PLAIN = PlainPacman
    HELP = (
        "Steer with the arrows, WASD or hjkl. Two at one keyboard take WASD and the arrows. "
        "Each new cell scores. A key pressed in the other player's turn is your next move. "
        "Click a cell to walk there; a key, or a second click on it, stops the walk.\n\n"
        "Ghosts catch you, unless a power tile has made you immune or frightened them.\n\n"
        "In a small window a line holds two rows, and the block beside a C (a player), an M (a "
        "ghost) or an o (a power tile) shows which it is in. z zooms in. Without colour, P and Q "
        "are the players, G is a ghost and Y one that cannot hurt; where a line holds two rows, a "
        "small letter is in the lower one. Spectators scroll a large board with the same keys."
    )
    HAS_BOARD_FILES = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move_up", "Move", key_display="↑↓←→"),  # the footer's hint for them all
        *steering_bindings("steer_first", WASD),
        *steering_bindings("steer_last", ARROWS),
        *steering_bindings("steer_either", HJKL),
        Binding("z", "zoom", show=False, tooltip="Zoom in, or show the whole board"),
        Binding("backspace", "stop", "Stop", tooltip="Stop walking"),
        Binding("g", "toggle_targets", show=False, tooltip="Show where each ghost is heading"),
    ]

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self.board = Board(room.seat if len(room.seats) == 1 else None)
        self._positions: dict[int, tuple[int, int]] = {}
        self._facings: dict[int, str] = {}
        self._targets = False
        self._panned = False
        self._pilots = {seat: Pilot(room, seat) for seat in room.seats}
        self._plans_shown: object = None
        self._was_walking = False

    def compose(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        self._poll = self.set_interval(_POLL_S, self._follow_pilots, pause=True)

    def on_board_picked(self, event: Board.Picked) -> None:
        if pilot := self._pilots.get(self._seat_in_focus()):
            cells = [cell for cell in event.cells if pilot.maze.is_open(cell)]
            # Of two rows in one line, one that still scores.
            cells.sort(
                key=lambda cell: (cell != pilot.goal, not pilot.maze.board[cell[0]][cell[1]])
            )
            # The second half of a double click does not take the first back.
            if cells and not (event.is_repeat and cells[0] == pilot.goal):
                pilot.head_for(cells[0])
                self._follow_pilots()

    def _follow_pilots(self) -> None:
        for pilot in self._pilots.values():
            pilot.walk()
        if self._plans() != self._plans_shown:
            self.show(())
        if not any(pilot.is_active for pilot in self._pilots.values()):
            self._poll.pause()

    def _plans(self) -> object:
        return [(pilot.place(), pilot.goal) for pilot in self._pilots.values()]

    def _expected(self) -> Map:
        """The game, with the figures that are played here ahead of the server."""
        game: Map = self.room.state["game"]
        players = list(game["players"])
        for seat, pilot in self._pilots.items():
            pos, heading = pilot.place()
            players[seat] = players[seat] | {"pos": list(pos), "dir": heading}
        return game | {"players": players}

    def _marks(self) -> dict[tuple[int, int], str]:
        marks = dict(self.marked_cells)
        for pilot in self._pilots.values():
            marks |= {cell: _GOAL if cell == pilot.goal else _ROUTE for _, cell in pilot.route()}
        return marks

    def show(self, events: Sequence[Map]) -> None:
        game, self._plans_shown = self._expected(), self._plans()
        if any(pilot.is_active for pilot in self._pilots.values()):
            self._poll.resume()
        if (is_walking := self._is_walking()) != self._was_walking:
            self._was_walking = is_walking
            self.refresh_bindings()
        for seat, player in enumerate(game["players"]):
            row, col = player["pos"]
            if facing := facing_of(self._positions.get(seat, (row, col)), (row, col)):
                self._facings[seat] = facing
            self._positions[seat] = row, col
        seat = self._seat_in_focus()
        follow = None if self._panned else game["players"][seat]["pos"]
        tiles = tiles_of(game, self._facings, seat, self._targets)
        self.board.draw(with_marks(tiles, self._marks()), follow)

    def status(self) -> str | None:
        state = self.room.state
        if state["game"].get("waiting") and not state.get("paused"):
            return "Ready! Press a direction" if self.room.seats else "Ready"
        return None

    def seat_note(self, seat: int) -> str:
        notes = [score_of(self.room.state["game"], seat)]
        if self.app.no_color:
            notes.insert(0, PLAYER_LETTERS[seat : seat + 1])
        if len(self.room.seats) > 1:
            notes.append("WASD" if seat == self.room.seat else "arrows")
        if queued := self.room.queued(seat):
            notes.append(f"next {_ARROW_SIGNS[queued]}")
        return "  ".join(notes)

    def seat_scores(self) -> list[int]:
        return [player["score"] for player in self.room.state["game"]["players"]]

    def facts(self) -> list[str]:
        game, window = self.room.state["game"], self.board.window
        facts = facts_of(game)
        rows, cols = len(game["board"]), len(game["board"][0])
        if window and (window.height, window.width) != (rows, cols):
            facts.append(f"Rows {window.y + 1}-{window.bottom} of {rows}")
            facts.append(f"Columns {window.x + 1}-{window.right} of {cols}")
        return facts

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "toggle_targets":
            return self.room.timing == "real-time"
        if action == "stop":
            return self._is_walking()
        if action == "move_up":
            return bool(self.room.seats) and self.room.state["status"] == "playing"
        return True

    def action_move_up(self) -> None:
        self.action_steer_last("up")

    def action_steer_first(self, direction: str) -> None:
        self._steer(direction, self.room.seat)

    def action_steer_last(self, direction: str) -> None:
        self._steer(direction, next(reversed(self.room.seats), None))

    def action_steer_either(self, direction: str) -> None:
        self._steer(direction, self._seat_in_focus() if self.room.seats else None)

    def action_stop(self) -> None:
        for pilot in self._pilots.values():
            pilot.goal = None
        self.show(())

    def action_zoom(self) -> None:
        self.board.zoom()
        self.post_message(self.Changed())

    def _is_walking(self) -> bool:
        return any(pilot.goal for pilot in self._pilots.values())

    def action_toggle_targets(self) -> None:
        self._targets = not self._targets
        self.show(())

    def _steer(self, direction: str, seat: int | None) -> None:
        if seat is not None and self.room.state["status"] != "finished":
            self._pilots[seat].goal = None
            self.room.steer(direction, seat)
            self._follow_pilots()
        else:
            self._panned = True
            self.board.pan(*(PAN_CELLS * step for step in STEPS[direction]))
        self.post_message(self.Changed())

    def _seat_in_focus(self) -> int:
        turn = self.room.state.get("turn")
        return int(turn) if turn is not None and turn in self.room.seats else self.room.seat or 0
