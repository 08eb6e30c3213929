import asyncio
import json
import sys

from highwater_server.settings import Limits
from tests.support.servers import LocalServer


async def loadtest(url, *arguments):
    command = [sys.executable, "-m", "highwater", "loadtest", "--server", url, *arguments]
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=pipe)
    output, errors = await process.communicate()
    return process.returncode, output.decode(), errors.decode()


async def test_it_counts_what_the_server_stored_and_clears_up(tmp_path):
    async with LocalServer(tmp_path, channel=False) as server:
        arguments = ["--duels", "2", "--watchers", "3", "--seconds", "1", "--rate", "100", "--json"]
        code, output, _ = await loadtest(server.url, *arguments)
        report, seats_taken = json.loads(output), 2
        assert (code, server.hub.rooms) == (0, {})
        assert report["moves"] == server.hub.journal.entries - seats_taken > 0
        assert report["frames"] == report["moves"] * 5


async def test_a_limit_gets_advice_and_leaves_no_rooms(tmp_path):
    async with LocalServer(tmp_path, channel=False, limits=Limits(sockets_per_address=1)) as server:
        code, _, errors = await loadtest(server.url, "--duels", "1")
        assert (code, server.hub.rooms) == (1, {})
        assert "--no-rate-limits" in errors.splitlines()[-1]
