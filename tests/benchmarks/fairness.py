"""How long a bystander waits while its own address floods the server, within the default limits.

python -m tests.benchmarks.fairness [FLOOD…]

The bystander moves by socket, moves by REST and reads its room. The last column is the most CPU
time that the server's loop used between two polls, to which other programs add nothing.
"""

import argparse
import asyncio
import base64
import contextlib
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import time

from highwater.cli.common.runtime import run_with_many_sockets
from tests.support.servers import server_process
from tests.support.wire import wire_to

_SECONDS = 3
_MANY = 1900
_LARGE = {"options": {"rows": 100, "cols": 100}, "clock": None}
_WITH_PROBE = """
import runpy, signal, sys, time, uvloop
make_loop, longest = uvloop.new_event_loop, [0]
def probe(loop, before):
    longest[0] = max(longest[0], (now := time.thread_time()) - before)
    loop.call_later(0.001, probe, loop, now)
def probed_loop():
    loop = make_loop()
    loop.call_soon(probe, loop, time.thread_time())
    return loop
def report(*_):
    print(longest[0], flush=True)
    longest[0] = 0
signal.signal(signal.SIGUSR1, report)
uvloop.new_event_loop, sys.argv = probed_loop, sys.argv[3:]
runpy.run_module("highwater", run_name="__main__")
"""


def _frame(**message):
    payload = json.dumps(message).encode()
    return bytes((0x81, 0x80 | len(payload), 0, 0, 0, 0)) + payload


def _request(path, body=None, more=""):
    if body is None:
        return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{more}\r\n".encode()
    text = json.dumps(body, separators=(",", ":"))
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(text)}"
    return f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n{text}".encode()


def _upgrade(path):
    key = f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n"
    return _request(f"{path}/ws", more=f"Connection: Upgrade\r\nUpgrade: websocket\r\n{key}")


def _floods(path):
    """Connections, what each sends first, and what it sends after each status line."""
    hello = _frame(type="hello")
    text = base64.b64encode("é".encode("cp1252") * 190_000).decode()
    requests = {
        "reads": (_MANY, _request(path)),
        "polls": (_MANY, _request(f"{path}?after=2")),
        "replays": (200, _request(f"{path}/replay")),
        "boards": (200, _request(f"{path}/board?at=start")),
        "pages": (_MANY, _request("/")),
        "openapi": (200, _request("/v1/openapi.json")),
        "bodies": (50, _request("/v1/rooms", {"game": "pet", "options": {"a": [[]] * 80_000}})),
        "texts": (50, _request("/v1/text", {"base64": text})),
        "rooms": (200, _request("/v1/rooms", {"game": "pacman-duel", **_LARGE})),
    }
    return {
        "syncs": (70, _upgrade(path), hello + _frame(type="sync") * 200),
        "pings": (_MANY, _upgrade(path), hello + _frame(type="ping") * 500),
        "spectators": (_MANY, _upgrade(path), hello),
    } | {name: (count, request, request) for name, (count, request) in requests.items()}


class _Flooder(asyncio.Protocol):
    def __init__(self, again):
        self._again = again

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        if data.startswith(b"HTTP/1.1 ") and not self._transport.is_closing():
            self._transport.write(self._again)


async def _flood(url, duel, name, ready):
    count, first, again = _floods(duel.path)[name]
    loop, port = asyncio.get_running_loop(), int(url.rpartition(":")[2])
    opened = [
        await loop.create_connection(lambda: _Flooder(again), "127.0.0.1", port)
        for _ in range(count)
    ]
    ready.set()
    for transport, _ in opened:
        transport.write(first)
    async with wire_to(url) as wire:
        await asyncio.sleep(_SECONDS / 2)
        while True:  # each move wakes the polls, and goes to every spectator
            await wire.move(duel)


def _run_flood(*arguments):
    run_with_many_sockets(_flood(*arguments))


async def _stand_by(wire, duel, socket):
    waits = {"socket move": [], "REST move": [], "read": []}

    async def timed(kind, request):
        began = time.perf_counter()
        answer = await request
        waits[kind].append(time.perf_counter() - began)
        return answer

    until, act_id = time.perf_counter() + _SECONDS, 0
    while time.perf_counter() < until:
        state = (await timed("read", wire.get(duel.path)))["state"]
        if state["status"] != "playing":
            break
        if state["turn"] == 0:
            await socket.backlog()
            act = socket.ask(type="act", id=(act_id := act_id + 1), action=state["legal"][0])
            assert (await timed("socket move", act))["type"] == "diff"
        else:
            body = {"action": state["legal"][0]}
            move = wire.post(f"{duel.path}/actions", body, token=duel.tokens[1])
            assert (await timed("REST move", move)).status == 200
        await asyncio.sleep(0.02)
    return {kind: max(each, default=float("nan")) for kind, each in waits.items()}


def _longest_stretch(server):
    server.send_signal(signal.SIGUSR1)
    return float(server.stdout.readline())


async def _measure(name, env):
    with contextlib.ExitStack() as stack:
        data = stack.enter_context(tempfile.TemporaryDirectory())
        probe = (sys.executable, "-c", _WITH_PROBE)
        server = stack.enter_context(server_process(data, "--no-channel", prefix=probe, env=env))
        async with wire_to(server.url) as wire:
            own = await wire.duel(options={}, seed=1, clock=None)
            large = await wire.duel(seed=1, **_LARGE)
            await wire.move(large)
            socket = await wire.enter(own.id, own.tokens[0])
            context = multiprocessing.get_context("spawn")
            ready = context.Event()
            flood = context.Process(target=_run_flood, args=(server.url, large, name, ready))
            flood.start()
            stack.callback(flood.join)
            stack.callback(flood.kill)
            _longest_stretch(server)
            assert await asyncio.to_thread(ready.wait, 60)
            return await _stand_by(wire, own, socket) | {"CPU": _longest_stretch(server)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("floods", nargs="*", metavar="FLOOD", help=", ".join(_floods("")))
    parser.add_argument("--pythonpath", help="another release's packages, for the server")
    arguments = parser.parse_args()
    env = os.environ | ({"PYTHONPATH": arguments.pythonpath} if arguments.pythonpath else {})
    for name in arguments.floods or _floods(""):
        figures = asyncio.run(_measure(name, env))
        longest = (f"{kind} {seconds * 1000:5.0f} ms" for kind, seconds in figures.items())
        print(f"{name:11}", *longest, sep="   ", flush=True)


if __name__ == "__main__":
    main()
