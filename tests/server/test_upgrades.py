import json

from highwater_games.pacman.duel import Duel
from highwater_protocol.ops import apply_ops


async def test_a_room_plays_on_under_a_release_that_shows_it_differently(server, wire, monkeypatch):
    duel = await wire.duel()
    await wire.move(duel)
    await server.stop()
    view = Duel.view
    monkeypatch.setattr(Duel, "view", lambda game: view(game) | {"weather": "fine"})
    for start in (server.start, server.restart):
        await start()
        assert (await wire.move(duel)).status == 200
    header, *diffs = map(json.loads, (await wire.get(f"{duel.path}/replay")).body.splitlines())
    assert (len(diffs), diffs[2]["ops"]) == (5, [[["game", "weather"], "fine"]])
    for diff in diffs:
        apply_ops(header["state"], diff["ops"])
    assert header["state"] == await wire.state(duel.id)
