"""The checker passes a sound history, and names each way of spoiling it."""

import asyncio
import socket

import attrs
import pytest

from tests.durability.history import History, RoomHistory, Stored, Usage


def diff(seq, by, count=None):
    return {"type": "diff", "seq": seq, "ops": [[["count"], count or seq]], "by": by}


def stored(*diffs):
    replay = [{"seq": 0, "state": {"count": 0}}, *(each | {"at_ms": 5} for each in diffs)]
    return Stored(replay, len(diffs), {"count": len(diffs)}, {0: len(diffs)})


FIRST, SECOND, THIRD = diff(1, [0, 1]), diff(2, [0, 2]), diff(3, [0, 3])
SOUND = stored(FIRST, SECOND)


@pytest.fixture
def seen():
    """Two actions that were shown, and a third that got no answer."""
    seen = RoomHistory()
    seen.sent |= {(0, 1), (0, 2), (0, 3)}
    seen.saw_state(0, {"count": 0})
    for each in (FIRST, SECOND):
        seen.saw_diff(each, after=each["seq"] - 1)
        seen.saw_state(each["seq"], {"count": each["seq"]})
    return seen


@pytest.mark.parametrize("end", [SOUND, stored(FIRST, SECOND, THIRD)])
def test_an_unanswered_action_may_be_stored_or_not(seen, end):
    assert list(seen.violations(end)) == []


@pytest.mark.parametrize(
    ("end", "violation"),
    [
        (None, "the room is lost"),
        (stored(FIRST), "seq 2 was shown, but the room is at 1"),
        (stored(FIRST), "action (0, 2) was answered, but is not stored"),
        (stored(FIRST, SECOND, diff(3, [0, 2])), "action (0, 2) is stored 2 times"),
        (stored(FIRST, SECOND, THIRD, diff(4, [0, 3])), "action (0, 3) is stored 2 times"),
        (stored(FIRST, SECOND, diff(3, [1, 1])), "action (1, 1) is stored, but was never sent"),
        (stored(diff(1, [0, 1], 7), SECOND), "diff 1 is not stored as it was shown"),
        (stored(diff(1, [0, 1], 7), SECOND), "state 1 is not stored as it was shown"),
        (stored(FIRST, THIRD), "the replay has seq 3 in the place of 2"),
        (stored(FIRST, SECOND | {"ops": [[["no", "such"], 1]]}), "the replay breaks at seq 2"),
        (stored(diff(1, [0, 2]), diff(2, [0, 1])), "answered with another seq"),
        (attrs.evolve(SOUND, state={"count": 9}), "the replay does not end at the room's state"),
        (attrs.evolve(SOUND, seq=3), "the replay does not end at the room's state"),
        (attrs.evolve(SOUND, last_ids={0: 1}), "seat 0 has last_id 1 after 2 actions"),
        (attrs.evolve(SOUND, last_ids={0: None}), "the token of seat 0 is lost"),
    ],
)
def test_what_is_stored_must_be_what_was_shown(seen, end, violation):
    assert violation in "\n".join(seen.violations(end))


@pytest.mark.parametrize(
    ("sight", "violation"),
    [
        (lambda seen: seen.saw_state(1, {"count": True}), "mirrors disagree at seq 1"),
        (lambda seen: seen.saw_state(1, {"count": 1}, floor=2), "went back from seq 2 to 1"),
        (lambda seen: seen.saw_diff(SECOND, after=0), "diff 2 came straight after 0"),
        (lambda seen: seen.saw_diff(SECOND, after=2), "diff 2 came straight after 2"),
        (lambda seen: seen.saw_applied(0, 3), "action (0, 3) was answered, but is not stored"),
    ],
)
def test_what_is_shown_must_be_one_story(seen, sight, violation):
    sight(seen)
    assert violation in seen.violations(SOUND)


def test_a_seats_own_view_is_held_against_that_seats_replay(seen):
    secret = diff(1, [0, 1], 7)
    seen.saw_diff(secret, after=0, viewer=1)
    seen.saw_state(1, {"count": 7}, viewer=1)
    assert list(seen.violations(attrs.evolve(SOUND, seat_views={1: stored(secret, SECOND)}))) == []
    assert list(seen.violations(attrs.evolve(SOUND, seat_views={1: SOUND}))) == [
        "for seat 1, diff 1 is not stored as it was shown",
        "for seat 1, state 1 is not stored as it was shown",
    ]


def test_a_room_that_nobody_was_given_is_a_stray(seen):
    history = History()
    history.rooms["KNOWN"] = seen
    assert history.strays({"KNOWN", "EXTRA"}) == ["EXTRA: exists, but nobody was given it"]


async def test_a_leaked_task_or_descriptor_is_noticed():
    def usage():
        return Usage.of(tasks=asyncio.all_tasks())

    baseline, release = usage(), asyncio.Event()
    task = asyncio.create_task(release.wait())
    with socket.socket():
        leaks = await baseline.regained(usage, patience_s=0)
    assert [leak.split()[0] for leak in leaks] == ["descriptors", "tasks"]
    release.set()
    await task
    assert await baseline.regained(usage) == []
