"""Our rules and Pelita's, side by side. Pelita's positions are `(x, y)`, and ours `(row, col)`."""

import random
from collections import Counter

import pytest
from pelita import game as pelita
from pelita.gamestate_filters import noiser, relocate_expired_food
from pelita.layout import layout_as_str, parse_layout
from pelita.maze_generator import generate_maze

from highwater_games.pacman.capture.board import apart
from highwater_games.pacman.capture.seen import drawing_of, shown_positions
from tests.support.capture import capture, play, positions

# Everyone starts abroad, beside the cells where the other team respawns.
CHAINS = "########\n#. .. b#\n#y .. a#\n#x ## .#\n########\n"
CAMP = """\
################
#     #       y#
# .#  #   #  .x#
#a.   #   #    #
#b             #
################
"""


def xy(cells):
    return [(col, row) for row, col in cells]


def pelitas_game(layout, **options):
    stand_ins = [lambda bot, state: bot.position] * 2
    return pelita.setup_game(stand_ins, layout_dict=layout, rng=0, print_result=False, **options)


class Mirror(random.Random):
    """Pelita's two teams and its dice. It moves as we did, and picks what our chance picked."""

    def __init__(self, layout, options):
        super().__init__()
        self.state = pelitas_game(layout, max_rounds=options.rounds, allow_camping=options.camping)
        self.state |= {"teams": [self, self], "rng": self}

    def play(self, destination, picks):
        self.destination, self.picks = destination, picks
        self.state = state = pelita.play_turn(self.state)
        assert not self.picks
        for food, ages in zip(state["food"], state["food_age"], strict=True):
            for eaten in ages.keys() - food:  # Pelita goes on calling these shaded
                del ages[eaten]

    def choice(self, allowed):
        assert self.picks[0] in allowed
        return self.picks.pop(0)

    def get_move(self, told):
        self.told = told
        return {"move": self.destination}


def choose(game, dice, style):
    number = game.moves % 4
    moves = game.board.moves(game.characters[number].pos)
    if style == "camp":
        return "stay" if dice.random() < 0.97 else dice.choice(list(moves))
    if style == "wander" or dice.random() < 0.4:
        return dice.choice(list(moves))
    goals = game.food[1 - number % 2] if style == "eat" else positions(game)[1 - number % 2 :: 2]
    return min(moves, key=lambda action: min(apart(moves[action], goal) for goal in goals))


def compare_one_game(text, seed, happened, **options):
    game, dice = capture(text, seed, **options), random.Random(seed)
    mirror = Mirror(parse_layout(text), game.options)
    styles = [dice.choice(["camp", "wander", "eat", "hunt", "hunt"]) for _ in range(4)]
    while game.result is None:
        number, team = game.moves % 4, game.moves % 2
        view, private = game.view(), game.private_view(game.turn)
        food, others = [set(xy(half)) for half in view["food"]], (1 - team, 3 - team)
        shown, is_noisy = (
            xy(shown_positions(view, private)),
            [not pos for pos in private["positions"]],
        )
        moved = sorted(food[team] - mirror.state["food"][team])
        guesses = [shown[other] for other in others if is_noisy[other]]
        action = choose(game, dice, styles[number])
        (destination,) = xy([game.board.moves(positions(game)[number])[action]])
        deaths = sum(mirror.state["deaths"])

        play(game, action)
        mirror.play(destination, moved + guesses)

        told, state = mirror.told, mirror.state
        assert (told["round"], state["turn"]) == (view["round"], view["mover"])
        assert [set(told["team"]["food"]), set(told["enemy"]["food"])] == food[:: 1 - 2 * team]
        assert set(told["team"]["shaded_food"]) == set(xy(f["pos"] for f in private["shaded"]))
        assert told["enemy"]["bot_positions"] == [shown[other] for other in others]
        assert told["enemy"]["is_noisy"] == [is_noisy[other] for other in others]
        assert state["bots"] == xy(positions(game))
        assert state["score"] == game.view()["scores"]
        assert state["kills"] == [each.kills for each in game.characters]
        assert state["deaths"] == [each.deaths for each in game.characters]
        assert state["bot_was_killed"] == [each.was_killed for each in game.characters]
        assert state["gameover"] == (game.result is not None)
        happened["food moved"] += len(moved)
        happened[f"{sum(state['deaths']) - deaths} killed"] += 1
    assert state["food"] == [set(xy(half)) for half in game.food]
    assert game.result.outcomes[0] == ("win", "loss", "draw")[state["whowins"]]
    happened[game.result.reason] += 1


def test_every_move_of_300_games_has_the_same_effect():
    happened = Counter()
    for seed in range(300):
        options = {"rounds": 24, "camping": seed % 7 == 0, "seats": 4 if seed % 2 else 2}
        if seed < 3:
            text, options["rounds"] = layout_as_str(**generate_maze(rng=seed)), 300
        elif seed % 3:
            ours = capture(seed=seed, rows=6, cols=8 + seed % 4 * 2)
            text = drawing_of(ours.view(), positions(ours))
        else:
            text = CHAINS
        compare_one_game(text, seed, happened, **options)
    for kind in ("1 killed", "2 killed", "3 killed", "food moved", "food_eaten", "rounds_played"):
        assert happened[kind] >= 3, happened


def assert_alike(ours, theirs):
    """A chi-squared test of two samples of one size, at four standard deviations."""
    assert ours.keys() == theirs.keys()
    statistic = sum((ours[key] - theirs[key]) ** 2 / (ours[key] + theirs[key]) for key in ours)
    assert statistic < len(ours) + 4 * (2 * len(ours)) ** 0.5


def test_noise_has_the_same_distribution():
    game, layout, dice = capture(CAMP, rounds=2000), parse_layout(CAMP), random.Random(0)
    ours, theirs, bots = Counter(), Counter(), layout["bots"]
    for _ in range(1999):
        ours.update(xy([game.view()["characters"][1]["guess"]]))
        play(game, *["stay"] * 4)
        noisy = noiser(set(layout["walls"]), layout["shape"], bots[0], [bots[1]], rng=dice)
        theirs.update(noisy["enemy_positions"])
    assert_alike(ours, theirs)
    with pytest.raises(AssertionError):
        assert_alike(ours + Counter({bots[1]: 150}), theirs)


def test_moved_food_has_the_same_distribution():
    game, state = play(capture(CAMP), *["stay"] * 59), pelitas_game(parse_layout(CAMP))
    state["food_age"][0] = dict.fromkeys(state["food"][0], 31)
    ours, theirs = Counter(), Counter()
    for seed in range(600):
        twin = game.copy()
        twin.rng = type(game.rng)(seed)
        ours.update(xy(play(twin, "stay").food[0]))
        theirs.update(relocate_expired_food(state, 0, pelita.SHADOW_DISTANCE)["food"][0])
    assert len(ours) > 10
    assert_alike(ours, theirs)
