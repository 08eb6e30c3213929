"""An agent in the PettingZoo duel, against an ordinary bot. This agent only samples its mask."""

from highwater import house_bot
from highwater.envs import ACTIONS, DuelEnv

env, opponent = DuelEnv(rows=10, cols=10), house_bot("greedy", "pacman-duel")
env.reset(seed=1)
for agent in env.agent_iter():
    seen, reward, terminated, truncated, info = env.last()
    if terminated or truncated:
        print(agent, reward, info)
        env.step(None)
    elif agent == "player_0":
        env.step(env.action_space(agent).sample(seen["action_mask"]))
    else:
        env.step(ACTIONS.index(opponent(env.turn)))
