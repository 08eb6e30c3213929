"""A server together with what this user holds on it."""

import hashlib
from typing import Any

import attrs

from highwater.client.keyring import Keyring, Ticket
from highwater.client.rest import Client
from highwater_protocol.errors import Code, Refusal

LOCAL = "local"
"""The key of the server inside the process, whose address differs from run to run."""


@attrs.frozen
class KnownServer:
    """`key` is what its tickets are filed under: its address, or `LOCAL`."""

    client: Client
    key: str
    keyring: Keyring = attrs.Factory(Keyring)

    @property
    def is_local(self) -> bool:
        return self.key == LOCAL

    def tickets(
        self, *, room: str | None = None, game: str | None = None, holder: str = ""
    ) -> list[Ticket]:
        """The most recently used first."""
        return self.keyring.tickets(self.key, room=room, game=game, holder=holder)

    def account_setting(self, kind: str, name: str = "") -> str:
        """Where the keyring has this server's signed-in `account`, or the `key` of a name."""
        owner = ascii((self.key, name.strip().casefold()))
        return f"{kind}-{hashlib.sha256(owner.encode()).hexdigest()[:16]}"

    @property
    def account_key(self) -> str | None:
        """The key of whoever is signed in."""
        name = self.keyring.setting(self.account_setting("account"), "")
        return self.keyring.setting(self.account_setting("key", name), "") or None

    async def account_ticket(self, room: str) -> Ticket | None:
        """The signed-in account's seat in a room, if it has one. The key stands for its token."""
        if (key := self.account_key) is None:
            return None
        try:
            me = await self.client.me(room, key)
        except Refusal as refusal:
            if refusal.code != Code.BAD_TOKEN:
                raise
            return None
        view = await self.client.room(room)
        return Ticket(self.key, view.id, view.game, me.seat, key)

    async def check_ticket(self, ticket: Ticket) -> bool:
        """Whether a ticket still has its seat. One that has lost it is forgotten."""
        if ticket.token is None:
            return False
        try:
            await self.client.me(ticket.room, ticket.token)
        except Refusal as refusal:
            if refusal.code != Code.BAD_TOKEN:
                raise
            self.keyring.forget(ticket)
            return False
        return True

    async def create(self, game: str, **fields: Any) -> tuple[Ticket, list[str]]:
        """Make a room, as `Client.create_room` does, and keep its tokens. Also gives warnings."""
        made = await self.client.create_room(game, **fields)
        ticket = Ticket(self.key, made.id, game, made.seat, made.token, made.host_token)
        self.keyring.keep(ticket)
        return ticket, made.warnings

    async def join(
        self,
        room: str,
        name: str,
        *,
        holder: str = "",
        password: str | None = None,
        bot: bool = False,
    ) -> Ticket:
        """Take a seat and keep its token."""
        view = await self.client.room(room)
        taken = await self.client.join(room, name, password=password, bot=bot)
        ticket = Ticket(self.key, view.id, view.game, taken.seat, taken.token, holder=holder)
        for hosting in self.tickets(room=view.id, holder=holder):
            if hosting.token is None:
                ticket = attrs.evolve(ticket, host_token=hosting.host_token)
                self.keyring.keep(ticket)
                self.keyring.forget(hosting)
                return ticket
        self.keyring.keep(ticket)
        return ticket

    async def claim(self, code: str) -> Ticket:
        """Take over a seat with a transfer code, and keep its token."""
        view = await self.client.room(code.partition("-")[0])
        taken = await self.client.claim(code)
        # The host's rights over an owned room go with its owner's seat.
        hosting = taken.token if view.owned and taken.seat == 0 else None
        ticket = Ticket(self.key, view.id, view.game, taken.seat, taken.token, hosting)
        self.keyring.keep(ticket)
        return ticket
