"""Sharing the disk: who may store more, and telling the host before it is full."""

import contextlib
import logging
import math

from highwater_games.engine import inputs
from highwater_games.engine.setup import RoomSetup
from highwater_protocol.errors import Code, Refusal
from highwater_server.clock import Periodic
from highwater_server.rates import Allowance
from highwater_server.rooms.hub import Hub
from highwater_server.rooms.journal import unavailable
from highwater_server.settings import Settings
from highwater_server.store.interface import Space, StoreError

_log = logging.getLogger(__name__)

_CHECK_MS = 5000
_CHANGES_BETWEEN_CHECKS = 256
_STOPPED = inputs.Stop("aborted", "The address that made this room has stored too much here.")


class Storage:
    """Past its budget an address gets no new room. Only past twice that do its games end."""

    def __init__(self, hub: Hub, settings: Settings, new_rooms: Allowance) -> None:
        self.space = Space(0)
        self._hub, self._limits, self._new_rooms = hub, settings.limits, new_rooms
        self._budget = self._limits.stored_bytes_per_address if settings.rate_limits else math.inf
        self._was_low = False
        self._stages: dict[str, int] = {}
        """How far each long game in memory had got at the last check."""
        self._checks = Periodic(hub.clock.uptime, _CHECK_MS, self._start_check)
        hub.admit = self.admit
        self._start_check()

    def cancel(self) -> None:
        self._checks.cancel()

    async def admit(self, setup: RoomSetup) -> None:
        """Every new room comes through here, whether it is asked for, arranged or a sequel."""
        if self._free_is_below(1) and not setup.channel:
            raise unavailable("this server's disk is nearly full, so it makes no new rooms")
        if setup.maker is not None:
            if await self._hub.store.stored_by(setup.maker) >= self._budget:
                message = (
                    f"the rooms made from this address take all of its {self._budget:,} bytes on "
                    "this server: delete some, or wait for them to expire"
                )
                raise Refusal(Code.RATE_LIMITED, message, retry_after=3600)
            self._new_rooms.take(setup.maker)

    def has_space(self) -> bool:
        return not self._free_is_below(1)

    def _start_check(self) -> None:
        self._hub.run_once("storage", "", self._check())

    async def _check(self) -> None:
        store = self._hub.store
        with contextlib.suppress(StoreError):  # commits report a store that fails
            await store.shrink()
        with contextlib.suppress(StoreError):
            self.space = await store.space()
            self._warn()
            await self._stop_overdrawn()

    def _free_is_below(self, spares: int) -> bool:
        _, free, disk = self.space
        if free is None or disk is None:
            return False
        return free < spares * min(self._limits.spare_disk_bytes, disk // 10)

    def _warn(self) -> None:
        used, free, _ = self.space
        is_low = self._free_is_below(2) or used > self._limits.database_bytes
        if is_low and not self._was_low:
            left = "" if free is None else f", and {free / 1e6:,.0f} MB are free on its disk"
            message = f"space is running low: the database takes {used / 1e6:,.0f} MB{left}"
            _log.warning(message, extra={"event": "space_low"})
        elif self._was_low and not is_low:
            _log.warning("there is enough space again", extra={"event": "space_again"})
        self._was_low = is_low

    async def _stop_overdrawn(self) -> None:
        hub = self._hub
        for maker in self._growing_makers() | hub.overdrawn:
            if await hub.store.stored_by(maker) >= 2 * self._budget:
                hub.overdrawn.add(maker)
            else:
                hub.overdrawn.discard(maker)
        for room in [room for room in hub.rooms.values() if room.setup.maker in hub.overdrawn]:
            if room.engine.progress.status == "playing" and room.setup.timing != "lasting":
                with contextlib.suppress(Refusal):  # it has failed, and has dealt with that
                    room.submit(_STOPPED)

    def _growing_makers(self) -> set[str]:
        before, self._stages, makers = self._stages, {}, set()
        for room in self._hub.rooms.values():
            stage = room.engine.progress.seq // _CHANGES_BETWEEN_CHECKS
            if stage and room.setup.maker is not None:
                self._stages[room.id] = stage
                if stage != before.get(room.id):
                    makers.add(room.setup.maker)
        return makers
