"""Telling feeds which rooms and accounts have changed, on this node and on the others.

Following a room does not keep it in memory, so a feed costs nothing while nothing happens.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol, TypeAlias

from highwater_server.clock import Clock

Change: TypeAlias = list[int] | None
"""After a move that changed nothing else, the seats that are waited for. None says to look."""

_BROADCAST_MS = 200


class Follower(Protocol):
    def hear(self, subject: str, change: Change) -> None: ...


def account_subject(account: str) -> str:
    """A room's subject is its id."""
    return f"@{account}"


class News:
    def __init__(self, clock: Clock) -> None:
        self.followers: dict[str, set[Follower]] = {}
        self.awaited: dict[Follower, list[str]] = {}
        """The waiting rooms of whose newcomers each feed would tell its player."""
        self.broadcast: Callable[[dict[str, Change]], None] | None = None
        """In a cluster: calls `deliver` on every other node."""
        self._clock = clock
        self._unsent: dict[str, Change] = {}

    def follow(self, follower: Follower, subject: str) -> None:
        self.followers.setdefault(subject, set()).add(follower)

    def unfollow(self, follower: Follower, subject: str) -> None:
        self.followers[subject].remove(follower)
        if not self.followers[subject]:
            del self.followers[subject]

    def tell(self, changes: Mapping[str, Change]) -> None:
        """Call it once the changes are stored."""
        self.deliver(changes)
        if self.broadcast is not None and changes:
            if not self._unsent:
                self._clock.call_at(self._clock.now() + _BROADCAST_MS, self._send)
            for subject, change in changes.items():
                must_look = self._unsent.get(subject, []) is None
                self._unsent[subject] = None if must_look else change

    def tell_accounts(self, accounts: Iterable[str]) -> None:
        self.tell(dict.fromkeys(map(account_subject, accounts)))

    def deliver(self, changes: Mapping[str, Change]) -> None:
        for subject, change in changes.items():
            for follower in self.followers.get(subject, ()):
                follower.hear(subject, change)

    def recheck(self) -> None:
        """Have every feed look again, since another node's news may have been lost."""
        self.deliver(dict.fromkeys(self.followers))

    def _send(self) -> None:
        unsent, self._unsent = self._unsent, {}
        assert self.broadcast is not None
        self.broadcast(unsent)
