"""`DuelEnv`'s steps with observations, per second of CPU time. Resets are counted."""

import random
import time

from highwater.envs import DuelEnv

STEPS = 20_000


def steps_per_s():
    env, dice, steps, seed = DuelEnv(), random.Random(0), 0, 0
    began = time.process_time()
    while steps < STEPS:
        env.reset(seed=(seed := seed + 1))
        for _ in env.agent_iter():
            seen, _, done, _, _ = env.last()
            legal = [n for n, is_legal in enumerate(seen["action_mask"].tolist()) if is_legal]
            env.step(None if done else dice.choice(legal))
            steps += 1
    return steps / (time.process_time() - began)


if __name__ == "__main__":
    print(f"{steps_per_s():,.0f} steps a second")
