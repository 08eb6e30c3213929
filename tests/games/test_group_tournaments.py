import itertools
import random
from collections import Counter

import pytest

from highwater_games.tournaments import FORMATS, GameResult, Lineup, Match, Tournament
from highwater_protocol.errors import Refusal

LINEUPS = [Lineup(3), Lineup(4), Lineup(8), Lineup(4, (0, 1, 0, 1)), Lineup(3, (0, 1, 1))]


def field(size):
    return [f"bot{number:02}" for number in range(size)]


def by_name(seats, lineup):
    """The earlier name is the stronger, and a team is as strong as its best."""
    teams = lineup.teams or range(lineup.size)
    best = [min(n for n, t in zip(seats, teams, strict=True) if t == team) for team in teams]
    ranks, scores = [sorted(best).index(n) + 1 for n in best], [-int(n[3:]) for n in seats]
    return GameResult.ranked(ranks, scores, [False] * lineup.size)


def play_out(tournament, game=by_name):
    lineup = tournament.lineup
    while not tournament.finished:
        tournament = tournament.after(
            Match(each, [game(each.seats(shift), lineup) for shift in lineup.shifts], lineup)
            for each in tournament.pending
        )
    return tournament


@pytest.mark.parametrize("lineup", LINEUPS, ids=str)
@pytest.mark.parametrize("kind", FORMATS)
def test_tables_are_full_byes_are_shared_and_the_best_comes_first(kind, lineup):
    for size in (lineup.size, lineup.size + 1, 11):
        done = play_out(Tournament(kind, field(size), size, lineup=lineup))
        table = done.standings()
        assert len(done.matches) == done.total_matches
        assert sum(row.margin for row in table) == 0
        assert table[0].name == "bot00" or lineup.teams
        assert table[0].losses == 0
        for pairings in done.schedule:
            assert {len(each.names) for each in pairings} <= {1, lineup.size}
            names = [name for each in pairings for name in each.names]
            assert len(names) == len(set(names))
            assert kind == "knockout" or len(names) == size
        if kind != "knockout":
            byes = [row.byes for row in table]
            assert max(byes) - min(byes) <= (1 if kind == "swiss" else 2)
        if kind == "round-robin":
            met = {
                (side.name, o)
                for m in done.matches.values()
                for side in m.sides
                for o in side.taken
            }
            assert met == set(itertools.permutations(field(size), 2))


def test_each_entrant_sits_in_each_seat_and_scores_for_each_opponent_beaten():
    done = play_out(Tournament("round-robin", field(4), 0, lineup=Lineup(4)))
    [pairing] = done.matches
    seated = Counter(each for shift in range(4) for each in enumerate(pairing.seats(shift)))
    assert len(seated) == 16
    assert [(row.points, row.wins, row.losses) for row in done.standings()] == [
        (12, 4, 0),
        (8, 0, 4),
        (4, 0, 4),
        (0, 0, 4),
    ]


def test_a_forfeit_earns_nothing_whatever_its_rank_and_nor_does_an_absentees_bye():
    def game(seats, lineup):
        played = by_name(seats, lineup)
        return GameResult.ranked(played.ranks, played.scores, [n < "bot02" for n in seats])

    table = play_out(Tournament("swiss", field(5), 0, rounds=5, lineup=Lineup(3)), game).standings()
    assert {(row.name, row.points, row.byes) for row in table[3:]} == {
        ("bot00", 0, 2),
        ("bot01", 0, 2),
    }


def test_a_knockout_halves_its_tables_and_its_final_gives_the_order():
    done = play_out(Tournament("knockout", field(9), 1, lineup=Lineup(4)))
    left = [sum(len(slot.through) for slot in column) for column in done.bracket()]
    assert left == [5, 4, 1]
    [final] = done.schedule[-1]
    assert [row.name for row in done.standings()[:4]] == sorted(final.names)


@pytest.mark.parametrize("kind", FORMATS)
def test_the_order_of_entrants_and_results_makes_no_difference(kind):
    done, rng = play_out(Tournament(kind, field(10), 0, lineup=Lineup(3))), random.Random(0)
    matches = rng.sample(list(done.matches.values()), len(done.matches))
    twin = Tournament(kind, field(10)[::-1], 0, matches, lineup=Lineup(3))
    assert (twin.standings(), twin.bracket()) == (done.standings(), done.bracket())


@pytest.mark.parametrize(("secrets", "each"), [(False, 1), (True, 3)])
def test_only_games_without_secrets_share_a_seed(secrets, each):
    done = play_out(Tournament("swiss", field(6), 0, lineup=Lineup(3, secrets=secrets)))
    seeds = {done.board_seed(pairing, game) for pairing in done.matches for game in range(3)}
    assert len(seeds) == each * len(done.matches)


def test_too_few_for_a_table_are_refused():
    with pytest.raises(Refusal, match="at least 4 entrants, not 3"):
        Tournament("swiss", "abc", 0, lineup=Lineup(4))
