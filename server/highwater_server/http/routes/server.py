"""What the server says about itself."""

import base64
import functools
import importlib.metadata
import logging

from highwater_games.botkit.house import house_bots_for
from highwater_games.game import Game
from highwater_games.preset import Preset, settings_of
from highwater_games.registry import find_game, game_names
from highwater_games.running import AnyGame, file_options, has_daily
from highwater_protocol import rest
from highwater_protocol.codec import decode_text
from highwater_protocol.errors import bad_request
from highwater_protocol.schema import json_schema
from highwater_protocol.shapes import read, write
from highwater_protocol.values import Map
from highwater_server.http.bodies import Download
from highwater_server.http.call import Call
from highwater_server.http.openapi.document import document
from highwater_server.http.package_files import ART, STYLES, VIEW, package_files
from highwater_server.http.routes import (
    accounts,
    admin,
    admin_accounts,
    games,
    league,
    league_entries,
    league_jobs,
    quick_match,
    rooms,
    seats,
    tournaments,
)
from highwater_server.http.routing import Route, Routes
from highwater_server.rooms.journal import unavailable
from highwater_server.studies import offers_study

_log = logging.getLogger(__name__)

routes = Routes("Server")


def all_routes() -> list[Route]:
    in_league = (league, league_entries, league_jobs)
    public = (rooms, seats, quick_match, games, accounts, tournaments, *in_league)
    for_admin = [*admin.routes, *admin_accounts.routes]
    others = [*league_entries.on_any_node, *routes, *for_admin]
    return [*(route for module in public for route in module.routes), *others]


@functools.cache
def _version() -> str:
    return importlib.metadata.version("highwater")


@routes.add("GET", "/v1/games", group="Games")
async def list_games(call: Call) -> rest.Games:
    """List the games, with their options"""
    return rest.Games([info for name in game_names() if (info := describe_game(name))])


@functools.cache
def describe_game(name: str) -> rest.GameInfo | None:
    """None for a game from another package that cannot be imported."""
    try:
        kind = find_game(name)
        traits, options = kind.traits(kind.options_type()), json_schema(kind.options_type)
        bots = list(house_bots_for(name)) if traits.timing == "turns" else []
        files = package_files(name)
        return rest.GameInfo(
            *(name, kind.title, kind.summary, traits.seats, traits.timing, options, bots),
            owned=traits.owned,
            clock=traits.clock,
            presets=[_describe_preset(kind, each) for each in kind.offered_presets()] or None,
            daily=has_daily(kind),
            study=offers_study(kind),
            secrets=kind.private_view is not Game.private_view,
            browser_files=[file for file in (VIEW, STYLES, ART) if file in files] or None,
        )
    except Exception:
        _log.exception("the game %s cannot be offered", name)
        return None


def _describe_preset(kind: type[AnyGame], preset: Preset) -> rest.PresetInfo:
    seats = kind.traits(read(kind.options_type, preset.options)).seats
    return rest.PresetInfo(preset.name, preset.title, seats, settings_of(preset))


@routes.add("POST", "/v1/text", group="Games")
async def read_text(call: Call, body: rest.TextFile) -> rest.Text:
    """Turn a file in UTF-8, UTF-16, UTF-32 or Windows-1252 into text"""
    try:
        data = base64.b64decode(body.base64, validate=True)
    except ValueError:
        raise bad_request("base64 must be a file's bytes in Base64, with no line breaks") from None
    return rest.Text(await call.services.hub.blocking_pool.run(call.address, decode_text, data))


@routes.add("POST", "/v1/saves", group="Games")
async def read_save(call: Call, body: rest.TextFile) -> rest.SavedGame:
    """Find which game a save file is from. Nothing is stored"""
    text = (await read_text(call, body)).text
    return await call.services.hub.blocking_pool.run(call.address, _saved_game, text)


def _saved_game(text: str) -> rest.SavedGame:
    for kind in (find_game(name) for name in game_names() if describe_game(name)):
        if (files := file_options(kind)) and kind.recognises_save(text):
            return rest.SavedGame(kind.name, {files[0]: text})
    raise bad_request(
        "this file is not a saved game. A board of your own goes under a game's More options"
    )


@routes.add("GET", "/v1/server")
async def describe_server(call: Call) -> rest.ServerInfo:
    """Read the server's version, limits and features"""
    settings = call.services.settings
    features = {
        "channel": settings.channel,
        "class_code": settings.registration and settings.class_code is not None,
        "registration": settings.registration and settings.class_code is None,
        "rate_limits": settings.rate_limits,
        "survives_power_loss": settings.survive_power_loss,
    }
    return rest.ServerInfo(
        version=_version(),
        limits=write(settings.limits),
        features=[name for name, on in features.items() if on],
        creators=sorted(settings.creators, key=str.casefold) or ["The Highwater maintainers"],
    )


@routes.add("GET", "/v1/openapi.json")
async def describe_api(call: Call) -> Map:
    """Read this document"""
    services = call.services  # the first time, it takes a tenth of a second
    prefix, names = services.addresses.prefix, tuple(game_names())
    return await services.hub.blocking_pool.run(call.address, _document, prefix, names)


@functools.cache
def _document(prefix: str, names: tuple[str, ...]) -> Map:
    offered = {name: find_game(name) for name in names if describe_game(name)}
    return document(all_routes(), offered, _version(), prefix)


@routes.add("GET", "/healthz")
async def check_health(call: Call) -> Map:
    """Check that the process answers"""
    return {"status": "ok"}


@routes.add("GET", "/readyz")
async def check_readiness(call: Call) -> Map:
    """Check that the server can save moves. 503 if not"""
    if call.services.hub.closing or not call.services.hub.journal.healthy:
        raise unavailable("the server cannot save moves just now")
    return {"status": "ok"}


@routes.add("GET", "/metrics", media="text/plain")
async def read_metrics(call: Call) -> Download:
    """Read the metrics, in Prometheus's text format"""
    return Download(call.services.metrics.text())
