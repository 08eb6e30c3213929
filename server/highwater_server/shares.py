"""Choosing what to do next, so that all who want something get equal shares of its cost.

This is start-time fair queueing on two levels: among owners, and among each owner's lanes. Next is
whoever has used the least. Someone who has been idle joins at the level of the one being served,
and so goes ahead of all who have just had a turn, but has saved nothing up.
"""

import heapq
import itertools
from collections import deque
from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_REMEMBERED = 1000


class Lane(NamedTuple):
    """What is in one lane is done in order."""

    owner: Hashable
    name: Hashable


class _Share(Generic[T]):
    __slots__ = ("contents", "used", "waiting")

    def __init__(self, contents: T) -> None:
        self.contents, self.used, self.waiting = contents, 0.0, 0


class _Level(Generic[T]):
    def __init__(self, empty: Callable[[], T]) -> None:
        self.shares: dict[Hashable, _Share[T]] = {}
        self._empty, self._served_at, self._order = empty, 0.0, itertools.count()
        self._heap: list[tuple[float, int, _Share[T]]] = []
        """Those who wait, each under what it had used when it was put there."""
        self._forget_at = _REMEMBERED

    def enter(self, key: Hashable) -> T:
        if (share := self.shares.get(key)) is None:
            if len(self.shares) > self._forget_at:
                self._forget_idle()
            share = self.shares[key] = _Share(self._empty())
        if not share.waiting:
            share.used = max(share.used, self._served_at)
            heapq.heappush(self._heap, (share.used, next(self._order), share))
        share.waiting += 1
        return share.contents

    def serve(self) -> T:
        heap = self._heap
        while (share := heap[0][2]).used != heap[0][0]:
            heapq.heapreplace(heap, (share.used, next(self._order), share))
        self._served_at = max(self._served_at, share.used)
        share.waiting -= 1
        if not share.waiting:
            heapq.heappop(heap)
        return share.contents

    def _forget_idle(self) -> None:
        self.shares = {
            key: share
            for key, share in self.shares.items()
            if share.waiting or share.used > self._served_at
        }
        self._forget_at = 2 * len(self.shares) + _REMEMBERED


class Shares(Generic[T]):
    def __init__(self) -> None:
        self.waiting = 0
        self._owners: _Level[_Level[deque[tuple[Lane, T]]]] = _Level(lambda: _Level(deque))

    def add(self, lane: Lane, item: T, *, first: bool = False) -> None:
        items = self._owners.enter(lane.owner).enter(lane.name)
        items.insert(0 if first else len(items), (lane, item))
        self.waiting += 1

    def take(self) -> tuple[Lane, T]:
        """The next item. Its lane stays first until it is charged."""
        self.waiting -= 1
        return self._owners.serve().serve().popleft()

    def charge(self, lane: Lane, cost: float) -> None:
        if (owner := self._owners.shares.get(lane.owner)) is not None:
            owner.used += cost
            if (share := owner.contents.shares.get(lane.name)) is not None:
                share.used += cost

    def forget(self) -> None:
        """Call it when nobody waits: what was used before then was taken from nobody."""
        self._owners.shares.clear()
