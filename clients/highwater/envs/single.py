"""The Gymnasium environment: one agent, with bots in any other seats."""

import random
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from highwater.envs import rendering
from highwater.envs.encoding import Observation, action_at
from highwater.envs.episode import Episode
from highwater_games.botkit.house import Move, house_bot
from highwater_games.botkit.turn import Turn, seed_for_bot
from highwater_protocol.codec import pack, unpack
from highwater_protocol.values import MAX_INTEGER, Map


class SingleEnv(gymnasium.Env[Observation, np.int64]):
    """A step is a move and the bots' answers, or a tick. `options` are the game's.

    `bots` is a house bot's name or a `move` function, or a list with one for each other seat.
    The reward is what the agent's team has gained on the others, in the encoder's unit, and plus
    or minus `outcome_reward` at the end.
    """

    metadata = rendering.METADATA
    _lead: float
    _is_paid: bool

    def __init__(
        self,
        game: str,
        render_mode: str | None = None,
        outcome_reward: float = 10.0,
        *,
        seat: int = 0,
        bots: str | Move | Sequence[str | Move] = "random",
        **options: Any,
    ) -> None:
        self._game, self._options, self._outcome_reward = game, options, outcome_reward
        episode, self._seat = Episode(game, options, 0), int(seat)
        if seat not in episode.seats:
            raise ValueError(f"seat must be 0 to {episode.seats[-1]} in this game, not {seat}")
        others = [other for other in episode.seats if other != seat]
        chosen = [bots] * len(others) if isinstance(bots, str) or callable(bots) else bots
        if len(chosen) != len(others):
            raise ValueError(f"bots must have one for each of {len(others)} other seats")
        self._bots = dict(zip(others, chosen, strict=True))
        self.metadata = self.metadata | {"render_modes": rendering.modes_of(episode.encoder)}
        self.render_mode = rendering.check_render_mode(render_mode, episode.encoder)
        self.observation_space = spaces.Box(0, 1, episode.observe(seat).shape, np.float32)
        self.action_space = spaces.Discrete(len(episode.encoder.actions))
        self._start(episode, 0)

    def __getstate__(self) -> Map:
        return vars(self) | {"_turn": None}

    @property
    def turn(self) -> Turn:
        """What a bot would be given now, for trying one out or learning from one."""
        self._turn: Turn | None = self._turn or self._episode.referee.turn(self._seat)
        return self._turn

    @turn.setter
    def turn(self, turn: Turn) -> None:
        self._turn = turn

    def reset(
        self, *, seed: int | None = None, options: Map | None = None
    ) -> tuple[Observation, Map]:
        """A seed gives the game that a room with that seed has. `options` is not used."""
        super().reset(seed=None if seed is None else int(seed))
        seed = int(self.np_random.integers(MAX_INTEGER) if seed is None else seed)
        self._start(Episode(self._game, self._options, seed), seed)
        return self._show()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Map]:
        """An illegal action changes nothing, as in a room."""
        episode, seat = self._episode, self._seat
        chosen, ending = action_at(action, episode.encoder.actions), {}
        if not episode.is_done(seat):  # the bots may have ended the game before its first move
            ending["refused"] = not episode.act(chosen, must_be_legal=False)
            self._let_bots_play()
        before, self._lead = self._lead, episode.leads()[seat]
        reward = (self._lead - before) / episode.encoder.points_per_reward
        if episode.is_done(seat) and not self._is_paid:
            reward += self._outcome_reward * episode.outcome(seat)
            self._is_paid = True
        observation, info = self._show()
        return observation, reward, episode.is_done(seat), False, info | ending

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that sb3-contrib's MaskablePPO looks for."""
        return self._episode.mask(self._seat).astype(np.bool_)

    def render(self) -> Any:
        return rendering.render(self.turn, self.render_mode)

    def _start(self, episode: Episode, seed: int) -> None:
        self._episode, self._lead, self._is_paid = episode, episode.leads()[self._seat], False
        self._memories: dict[int, dict[Any, Any]] = {seat: {} for seat in self._bots}
        self._rngs = {seat: random.Random(seed_for_bot(seed, seat)) for seat in self._bots}
        self._let_bots_play()

    def _let_bots_play(self) -> None:
        episode, self._turn = self._episode, None
        while (seat := episode.to_act) is not None and seat != self._seat:
            bot, turn = self._bots[seat], episode.referee.turn(seat)
            turn.state = unpack(pack(turn.state))  # it may share lists with the game
            turn.memory, turn.rng = self._memories[seat], self._rngs[seat]
            move = house_bot(bot, self._game) if isinstance(bot, str) else bot
            episode.act(move(turn), must_be_legal=True)

    def _show(self) -> tuple[Observation, Map]:
        if self.render_mode == "human":
            self.render()
        episode, seat = self._episode, self._seat
        info = {"action_mask": episode.mask(seat)} | episode.infos()[seat]
        return episode.observe(seat), info
