"""Environments for training: PettingZoo's for the duel, and Gymnasium's for one player.

Importing this registers the ids in `GYMNASIUM_IDS`.
"""

try:
    import gymnasium

    from highwater.envs.duel import DuelEnv
except ModuleNotFoundError as error:
    error.add_note("highwater.envs needs Gymnasium and PettingZoo, which the `rl` extra installs")
    raise

from highwater.envs.encoding import ACTIONS, action_mask, observe, planes_of, policy_bot
from highwater.envs.single import SingleEnv

__all__ = [
    "ACTIONS",
    "GYMNASIUM_IDS",
    "DuelEnv",
    "SingleEnv",
    "action_mask",
    "observe",
    "planes_of",
    "policy_bot",
]

GYMNASIUM_IDS = {
    "highwater/PacmanSolo-v0": "pacman-solo",
    "highwater/PacmanArcade-v0": "pacman-arcade",
    "highwater/Milhouse-v0": "milhouse",
}

_MAX_EPISODE_STEPS = 10_000
"""A policy that keeps choosing a blocked way would otherwise never finish."""

for _id, _game in GYMNASIUM_IDS.items():
    gymnasium.register(
        _id, f"{__name__}:SingleEnv", kwargs={"game": _game}, max_episode_steps=_MAX_EPISODE_STEPS
    )
