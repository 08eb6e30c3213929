"""The commands of `highwater admin` for accounts."""

import json

import click

from highwater.cli.admin.client import AdminClient, online, say
from highwater_protocol.admin import AccountEntry, Accounts
from highwater_protocol.arena import Credentials, Player
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.shapes import write
from highwater_protocol.values import quoted

_PAGE = 500


@click.command()
@click.argument("name", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each account.")
@online
async def accounts(client: AdminClient, name: str | None, as_json: bool) -> None:
    """List all accounts, or those with NAME in their name."""
    found = await _search(client, name)
    if not as_json:
        say("Id      Rating  Key      Name" if found else "No accounts.")
    for entry in found:
        player, key = entry.player, "yes" if entry.has_key else "revoked"
        row = f"{player.id}  {player.rating:>6}  {key:<8} {player.name}"
        say(json.dumps(write(entry)) if as_json else row)


@click.command("new-account")
@click.argument("name")
@click.option("--bot", is_flag=True, help="Label it as a bot's.")
@online
async def new_account(client: AdminClient, name: str, bot: bool) -> None:
    """Make an account, even if registration is closed."""
    _hand_over(await client.ask(Credentials, "POST", "accounts", {"name": name, "bot": bot}))


@click.command("new-key")
@click.argument("account")
@online
async def new_key(client: AdminClient, account: str) -> None:
    """Replace an account's lost key. ACCOUNT is its name or id."""
    player = await _find(client, account)
    _hand_over(await client.ask(Credentials, "POST", f"accounts/{player.id}/key"))


@click.command("revoke-key")
@click.argument("account")
@online
async def revoke_key(client: AdminClient, account: str) -> None:
    """Shut an account out, until you give it a new key."""
    player = await _find(client, account)
    await client.do("DELETE", f"accounts/{player.id}/key")
    say(f"The key of {player.name} is revoked.")


COMMANDS = [accounts, new_account, new_key, revoke_key]


async def _search(client: AdminClient, name: str | None) -> list[AccountEntry]:
    found: list[AccountEntry] = []
    while True:
        page = await client.ask(
            Accounts, "GET", "accounts", name=name, offset=len(found), limit=_PAGE
        )
        found += page.accounts
        if len(found) >= page.total or not page.accounts:
            return found


async def _find(client: AdminClient, account: str) -> Player:
    """An id comes first, since anyone could choose another's id as their name."""
    players, wanted = [entry.player for entry in await _search(client, None)], account.strip()
    matches = [player for player in players if player.id == wanted.upper()]
    matches += [player for player in players if player.name.casefold() == wanted.casefold()]
    if not matches:
        message = f"there is no account {quoted(account)}: `highwater admin accounts` lists them"
        raise Refusal(Code.NOT_FOUND, message)
    return matches[0]


def _hand_over(credentials: Credentials) -> None:
    say(f"Key for {credentials.player.name} ({credentials.player.id}): {credentials.key}")
    advice = "It is shown only now. It signs in on the Arena page, or with `highwater login --key`."
    click.echo(advice, err=True)
