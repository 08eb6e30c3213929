"""Connections that have yet to bring a whole request."""

import asyncio
import contextlib
import errno
import socket

from highwater_server.settings import Limits
from tests.support.servers import LocalServer, ManualClock
from tests.support.wire import until, wire_to

HEAD = b"POST /v1/rooms HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"


@contextlib.asynccontextmanager
async def unfinished(folder, data, count, **limits):
    """A server, and for each connection that has sent it `data`, a task that ends with it."""

    async def follow(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            writer.write(data)
            return await reader.read()

    async with LocalServer(folder, ManualClock(), limits=Limits(**limits), channel=False) as server:
        tasks = [
            asyncio.create_task(follow(*await asyncio.open_connection("127.0.0.1", server.port)))
            for _ in range(count)
        ]
        async with wire_to(server.url) as wire:
            assert (await wire.get("/healthz", headers={"Connection": "close"})).status == 200
        yield server, tasks
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def still_open(tasks):
    return sum(not task.done() for task in tasks)


async def test_an_address_loses_its_oldest_unfinished_connections_and_then_the_slow(tmp_path):
    async with unfinished(tmp_path, HEAD, 300, sockets_per_address=5) as (server, tasks):
        await until(lambda: still_open(tasks) <= 2 * 5 + 256)
        await server.advance(2000)
        await until(lambda: still_open(tasks) == 5)
        assert still_open(tasks[-5:]) == 5
        await server.advance(20_000)
        await until(lambda: still_open(tasks) == 0)


async def test_long_headers_are_refused_before_they_end(tmp_path):
    async with unfinished(
        tmp_path, HEAD + b"X: y\r\n" * 100 + b"z" * 500, 1, header_bytes=1024
    ) as (
        _,
        [task],
    ):
        assert (await task).startswith(b"HTTP/1.1 431 ")


async def test_unfinished_bodies_share_a_budget(tmp_path):
    data = HEAD + b"Content-Length: 20000\r\n\r\n" + b" " * 10_000
    async with unfinished(tmp_path, data, 20, unfinished_bytes=55_000) as (_, tasks):
        await until(lambda: still_open(tasks) == 5)


async def test_running_out_of_descriptors_is_logged_once_and_passes(wire, monkeypatch, caplog):
    accept, failures = socket.socket.accept, [OSError(errno.EMFILE, "Too many open files")] * 2

    def failing(listener):
        if failures:
            raise failures.pop()
        return accept(listener)

    monkeypatch.setattr(socket.socket, "accept", failing)
    assert (await wire.get("/healthz")).status == 200
    assert caplog.messages == ["cannot accept connections: Too many open files"]


async def test_an_offer_of_subprotocols_stays_out_of_the_log(wire, caplog):
    duel = await wire.duel()
    await wire.enter(duel.id, protocols=["private words"])
    assert caplog.messages == []
