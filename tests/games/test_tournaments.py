import itertools
import random
from collections import Counter

import pytest

from highwater_games.tournaments import FORMATS, GameResult, Match, Pairing, Tournament
from highwater_protocol.errors import Refusal

SIZES = [*range(2, 14), 31]
NOBODY_CAME = GameResult.forfeited((True, True))


def field(size):
    return [f"bot{number:03}" for number in range(size)]


def by_chance(seed):
    rng = random.Random(seed)

    def game(seats):
        scores = rng.randrange(3), rng.randrange(3)
        if rng.random() < 0.2:
            return GameResult.forfeited(rng.choice([(1, 0), (0, 1), (1, 1)]), scores)
        return GameResult(rng.choice([0, 1, None]), scores)

    return game


def by_name(seats):
    return GameResult(seats.index(min(seats)))


def match(pairing, game):
    return Match(pairing, [game(pairing.seats(number)) for number in (0, 1)])


def play_out(tournament, game):
    while not tournament.finished:
        tournament = tournament.after(match(pairing, game) for pairing in tournament.pending)
    return tournament


def meetings(tournament):
    pairings = itertools.chain(*tournament.schedule)
    return Counter(frozenset((pairing.first, pairing.second)) for pairing in pairings)


@pytest.mark.parametrize("kind", FORMATS)
def test_the_books_balance(kind):
    for size in SIZES:
        done = play_out(Tournament(kind, field(size), size), by_chance(size))
        table = done.standings()
        assert sorted(row.name for row in table) == field(size)
        assert [row.rank for row in table] == list(range(1, size + 1))
        assert sum(row.wins + row.draws + row.losses for row in table) == 4 * len(done.matches)
        assert sum(row.margin for row in table) == 0
        assert len({done.board_seed(pairing) for pairing in done.matches}) == len(done.matches)
        for pairings in done.schedule:
            names = [name for each in pairings for name in (each.first, each.second) if name]
            assert len(names) == len(set(names))
            assert kind == "knockout" or len(names) == size


@pytest.mark.parametrize("kind", FORMATS)
def test_the_order_of_entrants_and_results_makes_no_difference(kind):
    rng, game = random.Random(1), by_chance(1)
    tournament = Tournament(kind, field(11), "seed")
    while not tournament.finished:
        tournament = tournament.after([match(rng.choice(tournament.pending), game)])
        matches = rng.sample(list(tournament.matches.values()), len(tournament.matches))
        twin = Tournament(kind, rng.sample(field(11), 11), "seed", matches)
        assert twin.pending == tournament.pending
        assert twin.standings() == tournament.standings()
        assert twin.bracket() == tournament.bracket()


@pytest.mark.parametrize("kind", FORMATS)
def test_the_best_entrant_wins(kind):
    for size in SIZES:
        done = play_out(Tournament(kind, field(size), size), by_name)
        assert len(done.matches) == done.total_matches
        assert done.standings()[0].name == "bot000"


def test_in_a_round_robin_everyone_meets_once():
    for size in SIZES:
        met = meetings(play_out(Tournament("round-robin", field(size), 0), by_name))
        places = field(size) + [None] * (size % 2)
        assert met == Counter(map(frozenset, itertools.combinations(places, 2)))


def test_a_swiss_repeats_no_meeting_and_no_bye_for_half_as_many_rounds_as_entrants():
    for size, seed in itertools.product(range(2, 16), range(12)):
        tournament = Tournament("swiss", field(size), seed, rounds=(size + 1) // 2)
        assert max(meetings(play_out(tournament, by_chance(seed))).values()) == 1


def test_a_longer_swiss_still_pairs_everyone():
    for size, rounds in itertools.product(range(5, 11), range(4, 12)):
        done = play_out(Tournament("swiss", field(size), rounds, rounds=rounds), by_chance(size))
        assert done.rounds == min(rounds, size - 1 + size % 2)
        assert len(done.matches) == done.rounds * (size // 2)


def test_a_swiss_of_200_has_8_rounds_and_pairs_like_with_like():
    tournament = Tournament("swiss", field(200), 0)
    second = tournament.after(match(pairing, by_name) for pairing in tournament.pending)
    points = {row.name: row.points for row in second.standings()}
    assert all(points[pairing.first] == points[pairing.second] for pairing in second.pending)
    done = play_out(second, by_name)
    assert (done.rounds, max(meetings(done).values())) == (8, 1)


def test_a_bye_does_not_lift_an_absentee():
    def game(seats):
        absent = [name == "bot000" for name in seats]
        return GameResult.forfeited(absent) if any(absent) else by_name(seats)

    table = play_out(Tournament("swiss", field(3), 0, rounds=3), game).standings()
    assert [(row.name, row.points, row.byes) for row in table] == [
        ("bot001", 6, 1),
        ("bot002", 4, 1),
        ("bot000", 0, 1),
    ]


@pytest.mark.parametrize(
    ("games", "side"),
    [
        ([GameResult(0, (1, 0)), GameResult(0, (9, 0))], 1),
        ([GameResult(0, (9, 0)), GameResult(0, (1, 0))], 0),
        ([GameResult(0, (9, 0)), GameResult.forfeited((False, True))], 1),
        ([GameResult(None), GameResult(None)], 0),
    ],
)
@pytest.mark.parametrize("kind", FORMATS)
def test_a_level_match_goes_by_forfeits_then_margin_then_the_draw(kind, games, side):
    tournament = Tournament(kind, "ab", 0)
    [pairing] = tournament.pending
    assert pairing.seats(0) == tournament.draw
    assert tournament.after([Match(pairing, games)]).standings()[0].name == tournament.draw[side]


@pytest.mark.parametrize("kind", ["swiss", "round-robin"])
def test_strength_is_worked_out_from_the_opponents_totals(kind):
    table = play_out(Tournament(kind, "abcd", 0, rounds=3), by_name).standings()
    assert [row.points for row in table] == [6, 4, 2, 0]
    assert [row.strength for row in table] == {"swiss": [6, 8, 10, 12]}.get(kind, [12, 4, 0, 0])


def test_a_bracket_fills_as_its_matches_end():
    tournament = Tournament("knockout", field(5), 0)
    first, semis, [final] = tournament.bracket()
    assert [slot.decided for slot in first] == [True, False, True, True]
    assert [next(iter(slot.through), None) for slot in first] == [
        name for slot in semis for name in slot.names
    ]
    assert (final.names, final.decided) == ((None, None), False)
    done = play_out(tournament, by_name)
    assert done.bracket()[-1][0].through == ("bot000",)
    assert [row.out_in_round for row in done.standings()] == [None, 3, 2, 2, 1]


def test_a_double_forfeit_gives_the_next_opponent_a_bye():
    tournament = Tournament("knockout", "abcd", 0)
    empty, played = tournament.pending
    done = tournament.after([Match(empty, [NOBODY_CAME] * 2), match(played, by_name)])
    assert done.finished
    assert done.schedule[-1] == [Pairing(2, 1, min(played.seats(0)), None)]
    assert play_out(tournament, lambda seats: NOBODY_CAME).bracket()[-1][0].through == ()


@pytest.mark.parametrize(
    ("kind", "names", "rounds", "complaint"),
    [
        ("swiss", "a", None, "at least 2 entrants"),
        ("swiss", "abb", None, 'called "b"'),
        ("swiss", "ab", 0, "at least 1"),
        ("ladder", "ab", None, "round-robin, swiss, knockout"),
    ],
)
def test_an_impossible_tournament_is_refused(kind, names, rounds, complaint):
    with pytest.raises(Refusal, match=complaint):
        Tournament(kind, names, 0, rounds=rounds)


def test_a_stray_or_repeated_result_is_refused():
    tournament = Tournament("swiss", "abcd", 0)
    real, stray = match(tournament.pending[0], by_name), match(Pairing(2, 1, "a", "b"), by_name)
    for matches in ([stray], [real, real]):
        with pytest.raises(ValueError, match="repeated, or is not one"):
            tournament.after(matches)
