"""The rules: moving, eating, kills, shade and sight.

All chance is drawn as a turn begins, so reading a view changes nothing. Each team's look at the
other draws a `guess` for both opponents, even for one in plain sight. A guess thus depends on its
own character's place alone, which makes it safe to show to everyone.
"""

import copy
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from typing import Any, Self

import attrs

from highwater_games import (
    SILENT,
    AdaptedBot,
    ClockSetting,
    Encoder,
    Game,
    GameTypes,
    Grid,
    IllegalAction,
    Preset,
    Report,
    Result,
    Rng,
    SeatView,
    Traits,
)
from highwater_games.pacman.capture import bots, views
from highwater_games.pacman.capture.board import (
    CHARACTERS,
    MOVES,
    TEAMS,
    Board,
    Map,
    Pos,
    apart,
)
from highwater_games.pacman.capture.character import Character
from highwater_games.pacman.capture.layouts import read_opening
from highwater_games.pacman.capture.mazes import generate
from highwater_games.pacman.capture.options import (
    KILL_POINTS,
    NOISE,
    SIGHT,
    CaptureOptions,
)
from highwater_games.pacman.capture.seen import grid_of, invented_secrets, moves_made
from highwater_games.pacman.capture.shade import Ages, aged, move_old_food, read_ages, write_ages


class Capture(Game[CaptureOptions]):
    name = "pacman-capture"
    title = "Pac-Man capture"
    summary = "Two teams raid each other's half. You are a ghost at home and a Pac-Man abroad."
    options_type = CaptureOptions
    reports_changes = True

    def __init__(
        self,
        options: CaptureOptions,
        rng: Rng,
        board: Board,
        characters: list[Character],
        food: list[list[Pos]],
    ) -> None:
        self.options, self.rng, self.board, self.characters = options, rng, board, characters
        self.food = food
        """By the team that defends it, in reading order."""
        self.ages: list[Ages] = [{}, {}]
        self.moves = 0

    @classmethod
    def declared_types(cls) -> GameTypes:
        return GameTypes(views.View, views.Move, views.PrivateView)

    @classmethod
    def traits(cls, options: CaptureOptions) -> Traits:
        teams = (0, 1, 0, 1) if options.seats == 4 else None
        return Traits(seats=options.seats, clock=ClockSetting(), teams=teams)

    @classmethod
    def offered_presets(cls) -> list[Preset]:
        short = {"rows": 12, "cols": 20, "rounds": 80}
        return [
            Preset("one-against-one", "One against one", short),
            Preset("two-teams", "Four people in two teams", short | {"seats": 4}),
            Preset("contest", "Full contest", {}),
        ]

    @classmethod
    def start(cls, options: CaptureOptions, rng: Rng) -> Self:
        board, food, starts, warnings = (
            generate(options.rows, options.cols, rng)
            if options.board is None
            else read_opening(options.board)
        )
        options = attrs.evolve(options, rows=board.rows, cols=board.cols, board=None)
        characters = [Character(*at, at[0]) for at in zip(starts, board.respawns(), strict=True)]
        halves = [sorted(pos for pos in food if board.owner(pos) == team) for team in (0, 1)]
        game = cls(options, rng, board, characters, halves)
        game.warnings = tuple(warnings)
        game._look(1, SILENT)  # or Red would have nothing to show before its first turn
        game._begin_turn(SILENT)
        return game

    @property
    def turn(self) -> int | None:
        return None if self.result else self.moves % self.options.seats

    @turn.setter
    def turn(self, seat: int | None) -> None:
        """Giving the turn to another seat, as `Turn.from_board` does, skips those before it."""
        if seat is not None and (skipped := (seat - self.moves) % self.options.seats):
            self.moves += skipped
            self._begin_turn(SILENT)

    def legal(self) -> list[str]:
        return list(self.board.moves(self.characters[self.moves % 4].pos))

    def scores(self) -> list[int]:
        if self.options.seats == 2:
            return self._team_scores()
        return [character.points for character in self.characters]

    def _team_scores(self) -> list[int]:
        blue_1, red_1, blue_2, red_2 = self.characters
        return [blue_1.points + blue_2.points, red_1.points + red_2.points]

    # Playing

    def act(self, seat: int, action: Any, report: Report) -> None:
        number = self.moves % 4
        mover, other_team = self.characters[number], 1 - number % 2
        mover.pos = self._destination(number, action)
        if mover.was_killed:
            mover.was_killed = False
            report.set(("characters", number, "was_killed"), False)
        if self.board.owner(mover.pos) == other_team and mover.pos in self.food[other_team]:
            self.food[other_team].remove(mover.pos)
            self.ages[other_team].pop(mover.pos, None)
            self._report_food(other_team, report)
            self._score(number, 1, report)
        self._settle_kills(mover.pos, report)
        if not self.food[other_team]:
            self._end("food_eaten", f"{TEAMS[1 - other_team]} has eaten all the food.", report)
        elif self.moves + 1 >= 4 * self.options.rounds:
            self._end("rounds_played", "The last round is over.", report)
        else:
            self.moves += 1
            report.set(("mover",), self.moves % 4)
            if number == 3:
                report.set(("round",), self.moves // 4 + 1)
            self._begin_turn(report)

    def _destination(self, number: int, action: object) -> Pos:
        if not isinstance(action, str) or action not in MOVES:
            raise IllegalAction(f"the action must be one of {', '.join(MOVES)}")
        (row, col), (down, right) = self.characters[number].pos, MOVES[action]
        if not self.board.is_open(row + down, col + right):
            raise IllegalAction(f"{CHARACTERS[number]} cannot go {action}: a wall is in the way")
        return row + down, col + right

    def _score(self, number: int, points: int, report: Report) -> None:
        self.characters[number].points += points
        report.set(("characters", number, "points"), self.characters[number].points)
        report.set(("scores",), self._team_scores())

    def _settle_kills(self, pos: Pos, report: Report) -> None:
        """A killed Pac-Man is a ghost at once, and kills whoever stands where it respawns."""
        unsettled = [pos]
        while unsettled:
            pos = unsettled.pop()
            here = [number for number, each in enumerate(self.characters) if each.pos == pos]
            if len(here) == 1:
                continue
            ghosts = [number for number in here if number % 2 == self.board.owner(pos)]
            for number in here:
                if ghosts and number not in ghosts:
                    self._kill(ghosts[0], number, report)
                    unsettled.append(self.characters[number].pos)

    def _kill(self, by: int, number: int, report: Report) -> None:
        ghost, victim = self.characters[by], self.characters[number]
        # Both teams had a character on this cell, so naming it gives nothing away.
        text = f"{CHARACTERS[by]} caught {CHARACTERS[number]}"
        report.event("kill", text, pos=list(victim.pos), by=by, victim=number, points=KILL_POINTS)
        victim.pos = victim.guess = victim.sighted = victim.respawn
        victim.deaths += 1
        victim.was_killed = True
        ghost.kills += 1
        self._score(by, KILL_POINTS, report)
        report.set(("characters", by, "kills"), ghost.kills)
        report.set(("characters", number), victim.view())

    def _end(self, reason: str, text: str, report: Report) -> None:
        teams = self.traits(self.options).teams
        self.result = Result.on_points(reason, text, self.scores(), teams)
        for number, character in enumerate(self.characters):
            character.guess = character.sighted = character.pos
            report.set(("characters", number, "guess"), list(character.pos))

    def _begin_turn(self, report: Report) -> None:
        self._age_food(self.moves % 2, report)
        self._look(self.moves % 4, report)

    def _age_food(self, team: int, report: Report) -> None:
        board, food = self.board, self.food[team]
        ghosts = [each.pos for each in self.characters[team::2] if board.owner(each.pos) == team]
        ages = self.ages[team] = aged(self.ages[team], food, ghosts)
        if ages and not self.options.camping:
            positions = [each.pos for each in self.characters]
            if move_old_food(board, team, food, ages, positions, self.rng):
                self._report_food(team, report)
                report.event("food_moved", f"{TEAMS[team]} camped, so food moved", team=team)

    def _look(self, looker: int, report: Report) -> None:
        eye = self.characters[looker].pos
        for number in (1 - looker % 2, 3 - looker % 2):
            other = self.characters[number]
            other.sighted = other.pos if apart(eye, other.pos) <= SIGHT else None
            other.guess = self._near(other.pos)
            report.set(("characters", number, "guess"), list(other.guess))

    def _near(self, pos: Pos) -> Pos:
        """Each open cell within the noise is equally likely."""
        while True:
            down, right = self.rng.choice(NOISE)
            if self.board.is_open(pos[0] + down, pos[1] + right):
                return pos[0] + down, pos[1] + right

    def _report_food(self, team: int, report: Report) -> None:
        if report.heard:
            report.set(("food", team), [[row, col] for row, col in self.food[team]])

    # Showing and storing

    def view(self) -> Map:
        return {
            "walls": list(self.board.walls),
            "food": [[[row, col] for row, col in half] for half in self.food],
            "characters": [character.view() for character in self.characters],
            "scores": self._team_scores(),
            "round": self.moves // 4 + 1,
            "mover": self.moves % 4,
        }

    def private_view(self, seat: int) -> Map:
        """Team-mates know the same."""
        team = seat % 2
        known = (c.pos if n % 2 == team else c.sighted for n, c in enumerate(self.characters))
        return {
            "positions": [pos and list(pos) for pos in known],
            "shaded": write_ages(self.ages[team]),
        }

    def dump(self) -> Map:
        return self.view() | {
            "positions": [list(each.pos) for each in self.characters],
            "sighted": [each.sighted and list(each.sighted) for each in self.characters],
            "shaded": [write_ages(ages) for ages in self.ages],
        }

    @classmethod
    def load(cls, options: CaptureOptions, rng: Rng, dumped: Map) -> Self:
        parts = zip(dumped["characters"], dumped["positions"], dumped["sighted"], strict=True)
        characters = [Character.load(*each) for each in parts]
        food = [[(row, col) for row, col in half] for half in dumped["food"]]
        game = cls(options, rng, Board(dumped["walls"]), characters, food)
        game.ages = [read_ages(half) for half in dumped["shaded"]]
        game.moves = moves_made(dumped)
        return game

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.rng = self.rng.copy()
        twin.characters = [Character(*attrs.astuple(c, recurse=False)) for c in self.characters]
        twin.food = [half.copy() for half in self.food]
        twin.ages = [ages.copy() for ages in self.ages]
        return twin

    # For bots and training

    @classmethod
    def from_seat_view(cls, options: CaptureOptions, seen: SeatView, rng: Rng) -> Self:
        return cls.load(options, rng, seen.view | invented_secrets(seen, rng))

    @classmethod
    def house_bots(cls) -> Mapping[str, Callable[[Any], Any]]:
        return {"greedy": bots.greedy, "expert": bots.expert}

    @classmethod
    def adapt_two_argument_bot(
        cls, move: Callable[..., Any], names: Mapping[str, Any]
    ) -> AdaptedBot:
        if find_spec("pelita") is None:
            raise ImportError("this is a Pelita bot, so it needs: pip install 'highwater[pelita]'")
        from highwater_games.pacman.capture.pelita_bots import PelitaBot

        name = str(names["TEAM_NAME"]) if "TEAM_NAME" in names else None
        return AdaptedBot(PelitaBot(move, name), name)

    @classmethod
    def read_grid(cls, seen: SeatView) -> Grid | None:
        return grid_of(seen) if seen.private else None

    @classmethod
    def make_encoder(cls, options: Map) -> Encoder:
        from highwater_games.pacman.capture.encoder import ENCODER

        return ENCODER
