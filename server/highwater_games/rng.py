"""Seeded random numbers that are the same on every Python and cannot be predicted.

Python promises a stable stream only for `random()`. This generator hashes a counter under a
key, so its whole state is two values, and what players see of it reveals nothing to come.
"""

import struct
from collections.abc import MutableSequence, Sequence
from hashlib import blake2b, shake_128
from typing import Any, Self, TypeVar

T = TypeVar("T")

_BLOCK_WORDS = 42  # 168 bytes: all that SHAKE-128 yields for one permutation
_BLOCK = struct.Struct(f"<{_BLOCK_WORDS}I")


class Rng:
    __slots__ = ("_blocks", "_key", "_words")

    def __init__(self, seed: int | str, stream: str = "game") -> None:
        """Each `stream` of a seed is independent. The seeds 7 and "7" are the same seed."""
        self._key = blake2b(f"{stream}:{seed}".encode(), digest_size=16).digest()
        self._blocks = 0
        self._words: list[int] = []

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1. The bias is at most `limit` in 2^32."""
        return (self._words or self._refill()).pop() * limit >> 32

    def between(self, low: int, high: int) -> int:
        """A number from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, percent: int) -> bool:
        return (self._words or self._refill()).pop() * 100 >> 32 < percent

    def choice(self, items: Sequence[T]) -> T:
        return items[(self._words or self._refill()).pop() * len(items) >> 32]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._key, twin._blocks, twin._words = self._key, self._blocks, self._words.copy()
        return twin

    def dump(self) -> list[Any]:
        """The generator's state, which is as secret as its seed."""
        return [self._key.hex(), self._blocks, len(self._words)]

    @classmethod
    def load(cls, dumped: Sequence[Any]) -> Self:
        key, blocks, unused = dumped
        rng = object.__new__(cls)
        rng._key, rng._blocks, rng._words = bytes.fromhex(key), blocks, []
        if unused:
            rng._blocks -= 1
            del rng._refill()[unused:]
        return rng

    def _refill(self) -> list[int]:
        block = shake_128(self._key + self._blocks.to_bytes(8, "little")).digest(_BLOCK.size)
        self._blocks += 1
        self._words = list(_BLOCK.unpack(block))
        return self._words
