"""Nothing that was made with a key outlives it."""

import pytest

from tests.support.admin import ADMIN, administered
from tests.support.arena import TINY, accounts, next_game


@pytest.mark.parametrize("method", ["DELETE", "POST"], ids=["revoked", "replaced"])
@pytest.mark.parametrize("made", ["token", "token of a token", "claimed token", "code"])
async def test_a_seat_cannot_be_reached_through_a_withdrawn_key(tmp_path, method, made):
    async with administered(tmp_path) as (server, wire), accounts(server.url, "a", "b") as (a, b):
        cup = (await a.create_tournament("Cup", options=TINY)).id
        for player in (a, b):
            await player.enter(cup)
        await a.start_tournament(cup)
        room = await next_game(a, cup)
        path = f"/v1/rooms/{room}"
        mine = await wire.post(f"{path}/token", token=a.key)
        if made == "token of a token":
            mine = await wire.post(f"{path}/token", token=mine["token"])
        code = {"code": (await wire.post(f"{path}/transfer", token=mine["token"]))["code"]}
        if made == "claimed token":
            mine = await wire.post(f"{path}/claim", code)
        token, resignation = mine["token"], f"{path}/seats/{mine['seat']}"
        socket = await wire.enter(room, token)

        await wire.request(method, f"/v1/admin/accounts/{a.id}/key", token=ADMIN)

        assert (await socket.ending())[1] == 1012
        for tried in (token, token.partition(".")[0]):
            assert (await wire.delete(resignation, token=tried)).refusal[1] == "bad_token"
            hello = await (await wire.open(room)).ask(type="hello", token=tried)
            assert hello["code"] == "bad_token"
        assert (await wire.post(f"{path}/claim", code)).refusal[1] == "bad_token"
        assert (await wire.state(room))["status"] == "playing"
