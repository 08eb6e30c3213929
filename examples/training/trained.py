import numpy as np
from policy import chances, features

from highwater.envs import policy_bot

weights, rng = np.load("weights.npy"), np.random.default_rng(0)


@policy_bot
def move(observation, mask):
    return rng.choice(4, p=chances(weights, features(observation), mask))
