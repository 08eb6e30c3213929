"""The two generic environments, on games with secrets, sealed moves, teams and leavers."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from highwater import play_game
from highwater.envs import DuelEnv, MultiEnv, SingleEnv, action_mask, observe, policy_bot
from highwater_games import Encoder
from highwater_games.registry import find_game

GAMES = [
    ("auction", {}),
    ("auction", {"seats": 4, "pairs": True}),
    ("light-cycles", {}),
    ("light-cycles", {"players": 5}),
    ("pacman-duel", {"rows": 6, "cols": 6}),
    ("pacman-capture", {"rounds": 12}),
    ("pacman-capture", {"rounds": 12, "seats": 4}),
    ("pacman-arcade", {}),
]
every_game = pytest.mark.parametrize(("game", "options"), GAMES, ids=str)
CARDS = [f"card-{number}" for number in range(10)]


@pytest.fixture(autouse=True)
def games(light_cycles, monkeypatch):
    """The auction gets ten kinds of card, so that its actions can be listed."""

    def deal(rng, count):
        return [rng.choice(CARDS) for _ in range(count)]

    def held(seen):
        return [1, *(card in seen.private["hand"] for card in CARDS)]

    encoder = classmethod(lambda cls, options: Encoder(CARDS, held))
    monkeypatch.setattr(find_game("auction"), "make_encoder", encoder)
    monkeypatch.setattr("auction.deal", deal)


def first_legal(observation, mask):
    return int(np.flatnonzero(mask)[0])


def rewards_of(env, choose):
    totals = dict.fromkeys(env.possible_agents, 0.0)
    for agent in env.agent_iter():
        seen, reward, done, _, _ = env.last()
        totals[agent] += reward
        env.step(None if done else choose(agent, seen["action_mask"]))
    return list(totals.values())


@every_game
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
def test_pettingzoo_accepts_it(game, options):
    api_test(MultiEnv(game, point_reward=0.1, **options), num_cycles=60)
    seed_test(lambda: MultiEnv(game, **options), num_cycles=20)
    render_test(lambda render_mode=None: MultiEnv(game, render_mode, **options))


@every_game
@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it(game, options):
    spec = gymnasium.envs.registration.EnvSpec("any", SingleEnv, kwargs={"game": game, **options})
    check_env(gymnasium.make(spec).unwrapped)


@pytest.mark.parametrize(("game", "options"), GAMES[:-1], ids=str)
def test_an_agent_gets_the_game_that_its_policy_gets_as_a_bot(game, options):
    seats = len(MultiEnv(game, **options).possible_agents)
    env = SingleEnv(game, seat=seats - 1, **options)
    (observation, info), done = env.reset(seed=5), False
    while not done:
        assert np.array_equal(observation, observe(env.turn))
        assert np.array_equal(info["action_mask"], action_mask(env.turn))
        observation, _, done, _, info = env.step(first_legal(observation, info["action_mask"]))
    bots = [*["random"] * (seats - 1), policy_bot(first_legal)]
    result = play_game(*bots, game=game, options=options, seed=5).result
    assert (info["score"], info["reason"]) == (result.scores[-1], result.reason)


def test_partners_are_paid_alike():
    env = MultiEnv("auction", point_reward=0.25, seats=4, pairs=True, rounds=5)
    env.reset(seed=1)
    paid = rewards_of(env, lambda _, mask: first_legal(None, mask))
    options = {"seats": 4, "pairs": True, "rounds": 5}
    scores = play_game(*[policy_bot(first_legal)] * 4, game="auction", options=options, seed=1)
    lead = sum(scores.result.scores[::2]) - sum(scores.result.scores[1::2])
    assert paid == [sign * (np.sign(lead) + lead / 4) for sign in (1, -1, 1, -1)]


def test_an_agent_that_forfeits_leaves_at_once_and_the_others_play_on():
    def choose(agent, mask):
        asked.append((agent, len(env.agents)))
        return first_legal(None, 1 - mask if agent == "player_1" else mask)

    env, asked = MultiEnv("auction", rounds=3), []
    env.reset(seed=1)
    first, leaver, last = rewards_of(env, choose)
    assert asked[:4] == [("player_0", 3), ("player_1", 3), ("player_2", 2), ("player_0", 2)]
    assert (leaver, sorted([first, last])) == (-1, [-1, 1])


def test_a_bot_that_forfeits_before_the_first_step_still_pays_the_agent_once():
    env = SingleEnv("auction", seat=1, bots=lambda turn: "no card", seats=2, goes_on=False)
    env.reset(seed=1)
    assert [env.step(0)[1:3] for _ in range(2)] == [(10, True), (0, True)]


@pytest.mark.parametrize("game", ["auction", "light-cycles", "pacman-solo", "milhouse"])
def test_a_pickled_environment_plays_on_alike(game):
    env = SingleEnv(game)
    _, info = env.reset(seed=1)
    assert env.turn.legal
    twin, action = pickle.loads(pickle.dumps(env)), first_legal(None, info["action_mask"])
    np.testing.assert_equal(twin.step(action), env.step(action))
    np.testing.assert_equal(twin.reset(), env.reset())


def test_the_released_environments_take_numpy_integers_and_can_be_pickled():
    made = gymnasium.make("highwater/PacmanSolo-v0", rows=np.int64(8), cols=np.int32(9))
    assert pickle.loads(pickle.dumps(made)).reset(seed=1)[0].shape == (9, 8, 9)
    duel = DuelEnv(rows=np.int64(8), cols=np.int64(9))
    duel.reset(seed=np.int64(1))
    np.testing.assert_equal(pickle.loads(pickle.dumps(duel)).last(), duel.last())


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"seat": 3}, "seat must be 0 to 2"),
        ({"bots": ["random"]}, "one for each of 2 other seats"),
        ({"render_mode": "rgb_array"}, "render_mode must be one of"),
    ],
)
def test_a_wrong_argument_is_named(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        SingleEnv("auction", **arguments)
