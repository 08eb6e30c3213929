"""A refusal names the field at fault, and a mistyped address gets a page."""

import aiohttp
import pytest

from highwater import ArenaClient, Client, Refusal
from highwater.client.arena import split_tournament
from highwater.client.rest import split_invite


async def test_a_refusal_names_its_field(server):
    cases = [
        ("pacman-duel", {"options": {"rows": 0}}, "options.rows"),
        ("pacman-duel", {"options": {"cols": "wide"}}, "options.cols"),
        ("pacman-duel", {"options": {"board": "P?Q"}}, "options.board"),
        ("pacman-duel", {"options": {"obstacles": 599}}, "options.obstacles"),
        ("pacman-duel", {"clock": {"move_s": 0, "bank_s": 0}}, "clock.move_s"),
        ("pacman-duel", {"clock": {"bank_s": -1}}, "clock.bank_s"),
        ("pacman-duel", {"name": " "}, "name"),
        ("milhouse", {"options": {"name": " "}}, "options.name"),
        ("milhouse", {"options": {"bully_names": ["a", "b" * 99]}}, "options.bully_names[1]"),
        ("milhouse", {"options": {"money_min": 9, "money_max": 2}}, "options.money_min"),
        ("pacman-duel", {"options": {"colour": 1}}, None),
    ]
    async with Client(server.url) as client:
        for game, fields, field in cases:
            with pytest.raises(Refusal) as refused:
                await client.create_room(game, **fields)
            assert refused.value.details.get("field") == field, refused.value


async def test_something_that_is_no_key_is_called_that(server):
    async with ArenaClient(server.url, "letmein") as client:
        with pytest.raises(Refusal, match=r"^that is not a key"):
            await client.account()


async def test_a_person_gets_a_page_at_a_wrong_address_and_a_program_gets_json(server):
    cases = [
        ("/arnea", "text/html", 404, "text/html"),
        ("/t/TN7S6S/", "text/html", 200, "text/html"),
        ("/arnea", "*/*", 404, "application/json"),
        ("/v1/arnea", "text/html", 404, "application/json"),
    ]
    async with aiohttp.ClientSession(server.url) as session:
        for path, accept, *expected in cases:
            async with session.get(path, headers={"Accept": accept}) as reply:
                assert [reply.status, reply.content_type] == expected, path


@pytest.mark.parametrize("code", ["TN7 S6S", " tn7-s6s ", "TN7\u2013S6S", "TN 7S 6S", "TN7%20S6S"])
def test_a_code_is_read_however_it_is_spaced(code):
    assert split_invite(code) == split_tournament(code) == (None, "TN7S6S")
    assert split_invite(f"http://a.test/r/{code.strip()}/?from=chat") == ("http://a.test", "TN7S6S")
