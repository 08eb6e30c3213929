"""A page of the pet's menu."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from highwater_protocol.values import Map


class Question(NamedTuple):
    heading: str
    warning: str


@attrs.frozen
class MenuItem:
    """Picking it sends `action`, if there is one, and then opens the page `opens`."""

    label: str
    action: Map | None = None
    opens: str | None = None
    note: str = ""
    refusal: str | None = None
    key: str | None = None
    """What picks it, where that is not its place in the list."""
    asks: Question | None = None
    """To be answered with a typed yes before it is chosen."""
    begins_daily: bool = False


@attrs.frozen
class Page:
    name: str
    heading: str = ""
    text: Sequence[str] = ()
    choices: Sequence[MenuItem] = ()

    @property
    def by_key(self) -> dict[str, MenuItem]:
        return {choice.key or str(place): choice for place, choice in enumerate(self.choices, 1)}

    @property
    def is_top(self) -> bool:
        return self.name in ("main", "asleep", "dead", "closed")

    def is_left_by(self, key: str) -> bool:
        """A key of the main menu never leaves, even while its entry is not on offer."""
        return self.is_top and key not in tuple("123456g")
