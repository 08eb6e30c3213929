"""A turn as numbers. Environments and trained bots share it, so they cannot drift apart."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from highwater_games import Encoder
from highwater_games.botkit.house import Move
from highwater_games.botkit.turn import Turn, seat_view
from highwater_games.directions import DIRECTIONS
from highwater_games.registry import game_names, rules_of
from highwater_protocol.shapes import write
from highwater_protocol.values import Map

Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]

ACTIONS = DIRECTIONS
"""In the games on a grid, an action is an index into this."""


def encoder_of(game: str, options: Map | None = None) -> Encoder:
    kind = rules_of(game)
    if game in game_names() and options is None:
        options = write(kind.options_type())
    if (encoder := kind.make_encoder(options or {})) is None:
        raise ValueError(f"{game!r} has no observations, as it is not a game with an encoder")
    return encoder


def planes_of(game: str) -> tuple[str, ...]:
    """The names of an observation's planes, in order."""
    return tuple(encoder_of(game).planes)


def observe(turn: Turn) -> Observation:
    """Numbers from 0 to 1, as the turn's seat sees the game. A grid is planes by rows by cols."""
    return np.asarray(encoder_of(turn.game, turn.options).observe(seat_view(turn)), np.float32)


def action_mask(turn: Turn) -> Mask:
    """1 for each of the game's actions that is legal. All are 0 while another seat has the turn."""
    legal = turn.legal if turn.state["turn"] in (None, turn.seat) else ()
    actions = encoder_of(turn.game, turn.options).actions
    return np.array([action in legal for action in actions], np.int8)


def action_at(index: SupportsIndex, actions: Sequence[Any]) -> Any:
    if not 0 <= (number := operator.index(index)) < len(actions):
        named = ", ".join(map(str, actions[:8])) + (", …" if len(actions) > 8 else "")
        raise ValueError(f"an action is 0 to {len(actions) - 1}, for {named}; not {index!r}")
    return actions[number]


def policy_bot(policy: Callable[[Observation, Mask], SupportsIndex]) -> Move:
    """Make a bot's `move` of a function from an observation and a mask to an action's index."""

    def move(turn: Turn) -> Any:
        actions = encoder_of(turn.game, turn.options).actions
        return action_at(policy(observe(turn), action_mask(turn)), actions)

    return move
