"""`highwater login`."""

import asyncio

import click

from highwater.cli.common.accounts import Accounts, code_option, key_option, open_accounts
from highwater.cli.common.servers import server_option
from highwater_protocol.arena import Player
from highwater_protocol.values import printable

_SHUT_OUT = "Only the server's admin can give this account another key. Revoke it?"


@click.command()
@click.argument("name", required=False)
@click.option("--bot", is_flag=True, help="Label a new account as a bot's.")
@code_option
@key_option
@click.option("--show-key", is_flag=True, help="Print the key, to sign in somewhere else.")
@click.option("--new-key", is_flag=True, help="Replace the key. The old one stops working.")
@click.option("--revoke", is_flag=True, help="Revoke the key. Only the admin can issue another.")
@click.option("--out", is_flag=True, help="Sign out. The key stays here, for signing in again.")
@server_option
def login(
    name: str | None,
    bot: bool,
    class_code: str | None,
    key: str | None,
    show_key: bool,
    new_key: bool,
    revoke: bool,
    out: bool,
    server: str | None,
) -> None:
    """Sign in as NAME, making the account if need be. With no NAME, say who is signed in.

    An account is needed only for the ladder and for tournaments. To use one that was made
    somewhere else, give its --key.
    """
    if new_key + revoke + out > 1 or (show_key and (revoke or out)):
        raise click.UsageError("use only one of --show-key, --new-key, --revoke and --out")
    if revoke:
        click.confirm(_SHUT_OUT, abort=True, err=True)

    async def run() -> None:
        async with open_accounts(server, key) as accounts:
            if out:
                accounts.sign_in("")
                _say("Signed out.")
                return
            if name is not None and not key:
                player, is_new = await accounts.use_account(name, bot=bot, code=class_code)
            else:
                player, is_new = await accounts.require_account(), False
            if revoke:
                await accounts.client.revoke_key()
                accounts.keep_key(player.name, None)
                _say(f"The key of {player.name} is revoked.")
                return
            accounts.keep_key(player.name, accounts.client.key)
            if new_key:
                accounts.keep_key(player.name, (await accounts.client.replace_key()).key)
            accounts.sign_in(player.name)
            _report(accounts, player, with_key=is_new or new_key or show_key)

    asyncio.run(run())


def _report(accounts: Accounts, player: Player, *, with_key: bool) -> None:
    rating = f"{player.rating} ± {player.uncertainty}"
    _say(f"Signed in to {accounts.server.key} as {player.name}, rated {rating}.")
    if with_key:
        _say(f"Key: {accounts.client.key}")
        _say("It is kept on this machine. Keep it secret: it signs you in anywhere else.")


def _say(line: str) -> None:
    click.echo(printable(line))
