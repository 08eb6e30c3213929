"""Checking a request for a room, and starting its game."""

import attrs

from highwater_games import running
from highwater_games.engine.setup import RoomSetup
from highwater_games.registry import find_game
from highwater_games.running import AnyGame
from highwater_protocol.errors import Refusal, bad_request
from highwater_protocol.rest import USUAL_CLOCK, NewRoom, Pace
from highwater_protocol.values import Map
from highwater_server import credentials
from highwater_server.rooms.daily import Challenge


def prepare_daily(request: NewRoom, host: str, today: Challenge) -> tuple[RoomSetup, AnyGame]:
    """Like `prepare`, for the game's challenge of the day."""
    preset = next((each for each in find_game(request.game).offered_presets() if each.daily), None)
    if preset is None:
        raise bad_request(f"daily must be left out: {request.game} has no room of the day")
    if request.seed is not None or request.options not in ({}, preset.options):
        raise bad_request("the challenge of the day is the same for all: give no seed or options")
    setup, game = prepare(attrs.evolve(request, options=preset.options, seed=today.seed), host)
    return attrs.evolve(setup, day=today.day), game


def prepare(request: NewRoom, host: str) -> tuple[RoomSetup, AnyGame]:
    """Check a request and start its game. It can be slow: call it off the event loop."""
    kind = find_game(request.game)
    traits = kind.traits(running.read_options(kind, request.options))
    clock = traits.clock if request.clock is USUAL_CLOCK else request.clock
    if clock is not None and traits.timing != "turns":
        raise bad_request(f"clock must be null: this {kind.name} room is not played in turns")
    if clock is not None and clock.move_s + clock.bank_s < 0.001:
        raise bad_request(
            "the clock leaves no time to move: allow some seconds for a move, or in reserve",
            "clock.move_s",
        )
    if request.pace is not None and traits.timing != "simulation":
        raise bad_request(
            "steps a second, paused and repeat (the pace) are for simulations. "
            f"This {kind.name} room has a player, so leave them as they are"
        )
    if request.name is not None and not traits.seats:
        raise bad_request(f"name must be left out: this {kind.name} room has no seats")
    if traits.spare_seats and request.password is None:
        raise bad_request("password is required in a room with seats for guests", "password")
    seed = credentials.new_seed() if request.seed is None else request.seed
    game = running.start(kind, request.options, seed)
    setup = RoomSetup.of(
        game,
        seed,
        id=credentials.new_room_id(),
        asked=request.options,
        custom=request.seed is not None or running.changes_rules(game, request.options),
        clock=clock,
        pace=(request.pace or Pace()) if traits.timing == "simulation" else None,
        listed=request.listed,
        open_viewing=request.open_viewing and running.has_seat_states(game),
        host=host,
        password=request.password and credentials.hash_password(request.password),
    )
    return setup, game


def prepare_sequel(
    earlier: RoomSetup, steps_per_s: float | None, today: Challenge, seed: int | str | None
) -> tuple[RoomSetup, AnyGame]:
    """The same game again for the same host, under a fresh seed unless one is given.

    For a challenge of the day, it is today's challenge.
    """
    is_repeat, kind, asked = seed is not None, find_game(earlier.game), earlier.asked
    if seed is None:
        seed = credentials.new_seed() if earlier.day is None else today.seed
        asked = _without_save(kind, earlier, seed)
    game = running.start(kind, asked, seed)
    pace = earlier.pace
    if pace is not None and steps_per_s is not None:
        pace = attrs.evolve(pace, steps_per_s=steps_per_s, paused=False)
    setup = attrs.evolve(
        earlier,
        id=credentials.new_room_id(),
        seed=seed,
        options=running.shown_options(game),
        asked=asked,
        custom=is_repeat or running.changes_rules(game, asked),
        pace=pace,
        day=earlier.day and today.day,
        event=None,
        show_up_s=None,
        organiser=None,
    )
    return setup, game


def _without_save(kind: type[AnyGame], earlier: RoomSetup, seed: int | str) -> Map:
    """A game that was continued from a save is followed by a new one under the same rules."""
    files = (earlier.asked.get(name) for name in running.file_options(kind))
    if not any(isinstance(text, str) and kind.recognises_save(text) for text in files):
        return earlier.asked
    try:
        running.start(kind, earlier.options, seed)
    except Refusal:  # only the file could give such a board
        return {}
    return earlier.options
