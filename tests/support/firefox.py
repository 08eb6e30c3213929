"""Debian's Firefox, which Playwright cannot drive, over WebDriver BiDi."""

import asyncio
import itertools
import json
import re
import shutil
import socket
from contextlib import asynccontextmanager

import aiohttp

from tests.support.programs import lacking

PATIENCE_S = 60


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self.context = None
        self.faults = []

    async def command(self, method, **params):
        asked = next(self._ids)
        await self._socket.send_json({"id": asked, "method": method, "params": params})
        while (reply := await self._socket.receive_json(timeout=PATIENCE_S)).get("id") != asked:
            if reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    async def go(self, url):
        await self.command(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )

    async def until(self, expression):
        """The remote value of some JavaScript, once it is true."""
        polling = f"""(async () => {{
            while (!({expression})) await new Promise((wake) => setTimeout(wake, 20));
            return {expression};
        }})()"""
        target = {"context": self.context}
        reply = await self.command(
            "script.evaluate", expression=polling, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return reply["result"]

    async def press(self, key):
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        await self.command("input.performActions", context=self.context, actions=[keyboard])


def _preferences(closed_port):
    """Whatever is not for loopback goes to a proxy on loopback, where nothing listens."""
    values = {
        "network.proxy.type": 1,
        "network.proxy.socks": "127.0.0.1",
        "network.proxy.socks_port": closed_port,
        "network.proxy.socks5_remote_dns": True,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "dom.ipc.processPrelaunch.enabled": False,
    }
    return "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in values.items())


@asynccontextmanager
async def firefox(profile):
    """Gives a `Tab`. An uncaught exception in it fails the test."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        lacking("firefox is not on PATH")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        (profile / "user.js").write_text(_preferences(closed.getsockname()[1]))
        process = await asyncio.create_subprocess_exec(
            *(path, "--headless", "--no-remote", "--profile", profile),
            *("--remote-debugging-port", "0", "about:blank"),
            env={"HOME": str(profile), "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            said = await asyncio.wait_for(process.stderr.readuntil(b"listening on "), PATIENCE_S)
            address = re.match(r"ws://\S+", (await process.stderr.readline()).decode())
            assert address, said
            async with (
                aiohttp.ClientSession() as session,
                session.ws_connect(f"{address[0]}/session") as connection,
            ):
                tab = Tab(connection)
                await tab.command("session.new", capabilities={})
                await tab.command("session.subscribe", events=["log.entryAdded"])
                (top,) = (await tab.command("browsingContext.getTree"))["contexts"]
                tab.context = top["context"]
                yield tab
                assert not tab.faults
        finally:
            process.kill()
            await process.wait()
