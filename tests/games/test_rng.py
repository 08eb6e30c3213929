from collections import Counter

from highwater_games import Rng


def test_the_stream_never_changes():
    rng = Rng(1)
    assert [rng.below(1000) for _ in range(100)][::20] == [836, 134, 627, 275, 11]


def test_streams_of_one_seed_differ():
    assert Rng(1).below(2**32) != Rng(1, "bot").below(2**32)


def test_a_dump_continues_from_any_point():
    rng = Rng("seed")
    for _ in range(100):
        assert Rng.load(rng.dump()).below(2**32) == rng.copy().below(2**32) == rng.below(2**32)


def test_ranges_include_both_ends_evenly():
    rng = Rng(2)
    counts = Counter(rng.between(1, 4) for _ in range(4000))
    assert sorted(counts) == [1, 2, 3, 4]
    assert all(900 < count < 1100 for count in counts.values())
    assert not any(rng.chance(0) for _ in range(500))
    assert all(rng.chance(100) for _ in range(500))
