"""The client away from localhost's root: behind nginx, on a LAN, and across a restart."""

import asyncio
import os
import re
import shutil
import socket
from contextlib import asynccontextmanager

from playwright.async_api import expect

from highwater import Client
from tests.browser.steps import (
    CORRIDOR,
    button,
    duel_button,
    duel_in,
    join,
    move,
    room_of,
    score,
    status,
)
from tests.support.browser import LAN_NAME
from tests.support.programs import lacking
from tests.support.servers import LocalServer
from tests.support.terminal import run_command

NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp;
    fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    map $http_upgrade $hop {{ default upgrade; "" close; }}
    server {{
        listen 127.0.0.1:{port};
        location /games/ {{
            proxy_pass {upstream}/;
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $hop;
        }}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@asynccontextmanager
async def nginx(folder, port, upstream):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if program is None:
        lacking("nginx is not installed")
    (folder / "nginx.conf").write_text(NGINX.format(port=port, upstream=upstream))
    arguments = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    process = await asyncio.create_subprocess_exec(program, *arguments)
    try:
        async with asyncio.timeout(20):
            while not (folder / "nginx.pid").exists():  # written once it listens
                assert process.returncode is None
                await asyncio.sleep(0.02)
        yield
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


async def test_everything_works_under_a_proxys_prefix(open_page, tmp_path):
    port = free_port()
    site = f"http://127.0.0.1:{port}/games"
    async with (
        LocalServer(tmp_path / "data", public_url=site) as server,
        nginx(tmp_path, port, f"http://127.0.0.1:{server.port}"),
    ):
        for address in site, f"{site}/":
            page = await open_page(address)
            await duel_button(page, "Play a friend").click()
            link = await page.get_by_label("Invite link").input_value()
            assert link == f"{site}/r/{await room_of(page)}"
            await page.reload()
            await page.wait_for_function("() => document.querySelector('.qr')?.naturalWidth")
            async with Client(address) as client:
                seat = await client.join(link, "right")
                async with client.connect(link, seat.token) as other:
                    await move(page, other.state["legal"][0])
                    await other.wait_for(lambda state: state["turn"] == 1)
                    await other.act(other.state["legal"][0])
            await expect(score(page, 1)).to_have_text("100")
            await page.get_by_role("link", name="Highwater").click()
            await expect(page).to_have_url(f"{site}/")
            await page.context.close()


async def test_the_terminal_client_plays_under_a_proxys_prefix(tmp_path):
    def run(user, *arguments, typed=""):
        return asyncio.to_thread(run_command, tmp_path / user, *arguments, typed=typed)

    port, board = free_port(), tmp_path / "board.txt"
    site = f"http://127.0.0.1:{port}/games"
    board.write_text(CORRIDOR)
    async with (
        LocalServer(tmp_path / "data", public_url=site) as server,
        nginx(tmp_path, port, f"http://127.0.0.1:{server.port}"),
    ):
        for n, address in enumerate([site, f"{site}/"]):
            host = await run(f"host{n}", "play", "duel", "--board", board, "--server", address)
            link = re.search(r"Invite: (\S+)", host.stdout)[1]
            assert link.startswith(f"{site}/r/")
            players = await asyncio.gather(
                run(f"host{n}", "join", link, typed="right\nright\nright\n"),
                run(f"guest{n}", "join", link, typed="left\nleft\n"),
            )
            assert all("A draw." in player.stdout for player in players)


async def test_plain_http_under_another_name_joins_moves_and_copies(open_page, tmp_path):
    port = free_port()
    site = f"http://{LAN_NAME}:{port}"
    async with (
        LocalServer(tmp_path, port=port, public_url=site),
        Client(f"127.0.0.1:{port}") as client,
    ):
        host = await open_page(site)
        assert not await host.evaluate("isSecureContext")
        await duel_button(host, "Play a friend").click()
        await button(host, "Copy").click()
        await host.get_by_label("Message").press("ControlOrMeta+v")
        await expect(host.get_by_label("Message")).to_have_value(host.url)
        await host.get_by_label("Message").blur()
        guest = await open_page(host.url)
        await join(guest, "right")
        await expect(status(host)).to_have_text("Your turn")
        await move(host, (await client.room(host.url)).state["legal"][0])
        await expect(status(guest)).to_have_text("Your turn")


async def test_a_move_made_while_the_server_is_down_is_played_after(page, client, live_server):
    await duel_in(page, client)
    await live_server.stop()
    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    await move(page, "right")
    await live_server.start()
    await expect(score(page, 0)).to_have_text("100")
