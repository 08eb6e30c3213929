"""Checking a request for a room, and starting its game."""

import attrs

from highwater_games import running
from highwater_games.engine.setup import RoomSetup
from highwater_games.registry import find_game
from highwater_games.running import AnyGame
from highwater_protocol.errors import bad_request
from highwater_protocol.rest import USUAL_CLOCK, NewRoom, Pace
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
    earlier: RoomSetup, steps_per_s: float | None, today: Challenge
) -> tuple[RoomSetup, AnyGame]:
    """The same game again under a fresh seed, for the same host. Or today's challenge again."""
    seed = credentials.new_seed() if earlier.day is None else today.seed
    game = running.start(find_game(earlier.game), earlier.asked, seed)
    pace = earlier.pace
    if pace is not None and steps_per_s is not None:
        pace = attrs.evolve(pace, steps_per_s=steps_per_s, paused=False)
    setup = attrs.evolve(
        earlier,
        id=credentials.new_room_id(),
        seed=seed,
        options=running.shown_options(game),
        custom=running.changes_rules(game, earlier.asked),
        pace=pace,
        day=earlier.day and today.day,
        event=None,
        show_up_s=None,
        organiser=None,
    )
    return setup, game
