"""Holding back all that shows a room's state until that state is stored."""

from collections.abc import Callable
from typing import TypeVar

from highwater_server.rooms.audience import Audience, Output
from highwater_server.rooms.journal import Batch, Journal
from highwater_server.store.interface import Changes, EntryRow

T = TypeVar("T")


class Outbox:
    """What goes through it comes out in order, each thing after the changes made before it."""

    __slots__ = ("_audience", "_batch", "_diffs", "_journal")

    def __init__(self, journal: Journal, audience: Audience) -> None:
        self._journal, self._audience = journal, audience
        self._batch: Batch | None = None
        """The one with the room's latest change."""
        self._diffs: Output | None = None
        """The last thing queued, if that is diffs: the next one can go out in the same write."""

    def add_diff(self, entry: EntryRow, frame: bytes) -> None:
        batch = self._journal.batch()
        batch.changes.entries.append(entry)
        if batch is self._batch and self._diffs is not None:
            self._diffs.messages.append(frame)
        else:
            self._batch, self._diffs = batch, Output(frame)
            batch.deliveries.append((self._audience.publish, self._diffs))

    def add_diff_with_secrets(self, entry: EntryRow, complete_frame: bytes) -> None:
        self.changes().entries.append(entry)
        self.when_saved(self._audience.publish_by_viewer, complete_frame)

    def changes(self) -> Changes:
        """The open batch's changes, for adding one that has no diff."""
        if (batch := self._journal.batch()) is not self._batch:
            self._batch, self._diffs = batch, None
        return batch.changes

    def when_saved(self, deliver: Callable[[T], None], argument: T) -> None:
        """Make a call once all changes so far are stored, and never if they are lost."""
        batch = self._batch
        if batch is None or batch.stored:
            deliver(argument)
        elif batch.stored is None:
            batch.deliveries.append((deliver, argument))
            self._diffs = None

    def if_lost(self, recover: Callable[[], None]) -> None:
        if self._batch is not None and self._batch.stored is None:
            self._batch.if_lost += (recover,)

    async def saved(self) -> None:
        """Raises `unavailable` if the changes so far were lost."""
        if self._batch is not None:
            await self._batch.wait()
