"""The PettingZoo environment, for any game with an encoder."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from highwater.envs import rendering
from highwater.envs.encoding import action_at
from highwater.envs.episode import Episode
from highwater_games.botkit.turn import Turn
from highwater_protocol.values import MAX_INTEGER, Map


class MultiEnv(AECEnv[str, Map, int | None]):
    """An agent in each seat, and `options` are the game's. An illegal action forfeits.

    The reward is 1 for a win and -1 for a loss, plus `point_reward` times what the agent's team
    has gained on the others.
    """

    metadata = rendering.METADATA | {"name": "highwater_v0", "is_parallelizable": False}

    def __init__(
        self, game: str, render_mode: str | None = None, point_reward: float = 0.0, **options: Any
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._game, self._options, self._point_reward = game, options, point_reward
        self._seeds = np.random.default_rng()
        self._episode = episode = Episode(game, options, 0)
        self.metadata = self.metadata | {"render_modes": rendering.modes_of(episode.encoder)}
        self.render_mode = rendering.check_render_mode(render_mode, episode.encoder)
        self.possible_agents = [f"player_{seat}" for seat in episode.seats]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        shape, actions = episode.observe(0).shape, len(episode.encoder.actions)
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            name: spaces.Discrete(actions) for name in self.possible_agents
        }
        self.observation_spaces = {
            name: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for name in self.possible_agents
        }

    @property
    def turn(self) -> Turn:
        """What a bot would be given in the selected agent's place."""
        return self._episode.referee.turn(self._seats[self.agent_selection])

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
        self._episode = Episode(self._game, self._options, seed)
        self._leads = self._episode.leads()
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[self._episode.to_act or 0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, self._episode.referee.is_over)
        self.truncations = dict.fromkeys(self.agents, False)
        self._report()

    def observe(self, agent: str) -> Map:
        episode, seat = self._episode, self._seats[agent]
        return {"observation": episode.observe(seat), "action_mask": episode.mask(seat)}

    def step(self, action: int | None) -> None:
        agent, episode = self.agent_selection, self._episode
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, so its action cannot be None")
        episode.act(action_at(action, episode.encoder.actions), must_be_legal=True)
        self._cumulative_rewards[agent] = 0.0
        self._pay()
        if episode.to_act is None:
            self.agent_selection = self.agents[(self.agents.index(agent) + 1) % len(self.agents)]
        else:
            self.agent_selection = self.possible_agents[episode.to_act]
            if self.terminations[agent]:
                self._deads_step_first()
        self._report()

    def render(self) -> Any:
        return rendering.render(self._episode.referee.turn(0), self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is `render`."""

    def _pay(self) -> None:
        episode, before = self._episode, self._leads
        if self._point_reward:
            self._leads = episode.leads()
        self.rewards = {}
        for agent in self.agents:
            seat = self._seats[agent]
            gain = self._leads[seat] - before[seat]
            reward = self._point_reward * gain / episode.encoder.points_per_reward
            if episode.is_done(seat):
                reward += episode.outcome(seat)
                self.terminations[agent] = True
            self.rewards[agent] = reward
            self._cumulative_rewards[agent] += reward

    def _report(self) -> None:
        infos = self._episode.infos()
        self.infos = {agent: infos[self._seats[agent]] for agent in self.agents}
        if self.render_mode == "human":
            self.render()
