import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from highwater import Turn, house_bot, play_game
from highwater.envs import _GYMNASIUM_IDS, ACTIONS, DuelEnv, observe, planes_of, policy_bot
from tests.support.bots import SMALL

every_id = pytest.mark.parametrize("env_id", _GYMNASIUM_IDS)


@every_id
@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it(env_id):
    check_env(gymnasium.make(env_id).unwrapped)


# PettingZoo excuses only its own games, by name, for the masked observations that it recommends.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
def test_pettingzoo_accepts_the_duel():
    api_test(DuelEnv(), num_cycles=50)
    api_test(DuelEnv(cell_reward=0.1, **SMALL), num_cycles=500)
    seed_test(lambda: DuelEnv(**SMALL))
    render_test(DuelEnv)


@every_id
def test_a_policy_sees_as_a_bot_exactly_what_it_saw_in_training(env_id):
    def policy(observation, mask):
        assert env.observation_space.contains(observation)
        seen.append((observation.tobytes(), mask.tobytes()))
        return rng.choice(np.flatnonzero(mask))

    env, seen, rng = gymnasium.make(env_id), [], np.random.default_rng(0)
    (observation, info), done = env.reset(seed=3), False
    while not done:
        observation, _, done, _, info = env.step(policy(observation, info["action_mask"]))
    trained, seen, rng = seen, [], np.random.default_rng(0)
    played = play_game(policy_bot(policy), game=_GYMNASIUM_IDS[env_id], seed=3)
    assert seen == trained
    assert (played.result.scores[0], played.result.reason) == (info["score"], info["reason"])


def test_rewards_follow_the_score_and_a_blocked_way_changes_nothing():
    env = gymnasium.make("highwater/PacmanSolo-v0", board="XXXXX\nXP++X\nXXXXX")
    start, _ = env.reset()
    assert env.unwrapped.action_masks().tolist() == [False, False, False, True]
    observation, reward, _, _, info = env.step(ACTIONS.index("up"))
    assert (reward, info["refused"], (observation == start).all()) == (0, True, True)
    assert [env.step(3)[1:3] for _ in range(2)] == [(1, False), (11, True)]
    with pytest.raises(ValueError, match="an action is 0 to 3"):
        env.step(-1)


def test_the_duel_pays_the_winner_and_a_blocked_way_forfeits():
    env, totals = DuelEnv(cell_reward=0.5, **SMALL), {"player_0": 0, "player_1": 0}
    env.reset(seed=2)
    for agent in env.agent_iter():
        _, reward, done, _, _ = env.last()
        totals[agent] += reward
        env.step(None if done else ACTIONS.index(house_bot("greedy", "pacman-duel")(env.turn)))
    left, right = play_game("greedy", "greedy", options=SMALL, seed=2).result.scores
    assert totals["player_0"] == -totals["player_1"] == (left - right) / 200 + np.sign(left - right)

    env = DuelEnv(board="XXXXX\nXP+QX\nXXXXX")
    env.reset()
    env.step(ACTIONS.index("up"))
    assert env.rewards == {"player_0": -1, "player_1": 1}


def test_each_seat_sees_itself_as_me():
    board = "XXXXX\nXP+QX\nXXXXX"
    for seat, (mine, theirs) in enumerate([(1, 3), (3, 1)]):
        observation = observe(Turn.from_board(board, seat=seat))
        planes = dict(zip(planes_of("pacman-duel"), observation, strict=True))
        found = [np.argwhere(planes[name]).tolist() for name in ("me", "opponent", "targets")]
        assert found == [[[1, mine]], [[1, theirs]], [[1, 2]]]
