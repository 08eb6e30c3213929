"""Finding a game, being told of it from any page, and what follows its end."""

import datetime

from playwright.async_api import expect

from tests.browser.steps import LONG_CORRIDORS, button, duel_button, duel_in, move, room_of, status
from tests.support.arena import TINY, accounts, resign
from tests.support.browser import PHONE, assert_accessible


def bar(page):
    return page.get_by_role("complementary", name="Waiting for you")


async def test_a_search_outlasts_leaving_and_reloading_and_takes_no_friends_room(open_page, client):
    friends = await client.create_room("pacman-duel", name="for a friend")
    first, second = await open_page(client.server), await open_page(client.server, **PHONE)
    await duel_button(first, "Quick match").press("Enter")
    await expect(bar(first)).to_contain_text("Looking for an opponent")
    await first.goto("about:blank")
    await duel_button(second, "Quick match").click()
    await second.reload()
    await expect(bar(second)).to_contain_text("Quick: 9 by 9")
    await assert_accessible(second)
    await first.goto(f"{client.server}/replay")
    assert await room_of(first) == await room_of(second) != friends.id
    await button(second, "Abort").click()
    await expect(first.locator(".lead")).to_contain_text("aborted the game")
    await first.get_by_role("link", name="Highwater").click()
    await duel_button(first, "Quick match").click()
    await button(first, "Stop").click()
    await expect(bar(first)).to_be_empty()


async def test_a_host_who_reads_on_is_told_of_the_friend_the_turn_and_the_rematch(page, client):
    await client.create_room("pacman-duel", name="long gone")
    await page.goto(client.server)
    await page.get_by_label("Kind of Pac-Man duel").select_option("classic")
    await duel_button(page, "Play a friend").click()
    room = await room_of(page)
    await page.get_by_role("link", name="Highwater").click()
    await expect(page.locator(".own .thumb")).to_contain_text("waiting")
    friend = await client.join(room, "right")
    await expect(page.locator(".own .thumb")).to_contain_text("The game has begun")
    await expect(page.get_by_text("long gone")).to_have_count(0)
    await bar(page).get_by_role("link", name="Play").click()
    about = await client.room(room)
    assert (about.options["rows"], about.options["cols"], about.custom) == (30, 20, False)
    await move(page, about.state["legal"][0])
    await page.get_by_role("link", name="Replays").click()
    async with client.connect(room, friend.token) as live:
        await live.act((await live.wait_for(lambda _: live.my_turn))["legal"][0])
    await expect(bar(page)).to_contain_text("Your turn with right")
    await client.leave(room, 1, friend.token)
    await client.rematch(room, friend.token)
    await expect(bar(page)).to_contain_text("Rematch offered")
    await page.get_by_role("link", name="Highwater").click()
    await expect(page.locator(".recent li")).to_contain_text("Won 100–100")  # noqa: RUF001
    await expect(page.locator(".recent time")).to_contain_text(str(datetime.datetime.now().year))
    await assert_accessible(page)
    await bar(page).get_by_role("link", name="See").click()
    await button(page, "Decline").click()
    await expect(page.locator(".lead")).to_contain_text("declined the rematch")


async def test_a_double_click_presses_only_what_it_began_on(page, client):
    room, token = await duel_in(page, client)
    await client.leave(room, 1, token)
    await button(page, "Rematch").click()
    await button(page, "Withdraw the offer").hover()
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await expect(button(page, "Withdraw the offer")).not_to_have_class("busy")
    assert (await client.rematch(room, token)).next


async def test_the_lobby_says_when_the_server_is_gone(page, live_server):
    await page.clock.install()
    await page.goto(live_server.url)
    await expect(page.get_by_text("Live now")).to_be_visible()
    await live_server.stop()
    await page.clock.run_for(8000)
    await expect(page.get_by_text("No connection")).to_be_visible()
    await live_server.start()
    await expect(page.get_by_text("No connection")).to_be_hidden()


async def test_nobody_is_called_to_a_deleted_tournaments_game(page, client):
    async with accounts(client.server, "one", "two") as (one, two):
        cup = (await two.create_tournament("Cup", options=TINY)).id
        for player in one, two:
            await player.enter(cup)
        await page.goto(f"{client.server}/ARENA")
        await button(page, "Sign in").click()
        await page.get_by_label("Or your key").fill(one.key)
        await page.keyboard.press("Enter")
        await button(page, "Account").click()  # a dialog keeps the game from opening
        await two.start_tournament(cup)
        await expect(page.locator(".calls")).to_contain_text("Your game has begun in Cup")
        await two.delete_tournament(cup)
        await expect(page.locator(".calls")).to_be_empty()
    await page.goto(client.server)
    await expect(page.get_by_label("Your name")).to_have_value("one")


async def test_the_same_seed_again_is_offered_to_the_friend_and_can_be_withdrawn(page, client):
    room, token = await duel_in(page, client, LONG_CORRIDORS, clock=None, listed=False)
    await client.leave(room, 1, token)
    await button(page, "Rematch").click()
    await button(page, "Withdraw the offer").click()
    await button(page, "The same seed again").click()
    await expect(page.get_by_text("You have offered the same seed again")).to_be_visible()
    again = (await client.rematch(room, token)).next
    await page.wait_for_url(f"**/r/{again}")
    await expect(status(page)).to_have_text("Your turn")
    assert (await client.room(again)).clock is None


async def test_a_save_is_loaded_from_the_lobby_and_followed_by_a_new_game(page, client, tmp_path):
    saved = await client.create_room("pacman-solo", name="me", options={"ghosts": 0} | TINY)
    async with client.connect(saved.id, saved.token) as live:
        await live.act(live.state["legal"][0])
    (tmp_path / "save.txt").write_text(await client.board(saved.id), encoding="utf-16")
    (tmp_path / "notes.txt").write_text("milk, eggs")
    await page.goto(client.server)
    for name in ("notes.txt", "save.txt"):
        async with page.expect_file_chooser() as asking:
            await button(page, "Load a saved game").click()
        await (await asking.value).set_files(tmp_path / name)
        await expect(page.locator("#toasts")).to_contain_text("not a saved game")
    await expect(page.locator(".seat .note")).to_have_text("100")
    await button(page, "Resign").click()
    await button(page, "Yes, resign").click()
    await button(page, "Play again").click()
    await expect(page.locator(".seat .note")).to_have_text("0")


async def test_an_entrant_is_taken_to_their_game_from_any_page_and_device(page, client):
    async with accounts(client.server, "one", "two", "three", "four") as players:
        one = players[0]
        cup, other = [
            (await one.create_tournament(name, format="knockout", options=TINY)).id
            for name in ("Cup", "Shield")
        ]
        for player in players:
            await player.enter(cup)
        await one.enter(other)
        await page.goto(f"{client.server}/replay")
        signing_in = "async (key) => (await import('./static/kit/storage.js')).remember('key', key)"
        await page.evaluate(signing_in, one.key)
        await one.start_tournament(cup)
        await expect(bar(page)).to_contain_text("Your game has begun in Cup")
        first = await room_of(page)
        await expect(button(page, "Resign")).to_be_visible()
        await expect(button(page, "Abort")).to_have_count(0)
        await resign(one, first)
        await page.wait_for_url(lambda url: "/r/" in url and first not in url)
        await resign(one, await room_of(page))
        await expect(page.locator("#toasts")).to_contain_text("You are out of Cup")
        await one.delete_tournament(other)
        await expect(page.locator("#toasts")).to_contain_text("You are no longer in Shield")
