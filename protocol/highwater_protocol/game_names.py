"""Games' names as people type them. On the wire, a name is always in full."""

from collections.abc import Sequence

from highwater_protocol.errors import bad_request
from highwater_protocol.values import quoted

DEFAULT_GAME = "pacman-duel"
"""What commands, functions and the arena play unless they are told otherwise."""


def full_name(typed: str, names: Sequence[str]) -> str:
    """`duel` is enough for `pacman-duel`, while no other name ends that way."""
    wanted = typed.lower()
    found = [name for name in names if name.lower() == wanted] or [
        name for name in names if name.lower().endswith(f"-{wanted}")
    ]
    if len(found) != 1:
        raise bad_request(f"the game must be one of {', '.join(names)}, not {quoted(typed)}")
    return found[0]
