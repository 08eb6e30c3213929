"""A state is built and encoded once for each `seq` and viewer, however many ask for it."""

import functools
from collections.abc import Callable, Hashable
from typing import Any

from highwater_protocol.codec import Encoding, encode, pack, unpack
from highwater_protocol.values import Map

_KEPT = 64


class SharedState(dict[str, Any]):
    """A state with its encodings. Nobody may change it."""

    def __init__(self, state: Map) -> None:
        super().__init__(state)
        self.packed = pack(state)

    @functools.cached_property
    def json(self) -> bytes:
        return encode(unpack(self.packed), Encoding.JSON)


class RecentStates:
    def __init__(self) -> None:
        self._states: dict[Hashable, SharedState] = {}

    def get(self, key: Hashable, build: Callable[[], Map]) -> SharedState:
        state = self._states.pop(key) if key in self._states else SharedState(build())
        self._states[key] = state
        if len(self._states) > _KEPT:
            del self._states[next(iter(self._states))]
        return state


def encode_with_state(fields: Map, encoding: Encoding) -> bytes:
    """Like `encode`, but a shared state among the fields is not encoded again."""
    if not isinstance(state := fields.get("state"), SharedState):
        return encode(fields, encoding)
    others = {name: value for name, value in fields.items() if value is not state}
    ending_in_null = encode(others | {"state": None}, encoding)
    if encoding is Encoding.JSON:
        return ending_in_null.removesuffix(b"null}") + state.json + b"}"
    return ending_in_null[:-1] + state.packed
