"""Games with a state for each seat, through the generic view."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from highwater.terminal.entering import watching
from tests.browser.steps import button, card, downloaded, join, room_of, status
from tests.support.arena import accounts, next_game
from tests.support.browser import PHONE, assert_accessible, hold_tokens
from tests.support.terminal import known_server, visiting

pytestmark = pytest.mark.usefixtures("outside_games")


def actions(page):
    return page.locator(".choices button")


async def auction(client, seats=3, fields=None, **options):
    options = {"seats": seats, "rounds": 2, **options}
    room = await client.create_room("auction", name="p0", options=options, **fields or {})
    others = [await client.join(room.id, f"p{seat}") for seat in range(1, seats)]
    return room.id, [room.token, *(taken.token for taken in others)]


async def hand(client, room, token):
    return (await client.room(room, token=token)).state["private"]["hand"]


async def play(client, room, token):
    async with client.connect(room, token) as live:
        await live.act(live.state["legal"][0])


async def test_a_player_sees_one_hand_leaves_and_then_replays_from_any_seat(open_page, client):
    room, tokens = await auction(client, 4, {"clock": {"move_s": 0, "bank_s": 600}}, pairs=True)
    hands = [await hand(client, room, token) for token in tokens]
    page = await open_page(**PHONE)
    await hold_tokens(page, client.server, room, token=tokens[0])
    await expect(card(page, "Only you see")).to_contain_text(hands[0][1])
    await expect(actions(page)).to_have_text(hands[0])
    await expect(page.locator(".seat").nth(3)).to_contain_text("team 2")
    await assert_accessible(page)
    await actions(page).first.click()
    await expect(status(page)).to_have_text("3 players to move")
    await play(client, room, tokens[1])
    await expect(status(page)).to_have_text("p2 and p3 to move")
    assert hands[1][0] not in await page.content()

    await page.get_by_text("Share and download").click()
    own = (await downloaded(page, "Replay")).read_text()
    assert (hands[0][1] in own, hands[1][1] in own) == (True, False)

    for token in tokens[2:]:
        await play(client, room, token)
    await play(client, room, tokens[1])
    await expect(page.locator(".seat[aria-current=true] bdi")).to_have_text(["p0", "p2", "p3"])
    await expect(page.locator(".clock").nth(3)).not_to_have_text("10:00")
    await button(page, "Resign").click()
    await button(page, "Yes, resign").click()
    await expect(status(page)).to_have_text("You have left. Play goes on")
    await expect(button(page, "Resign")).to_have_count(0)
    for token in tokens[2:]:
        await play(client, room, token)
    whole = await downloaded(page, "Replay")
    assert json.loads(whole.read_text().splitlines()[0])["seat"] == "all"

    await page.get_by_role("link", name="Watch the replay").click()
    await expect(page.locator(".private")).to_have_count(4)
    await page.goto(f"{client.server}/replay")
    await page.get_by_label("Replay file").set_input_files(whole)
    await page.get_by_label("Show").select_option("What p1 sees")
    await page.get_by_label("Position").fill("6")
    await expect(page.locator(".private")).to_have_count(1)
    await expect(card(page, "Only p1 sees")).to_contain_text(hands[1][1])
    await page.get_by_label("Show").select_option("What a spectator sees")
    await expect(page.locator(".private")).to_have_count(0)


async def test_two_at_one_keyboard_never_see_each_others_hand(page, client):
    room, tokens = await auction(client, 2)
    first, second = [await hand(client, room, token) for token in tokens]
    await hold_tokens(page, client.server, room, token=tokens[0], partner=tokens[1])
    await expect(button(page, "Show what p0 sees")).to_be_visible()
    await expect(page.locator("main")).not_to_contain_text("card-", use_inner_text=True)
    await button(page, "Show what p0 sees").click()
    await expect(actions(page)).to_have_text(first)
    await actions(page).first.click()
    await expect(button(page, "Show what p1 sees")).to_be_visible()
    await expect(page.locator("main")).not_to_contain_text("card-", use_inner_text=True)
    await button(page, "Stop asking").click()
    await expect(actions(page)).to_have_text(second)
    assert first[0] not in await page.locator("main").inner_text()
    for left in (second[0], second[1], first[1]):
        await button(page, left).click()
    await expect(page.get_by_label("Result").get_by_text("No card is left.")).to_be_visible()


async def test_open_viewing_is_chosen_told_and_used(open_page, client):
    host = await open_page(client.server)
    await button(card(host, "Auction"), "More options").click()
    await host.get_by_label("Open viewing").check()
    await button(host.get_by_role("dialog"), "Start").click()
    await expect(status(host)).to_have_text("Waiting for 2 players")
    await button(host.get_by_role("group", name="Give the next seat to a bot"), "random").click()
    await expect(status(host)).to_have_text("Waiting for a player")

    guest = await open_page(f"{client.server}/r/{await room_of(host)}")
    await expect(guest.locator(".open")).to_be_visible()
    await join(guest, "guest")
    await expect(status(guest)).to_have_text("Your turn")
    await expect(guest.locator(".open")).to_be_visible()

    await host.evaluate("localStorage.clear()")
    await host.reload()
    await expect(host.get_by_label("Show")).to_be_visible()
    await expect(host.locator(".private")).to_have_count(0)
    await host.get_by_label("Show").select_option("What guest sees")
    await expect(card(host, "Only guest sees")).to_contain_text(
        await actions(guest).first.inner_text()
    )


async def test_an_organiser_sees_everything_live_in_both_clients(page, client, tmp_path):
    async with accounts(client.server, "host", "ann", "bo") as (host, *players):
        event = await host.create_tournament("Cup", game="auction", options={"seats": 2})
        for player in players:
            await player.enter(event.id)
        await host.start_tournament(event.id)
        room, _ = await asyncio.gather(*(next_game(player, event.id) for player in players))
        [secret, *_] = await hand(client, room, players[0].key)

    await page.goto(f"{client.server}/r/{room}")
    await expect(page.get_by_text("Connected")).to_be_visible()
    await expect(page.get_by_label("Show")).to_have_count(0)
    sign_in = "async (key) => (await import('./static/kit/storage.js')).remember('key', key)"
    await page.evaluate(sign_in, host.key)
    await page.reload()
    await page.get_by_label("Show").select_option("Everything")
    await expect(card(page, "Only ann sees")).to_contain_text(secret)

    async with known_server(client.server, tmp_path / "config") as known:
        known.keyring.remember(known.account_setting("account"), "host")
        known.keyring.remember(known.account_setting("key", "host"), host.key)
        async with visiting(known, watching(known, room)) as screen:
            await screen.sees("o Show")
            await screen.press("o", "enter")
            await screen.sees("Only ann sees", secret)


async def test_one_of_many_actions_is_found_by_typing(page, client):
    room, tokens = await auction(client, 2, rounds=20)
    wanted = (await hand(client, room, tokens[0]))[17]
    await hold_tokens(page, client.server, room, token=tokens[0])
    await page.get_by_label("Find one of 20 actions").fill(wanted[5:])
    await expect(actions(page)).to_have_text([wanted])
    await page.keyboard.press("Enter")
    await expect(card(page, "Events")).to_contain_text(f"You put down {wanted}")
    await play(client, room, tokens[1])
    await expect(page.get_by_label("Find one of 19 actions")).to_be_focused()
