"""What the three games share: setting up, scoring, copying and saving."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self, TypeVar

import attrs

from highwater_games.encoder import Encoder
from highwater_games.game import Game
from highwater_games.grid import Grid
from highwater_games.pacman.cells import (
    CELL_POINTS,
    OBSTACLE,
    POWER_TILE,
    VISITED,
    cells_of,
    left_to_visit,
    maze_of,
    rows_of,
)
from highwater_games.pacman.grid import grid_of
from highwater_games.pacman.layout import Layout
from highwater_games.pacman.options import BoardOptions
from highwater_games.pacman.placing import place_missing_players
from highwater_games.pacman.reader import read_board
from highwater_games.pacman.saves import FORMAT, Save, write_save
from highwater_games.preset import Preset
from highwater_games.report import Report
from highwater_games.result import Result
from highwater_games.rng import Rng
from highwater_games.seat_view import SeatView
from highwater_protocol.shapes import fields_of, read
from highwater_protocol.values import Map, quoted

GHOST_POINTS = 500

OptionsT = TypeVar("OptionsT", bound=BoardOptions)

_DECIDED_BY_THE_BOARD = ("rows", "cols", "obstacles", "ghosts", "power_tiles")
_CANNOT_GO_ON = ("caught", "stalled")


class Danger(NamedTuple):
    """The ghosts' cells, as a careful player sees them."""

    threats: list[int]
    prey: list[int]
    safe_moves: int = 0
    """How long the prey stays harmless."""
    reach: int = 0
    """How far it is worth going for prey."""
    ghosts_rest: bool = False
    """They stand still on one tick of four."""


class PacMan(Game[OptionsT]):
    """A game is always built from a position: its view, and whatever `dump` adds to that.

    Cells are numbers in reading order, which `maze` turns into `[row, col]` for the view.
    """

    reports_changes = True

    max_ghosts: ClassVar[int]
    saved_shape: ClassVar[type]
    """The part of a position that a save's `#` lines hold."""

    def __init__(self, options: OptionsT, rng: Rng, position: Map) -> None:
        self.options, self.rng = options, rng
        self.cells = cells_of(position["board"])
        self.maze = maze_of(self.cells, options.cols, options.wrap)
        self.left = left_to_visit(self.cells)
        self.at = [self.maze.cell(player["pos"]) for player in position["players"]]
        self.points: list[int] = [player["score"] for player in position["players"]]

    @classmethod
    @abstractmethod
    def _usual_layout(cls, options: OptionsT, rng: Rng) -> Layout:
        """The board when no file is given."""

    @classmethod
    @abstractmethod
    def _opening(cls, layout: Layout, options: OptionsT) -> Map:
        """The position in which a new game begins on that layout, without the board."""

    @classmethod
    def _drop_unused(cls, layout: Layout, options: OptionsT) -> None:
        layout.keep_at_most(players=cls.traits(options).seats, ghosts=cls.max_ghosts)

    @classmethod
    def start(cls, options: OptionsT, rng: Rng) -> Self:
        if options.board is None:
            layout, position = cls._usual_layout(options, rng), None
        else:
            layout, save = read_board(options.board)
            options = cls._with_saved_rules(options, save)
            layout.wall_off_unreachable(options.wrap)
            position = cls._saved_position(save, layout)
            cls._drop_unused(layout, options)
            if position is None:
                place_missing_players(layout, options.wrap, cls.traits(options).seats, rng)
        position = position or cls._opening(layout, options)
        options = _resolved(options, layout, len(position["ghosts"]), cls.offered_presets())
        game = cls(options, rng, position | {"board": rows_of(layout.cells, layout.cols)})
        game.warnings = tuple(layout.warnings)
        return game

    @classmethod
    def recognises_save(cls, text: str) -> bool:
        save = read_board(text)[1] if FORMAT in text.lower() else None
        return save is not None and save.game == cls.name

    @classmethod
    def _with_saved_rules(cls, options: OptionsT, save: Save | None) -> OptionsT:
        """A save brings its own rules, except for those that the creator changed."""
        if save is None or save.game != cls.name:
            return options
        saved, usual = _rules(read(type(options), save.options, "board.options")), type(options)()
        asked = {name for name, value in _rules(options).items() if value != getattr(usual, name)}
        return attrs.evolve(options, **{name: saved[name] for name in saved if name not in asked})

    @classmethod
    def _saved_position(cls, save: Save | None, layout: Layout) -> Map | None:
        if save is None:
            return None
        if save.game != cls.name:
            reason = f"This is a save of {quoted(save.game)}"
        elif save.ended:
            reason = "The saved game was over"
        else:
            save.check(cls.saved_shape)
            if save.fits(layout):
                return save.position
            reason = "The save's # lines do not match its matrix"
        layout.warnings.append(f"{reason}, so a new game begins on its board.")
        return None

    def view(self) -> Map:
        return {
            "board": rows_of(self.cells, self.maze.cols),
            "players": [
                {"pos": self.maze.pos(cell), "score": score}
                for cell, score in zip(self.at, self.points, strict=True)
            ],
            "ghosts": [],
        }

    def scores(self) -> list[int]:
        return self.points.copy()

    def dump(self) -> Map:
        return self.view()

    @classmethod
    def load(cls, options: OptionsT, rng: Rng, dumped: Map) -> Self:
        return cls(options, rng, dumped)

    @classmethod
    def from_view(cls, options: OptionsT, view: Map, turn: int | None, rng: Rng) -> Self:
        game = cls(options, rng, view)
        game.turn = turn
        return game

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.cells, twin.rng = self.cells[:], self.rng.copy()
        twin.at, twin.points = self.at.copy(), self.points.copy()
        return twin

    @classmethod
    def read_grid(cls, seen: SeatView) -> Grid:
        return grid_of(seen)

    @classmethod
    def make_encoder(cls, options: Map) -> Encoder:
        from highwater_games.pacman.encoder import ENCODER

        return ENCODER

    @classmethod
    def log_facts(cls, view: Map) -> list[list[str]]:
        return [[f"is at {p['pos']}", f"has a score of {p['score']}"] for p in view["players"]]

    def danger(self) -> Danger:
        return Danger([], [])

    def layout(self) -> Layout:
        """The board as it stands, with everyone on it."""
        ghosts = [self.maze.cell(ghost["pos"]) for ghost in self.view()["ghosts"]]
        return Layout(self.cells[:], self.maze.cols, self.at.copy(), ghosts)

    def save_file(self) -> str:
        dumped, layout = self.dump(), self.layout()
        ended = self.result.reason if self.result and self.result.reason in _CANNOT_GO_ON else None
        position = {field.name: dumped[field.name] for field in fields_of(self.saved_shape)}
        under = [self.cells[cell] for cell in layout.ghosts]
        return write_save(Save(self.name, ended, _rules(self.options), position, under), layout)

    def _enter(self, seat: int, cell: int, report: Report) -> int:
        """Move a player, score the cell if it is new, and return the code that it had."""
        self.at[seat] = cell
        found = self.cells[cell]
        if found != VISITED:
            self.cells[cell] = VISITED
            self.left -= 1
            self.points[seat] += CELL_POINTS
        if report.heard:
            pos = self.maze.pos(cell)
            report.set(("players", seat, "pos"), pos)
            if found != VISITED:
                report.set(("board", *pos), VISITED)
                report.set(("players", seat, "score"), self.points[seat])
            if found == POWER_TILE:
                report.event("power", f"Pac-Man powers up at {pos}.", pos=pos, points=CELL_POINTS)
        return found

    # For the two games that have ghosts, and so only one player.

    def _score_ghost(self, text: str, report: Report) -> None:
        self.points[0] += GHOST_POINTS
        report.set(("players", 0, "score"), self.points[0])
        pos = self.maze.pos(self.at[0])
        report.event("ghost_eaten", f"{text} at {pos}.", pos=pos, points=GHOST_POINTS)

    def _report_caught(self, by: str, report: Report) -> None:
        pos = self.maze.pos(self.at[0])
        report.event("caught", f"{by} catches Pac-Man at {pos}.", pos=pos)

    def _win(self) -> None:
        self._end(Result("board_covered", "Pac-Man covered the board.", self.points, ["win"]))

    def _lose(self, reason: str, text: str) -> None:
        self._end(Result.forfeit(reason, text, self.points, loser=0))

    def _end(self, result: Result) -> None:
        self.result, self.turn = result, None


def _rules(options: BoardOptions) -> Map:
    """The options that a board does not show."""
    named = attrs.asdict(options)
    return {name: named[name] for name in named if name not in (*_DECIDED_BY_THE_BOARD, "board")}


def _resolved(
    options: OptionsT, layout: Layout, ghosts: int, presets: Sequence[Preset]
) -> OptionsT:
    counts = (layout.cells.count(OBSTACLE), ghosts, layout.cells.count(POWER_TILE))
    found = zip(_DECIDED_BY_THE_BOARD, (layout.rows, layout.cols, *counts), strict=True)
    decided: Map = {name: value for name, value in found if hasattr(options, name)}
    usual = type(options)()
    for name, value in decided.items():
        # A form sends its preset's values along with a board, and the player never asked for those.
        unasked = [getattr(usual, name), *(preset.options.get(name) for preset in presets)]
        if getattr(options, name) not in (value, *unasked):
            layout.warnings.append(f"Ignored the option {name}: the board has {value}.")
    return attrs.evolve(options, **decided)
