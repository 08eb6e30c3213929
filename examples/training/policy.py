"""A linear policy: each direction's appeal is a weighted sum of what lies near the player."""

import numpy as np

from highwater.envs import planes_of

REACH = 2
SHAPE = (4, (2 * REACH + 1) ** 2)
TARGETS, ME = (planes_of("pacman-solo").index(name) for name in ("targets", "me"))


def features(observation):
    row, col = np.argwhere(observation[ME])[0]
    padded = np.pad(observation[TARGETS], REACH)
    return padded[row : row + 2 * REACH + 1, col : col + 2 * REACH + 1].ravel()


def chances(weights, seen, mask):
    appeal = np.where(mask, weights @ seen, -np.inf)
    odds = np.exp(appeal - appeal.max())
    return odds / odds.sum()
