"""Starting, storing and observing any game."""

import contextlib
import functools
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import attrs

from highwater_games.game import Game
from highwater_games.report import Report
from highwater_games.result import Result
from highwater_games.rng import Rng
from highwater_protocol.codec import pack, unpack
from highwater_protocol.errors import Refusal
from highwater_protocol.ops import diff
from highwater_protocol.shapes import fields_of, read, read_known, spec_of, write
from highwater_protocol.values import Map

AnyGame: TypeAlias = Game[Any]

_OPTION = re.compile(r"(options\.)?(?P<path>(?P<name>\w+)[\w.\[\]]*)")


def read_options(kind: type[AnyGame], options: object) -> Any:
    with _naming_the_option(kind):
        return read(kind.options_type, options, "options")


@contextlib.contextmanager
def _naming_the_option(kind: type[AnyGame]) -> Iterator[None]:
    """A game's refusal is about the option that it gives as its `field`, or else begins with."""
    try:
        yield
    except Refusal as refusal:
        said = _OPTION.match(refusal.details.get("field", refusal.message))
        if said and any(field.name == said["name"] for field in fields_of(kind.options_type)):
            refusal.details["field"] = f"options.{said['path']}"
        raise


def stored_options(kind: type[AnyGame], options: object) -> Any:
    """The options of a room that exists, which an earlier release may have checked less."""
    try:
        return read_options(kind, options)
    except Refusal:
        return read_known(kind.options_type, options)


def start(kind: type[AnyGame], options: Map, seed: int | str) -> AnyGame:
    """Every way to play begins here, so that a seed gives the same game in all of them."""
    with _naming_the_option(kind):
        return kind.start(read_options(kind, options), Rng(seed))


def file_options(kind: type[AnyGame]) -> list[str]:
    return [field.name for field in fields_of(kind.options_type) if spec_of(field).file]


def shown_options(game: AnyGame) -> Map:
    """The resolved options, without any file's text."""
    files = file_options(type(game))
    return {name: value for name, value in write(game.options).items() if name not in files}


def changes_rules(game: AnyGame, asked: Map) -> bool:
    """Whether the options that were asked for make this something other than the usual game."""
    kind = type(game)
    chosen, defaults = read_options(kind, asked), kind.options_type()
    return any(
        getattr(chosen, field.name) != getattr(defaults, field.name)
        and getattr(chosen, field.name) != getattr(_usual_options(kind), field.name)
        for field in fields_of(kind.options_type)
        if not spec_of(field).cosmetic
    )


@functools.cache
def _usual_options(kind: type[AnyGame]) -> Any:
    """The defaults as `start` resolves them, such as a number of obstacles for None."""
    return start(kind, {}, 0).options


def has_seat_states(game: AnyGame) -> bool:
    kind = type(game)
    return kind.private_view is not Game.private_view or kind.waiting_for is not Game.waiting_for


def has_daily(kind: type[AnyGame]) -> bool:
    return kind.begin_daily is not Game.begin_daily or any(p.daily for p in kind.offered_presets())


def freeze(game: AnyGame) -> Map:
    """All of a game but its options, as plain values. It holds secrets."""
    return {
        "rng": game.rng.dump(),
        "turn": game.turn,
        "result": game.result and attrs.asdict(game.result),
        "position": game.dump(),
    }


def thaw(kind: type[AnyGame], options: Map, frozen: Map) -> AnyGame:
    game = kind.load(stored_options(kind, options), Rng.load(frozen["rng"]), frozen["position"])
    game.turn = frozen["turn"]
    game.result = frozen["result"] and Result(**frozen["result"])
    return game


def view_before(game: AnyGame) -> Map | None:
    """Call before a change, and give the answer to `complete_report` after it."""
    return None if game.reports_changes else _detached_view(game)


def complete_report(game: AnyGame, before: Map | None, report: Report) -> None:
    """Work out the ops for a game that does not report them itself."""
    if before is not None:
        report.ops += diff(before, _detached_view(game), ("game",))


def _detached_view(game: AnyGame) -> Map:
    # A view that shared a list with its game would change along with it, and hide the change.
    view: Map = unpack(pack(game.view()))
    return view
