"""The accounts that this user holds keys for, and opening a server as one of them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import attrs
import click

from highwater.cli.common.servers import open_server
from highwater.client.arena import ArenaClient
from highwater.client.known_server import KnownServer
from highwater_protocol.arena import Player
from highwater_protocol.errors import Code, Refusal

code_option = click.option(
    "--class-code",
    envvar="HIGHWATER_CLASS_CODE",
    show_envvar=True,
    metavar="CODE",
    help="For making an account, if the server wants one.",
)
key_option = click.option(
    "--key",
    envvar="HIGHWATER_KEY",
    show_envvar=True,
    metavar="KEY",
    help="An account's key, in place of the one that `highwater login` keeps.",
)


@attrs.frozen
class Accounts:
    """A server, and this user's keys for it: one for each name, and the name now signed in."""

    server: KnownServer
    client: ArenaClient

    @property
    def signed_in(self) -> str:
        return str(self.server.keyring.setting(self.server.account_setting("account"), ""))

    def sign_in(self, name: str) -> None:
        self.server.keyring.remember(self.server.account_setting("account"), name)

    def key_of(self, name: str) -> str | None:
        return (
            str(self.server.keyring.setting(self.server.account_setting("key", name), "")) or None
        )

    def keep_key(self, name: str, key: str | None) -> None:
        self.server.keyring.remember(self.server.account_setting("key", name), key or "")

    async def use_account(self, name: str, *, bot: bool, code: str | None) -> tuple[Player, bool]:
        """Use the account of that name, or make it. Also says whether it is new."""
        if key := self.key_of(name):
            self.client.key = key
            try:
                return await self.client.account(), False
            except Refusal as refusal:
                if refusal.code != Code.BAD_TOKEN:  # the server may be on fresh data
                    raise
        self.keep_key(name, key)  # fails now if the keyring could not store the new key
        self.client.key = None
        try:
            made = await self.client.register(name, bot=bot, code=code)
        except Refusal as refusal:
            if refusal.code == Code.BAD_PASSWORD and code is None:
                raise Refusal(refusal.code, f"{refusal}: add --class-code CODE") from None
            raise
        self.keep_key(name, made.key)
        return made.player, True

    async def require_account(self) -> Player:
        if self.client.key is None:
            raise Refusal(Code.BAD_TOKEN, "this needs an account: run `highwater login NAME` first")
        return await self.client.account()


@asynccontextmanager
async def open_accounts(named: str | None, key: str | None = None) -> AsyncIterator[Accounts]:
    """Its client has the given key, or else that of whoever is signed in, if anyone is."""
    async with open_server(named) as server, ArenaClient(server.client.server) as client:
        accounts = Accounts(server, client)
        client.key = (key or "").strip() or accounts.key_of(accounts.signed_in)
        yield accounts
