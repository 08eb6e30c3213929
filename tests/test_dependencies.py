"""What earlier versions of our libraries got wrong. `scripts/test-lowest` runs this too."""

import pytest

from highwater_server.arena.ratings import Rating, rate
from highwater_server.cluster.bus import Bus
from highwater_server.store.interface import StoreError


def test_a_draw_between_equals_moves_neither_rating():
    assert [each.mean for each in rate([Rating(), Rating()], [1, 1])] == pytest.approx([1500, 1500])


def test_a_draw_moves_unequal_ratings_towards_each_other():
    stronger, weaker = rate([Rating(1800, 100), Rating(1400, 100)], [1, 1])
    assert 1400 < weaker.mean < stronger.mean < 1800


async def test_a_tls_url_never_falls_back_on_plain_text(nats):
    bus = Bus(lambda why: None)
    try:
        with pytest.raises(StoreError):
            await bus.connect(nats.url.replace("nats://", "tls://"))
    finally:
        await bus.close()
