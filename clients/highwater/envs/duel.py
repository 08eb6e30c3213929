"""The PettingZoo environment for the duel."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from highwater.envs import rendering
from highwater.envs.encoding import ACTIONS, action_at, action_mask, observe
from highwater.runner.referee import Referee
from highwater_games import IllegalAction
from highwater_games.botkit.turn import Turn
from highwater_games.engine.inputs import Forfeit
from highwater_games.pacman.cells import CELL_POINTS
from highwater_protocol.values import MAX_INTEGER, Map

_GAME = "pacman-duel"
_REWARDS = {"win": 1.0, "loss": -1.0}


class DuelEnv(AECEnv[str, Map, int | None]):
    """Two agents take turns, and `options` are the game's. A blocked way forfeits.

    The reward is 1 for a win and -1 for a loss. Each new cell also moves `cell_reward` from the
    other agent to the one who took it.
    """

    metadata = rendering.METADATA | {"name": "pacman_duel_v0", "is_parallelizable": False}

    def __init__(
        self, render_mode: str | None = None, cell_reward: float = 0.0, **options: Any
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.render_mode = rendering.check_render_mode(render_mode)
        self._options, self._cell_reward = options, cell_reward
        self._seeds = np.random.default_rng()
        self._referee = Referee(_GAME, options, 0)
        self.possible_agents = ["player_0", "player_1"]
        shape = observe(self._referee.turn(0)).shape
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            name: spaces.Discrete(len(ACTIONS)) for name in self.possible_agents
        }
        self.observation_spaces = {
            name: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for name in self.possible_agents
        }

    @property
    def turn(self) -> Turn:
        """What a bot would be given in the selected agent's place."""
        return self._referee.turn(self.possible_agents.index(self.agent_selection))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Map | None = None) -> None:
        """A seed gives the game that a room with that seed has. `options` is not used."""
        if seed is None:
            seed = int(self._seeds.integers(MAX_INTEGER))
        else:
            self._seeds = np.random.default_rng(seed)
        self._referee = Referee(_GAME, self._options, seed)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[self._referee.rules.turn or 0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._report()

    def observe(self, agent: str) -> Map:
        turn = self._referee.turn(self.possible_agents.index(agent))
        return {"observation": observe(turn), "action_mask": action_mask(turn)}

    def step(self, action: int | None) -> None:
        agent, rules = self.agent_selection, self._referee.rules
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, so its action cannot be None")
        seat = self.possible_agents.index(agent)
        other, before = self.possible_agents[1 - seat], rules.scores()[seat]
        try:
            self._referee.act(seat, action_at(action, ACTIONS))
        except IllegalAction as error:
            self._referee.apply(Forfeit([seat], "forfeit", error.message))
        reward = self._cell_reward * (rules.scores()[seat] - before) / CELL_POINTS
        if result := self._referee.engine.result():
            reward += _REWARDS.get(result.outcomes[seat] or "", 0)
            self.terminations = dict.fromkeys(self.agents, True)
        self._cumulative_rewards[agent] = 0.0
        self.rewards = {agent: reward, other: -reward}
        self._accumulate_rewards()
        self.agent_selection = other
        self._report()

    def render(self) -> Any:
        return rendering.render(self._referee.turn(0), self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is `render`."""

    def _report(self) -> None:
        rules, result = self._referee.rules, self._referee.engine.result()
        ending = {"reason": result.reason} if result else {}
        scores = zip(self.agents, rules.scores(), strict=True)
        self.infos = {agent: {"score": score} | ending for agent, score in scores}
        if self.render_mode == "human":
            self.render()
