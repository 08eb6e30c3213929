"""The PettingZoo environment for the duel."""

from typing import Any

from highwater.envs.multi import MultiEnv


class DuelEnv(MultiEnv):
    """The duel. Each new cell moves `cell_reward` from the other agent to the one who took it."""

    metadata = MultiEnv.metadata | {"name": "pacman_duel_v0"}

    def __init__(
        self, render_mode: str | None = None, cell_reward: float = 0.0, **options: Any
    ) -> None:
        super().__init__("pacman-duel", render_mode, cell_reward, **options)
