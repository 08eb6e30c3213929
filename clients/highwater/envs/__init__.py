"""Environments for training: PettingZoo's for all seats, and Gymnasium's for one.

Public: the names in `__all__`, and the Gymnasium ids that importing this registers.
"""

try:
    import gymnasium

    from highwater.envs.duel import DuelEnv
    from highwater.envs.multi import MultiEnv
    from highwater.envs.single import SingleEnv
except ModuleNotFoundError as error:
    error.add_note("highwater.envs needs Gymnasium and PettingZoo, which the `rl` extra installs")
    raise

from highwater.envs.encoding import ACTIONS, action_mask, observe, planes_of, policy_bot

__all__ = [
    "ACTIONS",
    "DuelEnv",
    "MultiEnv",
    "SingleEnv",
    "action_mask",
    "observe",
    "planes_of",
    "policy_bot",
]

_GYMNASIUM_IDS = {
    "highwater/PacmanSolo-v0": "pacman-solo",
    "highwater/PacmanArcade-v0": "pacman-arcade",
    "highwater/Milhouse-v0": "milhouse",
}

_MAX_EPISODE_STEPS = 10_000
"""A policy that keeps choosing a blocked way would otherwise never finish."""

for _id, _game in _GYMNASIUM_IDS.items():
    gymnasium.register(
        _id,
        f"{__name__}.single:SingleEnv",
        kwargs={"game": _game},
        max_episode_steps=_MAX_EPISODE_STEPS,
    )
