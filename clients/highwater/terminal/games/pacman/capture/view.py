"""Pac-Man capture on screen."""

from collections.abc import Sequence
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from highwater.terminal.games.pacman.board import PAN_CELLS, STEPS, Board, facing_of
from highwater.terminal.games.pacman.capture.field import (
    MOVER_COLOUR,
    TEAM_COLOURS,
    TEAMS,
    figures_of,
    name_of,
    tiles_of,
)
from highwater.terminal.games.pacman.capture.plain import PlainCapture
from highwater.terminal.games.pacman.tiles import with_marks
from highwater.terminal.kit import GameView, Room, printable, steering_bindings
from highwater.terminal.widgets.panel import clock_face
from highwater_protocol.values import Map

_PANEL_COLUMNS = 26


class CaptureView(GameView):
    DEFAULT_CSS = """
    CaptureView > Static { height: 1; padding: 0 1; text-align: center; text-wrap: nowrap; }
    """
    PLAIN = PlainCapture
    HELP = (
        "Steer the highlighted character with the arrows, WASD or hjkl. Space stays. Blue defends "
        "the left half and Red the right. At home you are a ghost (M), and a catch scores 5. "
        "Abroad you are a Pac-Man (C), and food scores 1. A + means two on one cell.\n\n"
        "An opponent more than five cells away is a ?, which may be up to five cells out. Food "
        "moves if a ghost camps beside it.\n\n"
        "Without colour, Blue is a and b, Red is x and y, and the one that moves is a capital. "
        "Spectators scroll a large board with the same keys."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move_up", "Move", key_display="↑↓←→"),  # the footer's hint for them all
        Binding("space", "stay", "Stay"),
        *steering_bindings("steer"),
    ]

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        self.board = Board(None, glyphs_at_least=True)
        self._scores, self._key = Static(), Static()
        self._positions: dict[int, tuple[int, int]] = {}
        self._facings: dict[int, str] = {}
        self._news = ""
        self._panned = False

    def compose(self) -> ComposeResult:
        yield from (self._scores, self.board, self._key)

    def on_mount(self) -> None:
        self.set_interval(0.5, self._show_scores)  # for the clocks

    def on_resize(self) -> None:
        """The panel gives way if the board needs its room."""
        needed = 2 * len(self.room.state["game"]["walls"][0]) + _PANEL_COLUMNS
        self.screen.set_class(self.app.size.width < needed, "-whole-body")
        self.call_after_refresh(self.show, ())  # the legend depends on the board's new scale

    def jumped(self) -> None:
        self._news = ""

    def show(self, events: Sequence[Map]) -> None:
        state = self.room.state
        for number, _, row, col in figures_of(state):
            if facing := facing_of(self._positions.get(number, (row, col)), (row, col)):
                self._facings[number] = facing
            self._positions[number] = row, col
        if events:
            self._news = f"Round {state['game']['round']}: {printable(events[-1]['text'])}"
        follow = None if self._panned else list(self._positions[self._in_focus()])
        tiles = tiles_of(state, self._facings, colour=not self.app.no_color)
        self.board.draw(with_marks(tiles, self.marked_cells), follow)
        self._show_scores()
        self._key.update(self._legend(), layout=False)

    def status(self) -> str:
        state = self.room.state
        mover = name_of(state["game"]["mover"])
        return f"Your move: {mover}" if state["turn"] in self.room.seats else f"{mover} to move"

    def seat_note(self, seat: int) -> str:
        return TEAMS[seat] if self.room.options["seats"] == 2 else name_of(seat)

    def seat_scores(self) -> list[int]:
        return list(self.room.state["game"]["scores"])

    def colour_of(self, seat: int) -> str:
        return TEAM_COLOURS[seat % 2]

    def facts(self) -> list[str]:
        halves = zip(TEAMS, self.room.state["game"]["food"][::-1], strict=True)
        return [f"{team} has {len(food)} left to eat" for team, food in halves]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_playing = bool(self.room.seats) and self.room.state["status"] == "playing"
        return is_playing or action not in ("move_up", "stay")

    def action_move_up(self) -> None:
        self.action_steer("up")

    def action_stay(self) -> None:
        self.action_steer("stay")

    def action_steer(self, action: str) -> None:
        room, turn = self.room, self.room.state["turn"]
        if room.seats and room.state["status"] != "finished":
            room.steer(action, turn if turn in room.seats else room.seat)
        else:
            self._panned = True
            self.board.pan(*(PAN_CELLS * step for step in STEPS[action]))

    def _in_focus(self) -> int:
        """The character that the user moves next, or a spectator's Blue 1."""
        mover, seats = int(self.room.state["game"]["mover"]), self.room.options["seats"]
        coming = ((mover + later) % 4 for later in range(4))
        return next((number for number in coming if number % seats in self.room.seats), 0)

    def _show_scores(self) -> None:
        game = self.room.state["game"]
        blue, red = (
            Text(f" {TEAMS[team]} {game['scores'][team]} ", f"bold reverse {TEAM_COLOURS[team]}")
            for team in (0, 1)
        )
        middle = Text.assemble(blue, f" Round {game['round']}/{self.room.options['rounds']} ", red)
        line = Table.grid(expand=True, padding=(0, 1))
        line.add_column(ratio=1, justify="right", no_wrap=True, overflow="ellipsis")
        line.add_column(no_wrap=True)
        line.add_column(ratio=1, justify="left", no_wrap=True, overflow="ellipsis")
        line.add_row(self._players(0), middle, self._players(1))
        self._scores.update(line, layout=False)

    def _players(self, team: int) -> Text:
        """The name and clock of the team's seat that moves next, unless the panel has them."""
        room, turn = self.room, self.room.state["turn"]
        if not self.screen.has_class("-whole-body"):
            return Text()
        mover = room.state["game"]["mover"]
        seat = (mover + (team - mover) % 2) % room.options["seats"]
        name = Text(room.name_of(seat), f"bold {TEAM_COLOURS[team]}")
        name.truncate(14, overflow="ellipsis")
        return Text.assemble(name, " ", clock_face(room.clock, seat, seat == turn))

    def _legend(self) -> Text:
        key = Text("" if self.board.has_pictures else "M ghost  C Pac-Man  ? a guess  ", "dim")
        mover = "CAPITAL moves" if self.app.no_color else (" moves ", f"reverse {MOVER_COLOUR}")
        news = f"  {self._news}" if self._news and self.screen.has_class("-whole-body") else ""
        return Text.assemble(key, mover, news)
