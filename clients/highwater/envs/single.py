"""The Gymnasium environment, for the games that have one seat."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from highwater.envs import rendering
from highwater.envs.encoding import Observation, action_at, action_mask, encoder_of, observe
from highwater.runner.referee import Referee
from highwater_games import IllegalAction
from highwater_protocol.values import MAX_INTEGER, Map

_SIGNS = {"win": 1, "loss": -1}


class SingleEnv(gymnasium.Env[Observation, np.int64]):
    """A step is a move, or in the arcade game a tick. `options` are the game's.

    The reward is 1 for a cell or a trade, in proportion for other points won or lost, and plus
    or minus `outcome_reward` at the end.
    """

    metadata = rendering.METADATA

    def __init__(
        self,
        game: str,
        render_mode: str | None = None,
        outcome_reward: float = 10.0,
        **options: Any,
    ) -> None:
        self.render_mode = rendering.check_render_mode(render_mode)
        self._game, self._options, self._outcome_reward = game, options, outcome_reward
        self._start(0)
        if self._referee.traits.seats != 1:
            raise ValueError(f"{game} has more than one seat: use a PettingZoo environment")
        self._encoder = encoder_of(game, self._referee.options)
        self.observation_space = spaces.Box(0, 1, observe(self.turn).shape, np.float32)
        self.action_space = spaces.Discrete(len(self._encoder.actions))

    def reset(
        self, *, seed: int | None = None, options: Map | None = None
    ) -> tuple[Observation, Map]:
        """A seed gives the game that a room with that seed has. `options` is not used."""
        super().reset(seed=seed)
        self._start(int(self.np_random.integers(MAX_INTEGER)) if seed is None else seed)
        return self._show()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, Map]:
        """A blocked way changes nothing, as in a room."""
        rules, direction = self._referee.rules, action_at(action, self._encoder.actions)
        if rules.result is not None:
            observation, info = self._show()
            return observation, 0.0, True, False, info
        before, refused = rules.scores()[0], False
        try:
            self._referee.act(0, direction)
        except IllegalAction:
            refused = True
        if rules.turn is None:
            self._referee.pass_time()
        self.turn = self._referee.turn(0)
        reward = (rules.scores()[0] - before) / self._encoder.points_per_reward
        if (result := self.turn.state["result"]) is not None:
            reward += self._outcome_reward * _SIGNS.get(result["outcomes"][0], 0)
        observation, info = self._show()
        return observation, reward, result is not None, False, info | {"refused": refused}

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that sb3-contrib's MaskablePPO looks for."""
        return action_mask(self.turn).astype(np.bool_)

    def render(self) -> Any:
        return rendering.render(self.turn, self.render_mode)

    def _start(self, seed: int) -> None:
        self._referee = Referee(self._game, self._options, seed)
        self.turn = self._referee.turn(0)
        """What a bot would be given now, for trying one out or learning from one."""

    def _show(self) -> tuple[Observation, Map]:
        if self.render_mode == "human":
            self.render()
        info: Map = {
            "action_mask": action_mask(self.turn),
            "score": self._referee.rules.scores()[0],
        }
        if result := self._referee.rules.result:
            info["reason"] = result.reason
        return observe(self.turn), info
