"""Learn to cover a board by REINFORCE, in a few seconds, and write weights.npy."""

import gymnasium
import numpy as np
from policy import SHAPE, chances, features

EPISODES, STEPS, DISCOUNT, RATE = 150, 50, 0.6, 0.1

env = gymnasium.make(
    "highwater.envs:highwater/PacmanSolo-v0", rows=10, cols=10, ghosts=0, max_episode_steps=STEPS
)
rng, weights = np.random.default_rng(0), np.zeros(SHAPE)

for episode in range(EPISODES):
    observation, info = env.reset(seed=episode)
    history, done = [], False
    while not done:
        seen = features(observation)
        odds = chances(weights, seen, info["action_mask"])
        action = rng.choice(4, p=odds)
        observation, reward, terminated, truncated, info = env.step(action)
        history.append((np.outer(np.eye(4)[action] - odds, seen), reward))
        done = terminated or truncated
    average, advantage = np.mean([reward for _, reward in history]), 0.0
    for gradient, reward in reversed(history):
        advantage = reward - average + DISCOUNT * advantage
        weights += RATE * advantage * gradient
    if episode % 30 == 0:
        print(f"episode {episode}: {info['score']} points")

np.save("weights.npy", weights)
