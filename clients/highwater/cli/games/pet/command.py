"""`highwater pet`."""

import asyncio
from contextlib import AsyncExitStack

import attrs
import click

from highwater.cli.common import display
from highwater.cli.common.arguments import Assignments, set_option
from highwater.cli.common.servers import open_server, server_option
from highwater.cli.join import join
from highwater.client.keyring import Keyring
from highwater.terminal.app import HighwaterApp, run_flow
from highwater.terminal.entering import find_game
from highwater.terminal.games.pet.dialogs import AdoptionDialog
from highwater.terminal.games.pet.ownership import replace_token
from highwater.terminal.games.pet.search import GAME, OwnPet, pets_on, servers_with_pets
from highwater.terminal.plans import Plan
from highwater.terminal.widgets.dialogs import Choice
from highwater_protocol.errors import Refusal
from highwater_protocol.values import printable


@click.command()
@click.argument("room", required=False)
@click.option("--new", is_flag=True, help="Adopt another pet.")
@click.option("--replace-tokens", is_flag=True, help="Replace your pets' tokens, and exit.")
@set_option
@display.name_option
@display.password_option
@server_option
@display.plain_option
@click.pass_context
def pet(
    ctx: click.Context,
    /,
    room: str | None,
    new: bool,
    replace_tokens: bool,
    assigned: Assignments,
    name: str | None,
    password: str | None,
    server: str | None,
    plain: bool,
) -> None:
    """Go back to your pets, or adopt your first.

    ROOM is the code or link that moves a pet here from another device, an invitation to be a
    carer, or the room of one of your pets. --set adopts a pet with the options name, species,
    speed and carers.
    """
    if sum(map(bool, (room, new or assigned, replace_tokens))) > 1:
        raise click.UsageError("give one of ROOM, --replace-tokens, and --new or --set")
    if replace_tokens:
        asyncio.run(_replace_tokens(server))
    elif room:
        ctx.invoke(join, room=room, name=name, password=password, server=server, plain=plain)
    else:
        plan = Plan(GAME, name, {"password": password})
        if new or assigned or not asyncio.run(_come_back(server, plain)):
            asyncio.run(_adopt(server, plan, assigned, plain))


async def _replace_tokens(named: str | None) -> None:
    async with AsyncExitStack() as servers:
        if not (pets := await _find_pets(named, servers)):
            raise click.ClickException("you have no pet; run `highwater pet` to adopt one")
        for kept in reversed(pets):
            await replace_token(kept.server, kept.ticket)
            click.echo(printable(f"Replaced your token for room {kept.ticket.room}."))


async def _come_back(named: str | None, plain: bool) -> bool:
    """Returns whether there was a pet to come back to."""
    async with AsyncExitStack() as servers:
        pets = await _find_pets(named, servers)
        if len(pets) > 1 and not plain:
            await run_flow(lambda app: _choose(pets, app))
        elif pets:
            for other in pets[1:]:
                how = f"highwater pet {other.ticket.room} --server {other.server.key}"
                click.echo(printable(f"Also yours: {other.feeling} Open it with: {how}"))
            await display.show_room(pets[0].server, pets[0].visit, plain)
    return bool(pets)


async def _adopt(named: str | None, plan: Plan, assigned: Assignments, plain: bool) -> None:
    async with open_server(named) as server:
        game = await find_game(server, GAME)
        plan = attrs.evolve(plan, fields=plan.fields | {"options": assigned.typed_by(game.options)})

        async def ask(app: HighwaterApp) -> None:
            await app.visit(server, await app.push_screen_wait(AdoptionDialog(server, game, plan)))

        if plain or assigned:
            await display.show_room(server, await plan.begin(server, GAME), plain)
        else:
            await run_flow(ask)


async def _find_pets(named: str | None, servers: AsyncExitStack) -> list[OwnPet]:
    """The one seen last comes first. A server that is down must not look like having no pet."""
    pets, failures = [], []
    for key in [named] if named else servers_with_pets(Keyring()):
        try:
            pets += await pets_on(await servers.enter_async_context(open_server(key)))
        except Refusal as refusal:
            failures.append(refusal)
    if failures and not pets:
        advice = "" if named else " Your pet lives there. To adopt another, add --new."
        raise Refusal(failures[0].code, f"{failures[0].message.rstrip('.')}.{advice}")
    for failure in failures:
        click.echo(printable(f"Some of your pets are out of reach: {failure.message}"), err=True)
    return sorted(pets, key=lambda kept: -kept.ticket.kept_at)


async def _choose(pets: list[OwnPet], app: HighwaterApp) -> None:
    while pets:
        picked = await app.push_screen_wait(Choice("Your pets", [str(kept) for kept in pets]))
        if picked is None:
            return
        await app.visit(pets[picked].server, pets[picked].visit)
        servers = {kept.server.key: kept.server for kept in pets}.values()
        pets = [kept for server in servers for kept in await pets_on(server)]
