"""What a host's scripts and dashboards rely on: settings, metrics, log events and codes."""

import asyncio
import re
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

import highwater
import highwater_server
from highwater.cli.serve import config as serve_config
from highwater.cli.serve.options import OPTIONS
from highwater_protocol.errors import FINAL_CLOSES, Close, Code, http_status
from highwater_protocol.schema import json_schema
from highwater_server import logs
from highwater_server.settings import Limits
from tests.released.facts import Fact
from tests.released.surfaces.http import request_facts
from tests.support.servers import LocalServer
from tests.support.services import Nats, Postgres
from tests.support.wire import wire_to


def settings(*_):
    for option in OPTIONS:
        yield Fact(f"setting {option.key}", "is", [option.kind, option.variable, option.separator])
    for name in serve_config._OTHER_VARIABLES:
        yield Fact(f"variable HIGHWATER_{name}", "is", "known")
    defaults = serve_config.Config({}, {}).settings()
    for name in ("host", "port", "rate_limits", "survive_power_loss", "channel", "registration"):
        yield Fact(f"default {name}", "is", getattr(defaults, name))
    yield Fact("setting log_format choices", "includes", list(logs.FORMATS))
    yield Fact("setting log_level choices", "includes", list(logs.LEVELS))
    yield from request_facts("limits", json_schema(Limits))


def codes(*_):
    for code in Code:
        yield Fact(f"error {code}", "is", http_status(code))
    for close in Close:
        yield Fact(f"close {close.value}", "is", "final" if close in FINAL_CLOSES else "not final")
    # Most events take a fault to bring about, so these are read from the source.
    for package in (highwater, highwater_server):
        for path in Path(package.__file__).parent.rglob("*.py"):
            source = path.read_text("utf-8")
            admins = [f"admin_{name}" for name in re.findall(r'record\(call, "(\w+)"', source)]
            for event in re.findall(r'"event": "(\w+)"', source) + admins:
                yield Fact(f"log event {event}", "is", "logged")


def metrics(folder, _):
    return asyncio.run(_metrics(folder))


def cluster_metrics(folder, _):
    with Postgres() as postgres, Nats() as nats:
        return asyncio.run(_metrics(folder, database=postgres.new_database(), nats=nats.url))


async def _metrics(folder, **settings):
    async with LocalServer(folder, **settings) as server, wire_to(server.url) as wire:
        socket = await wire.open((await wire.create())["id"])
        await socket.send(type="ping")  # in place of a hello, so that a socket is dropped
        await socket.ending()
        text = (await wire.get("/metrics")).body.decode()
    return [
        Fact(family.name, "includes", [family.type, *sorted(_labels(family))])
        for family in text_string_to_metric_families(text)
        if family.name.startswith("highwater_")
    ]


def _labels(family):
    return {f"label {label}" for sample in family.samples for label in sample.labels}
