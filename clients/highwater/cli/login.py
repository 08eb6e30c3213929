"""`highwater login`."""

import asyncio

import click

from highwater.cli.accounts import Desk, code_option, key_option, open_desk
from highwater.cli.servers import server_option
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
        async with open_desk(server, key) as desk:
            if out:
                desk.sign_in("")
                _say("Signed out.")
                return
            if name is not None and not key:
                player, is_new = await desk.become(name, bot=bot, code=class_code)
            else:
                player, is_new = await desk.require_account(), False
            if revoke:
                await desk.client.revoke_key()
                desk.keep_key(player.name, None)
                _say(f"The key of {player.name} is revoked.")
                return
            desk.keep_key(player.name, desk.client.key)
            if new_key:
                desk.keep_key(player.name, (await desk.client.replace_key()).key)
            desk.sign_in(player.name)
            _report(desk, player, with_key=is_new or new_key or show_key)

    asyncio.run(run())


def _report(desk: Desk, player: Player, *, with_key: bool) -> None:
    rating = f"{player.rating} ± {player.uncertainty}"
    _say(f"Signed in to {desk.server.key} as {player.name}, rated {rating}.")
    if with_key:
        _say(f"Key: {desk.client.key}")
        _say("It is kept on this machine. Keep it secret: it signs you in anywhere else.")


def _say(line: str) -> None:
    click.echo(printable(line))
