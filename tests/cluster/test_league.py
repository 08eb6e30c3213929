"""The league on PostgreSQL, through any node, and through a backup into SQLite."""

import base64

from highwater_server.store.sqlite.file import FILE_NAME
from tests.support.league import DUEL, RUNNERS, league_clients, working
from tests.support.servers import LocalServer


async def test_it_goes_on_when_the_arenas_node_stops_and_after_a_restore(start_node, tmp_path):
    first, second = [await start_node(runner_token=RUNNERS) for _ in range(2)]
    async with league_clients(second, "ada") as (runner, ada):
        await working(ada, runner, "noting")
        await runner.do()
        await ada.submit(DUEL, "large.zip", large := bytes(range(256)) * 8192)
        await first.stop()
        assert (await runner.take()).kind == "trial"
        before = await ada.bot(ada.id, DUEL)
        room = (await ada.player(ada.id)).games[-1].room
        played = await ada.replay(room), await ada.notes(ada.id, room)
    (tmp_path / "restored").mkdir()
    await second.hub.store.back_up(tmp_path / "restored" / FILE_NAME)
    async with (
        LocalServer(tmp_path / "restored", runner_token=RUNNERS) as restored,
        league_clients(restored) as (runner, author),
    ):
        author.key = ada.key
        assert (await author.bot(ada.id, DUEL)).versions == before.versions
        assert (await author.replay(room), await author.notes(ada.id, room)) == played
        file = await runner.job_file(await runner.take(), ada.id)
        assert base64.b64decode(file.base64) == large
