import asyncio

import pytest

from highwater import Refusal
from tests.support.arena import TINY, accounts, next_game, play_tournament, resign


async def begin(players, **fields):
    cup = await players[0].create_tournament("Cup", options=TINY, **fields)
    await asyncio.gather(*(player.enter(cup.url) for player in players))
    return await players[0].start_tournament(cup.id)


@pytest.mark.parametrize(
    ("kind", "rounds", "matches"), [("round-robin", 5, 10), ("swiss", 3, 6), ("knockout", 3, 4)]
)
async def test_five_players_finish_through_a_restart(server, kind, rounds, matches):
    async with accounts(server.url, *"abcde") as players:
        cup = await begin(players, format=kind)
        playing = asyncio.gather(*(play_tournament(player, cup.id) for player in players))
        while (await players[0].tournament(cup.id)).tournament.round < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await server.restart()
        await playing
        views = [await players[0].tournament(cup.id, round=n + 1) for n in range(rounds)]
        assert (views[0].tournament.status, cup.rounds) == ("finished", rounds)
        played = [match for view in views for match in view.matches if match.rooms]
        assert [(len(m.rooms), sum(m.points)) for m in played] == [(2, 2)] * matches
        assert sum(row.wins + row.draws + row.losses for row in views[0].standings) == 4 * matches
        assert len((await players[0].rooms(game="pacman-duel")).rooms) == 2 * matches
        for match in played:
            rooms = [await players[0].room(room) for room in match.rooms]
            assert rooms[0].seed == rooms[1].seed
            assert rooms[0].state["seats"] == rooms[1].state["seats"][::-1]
        assert (await players[0].leaderboard()).total == 0


async def test_absentees_forfeit_and_two_of_them_gain_nothing_from_each_other(server):
    async with accounts(server.url, "here", "away", "gone") as players:
        here, cup = players[0], await begin(players, format="round-robin", show_up_s=10)
        await server.hub.settle()
        while (view := await here.tournament(cup.id)).tournament.status != "finished":
            for held in await here.seats():
                async with here.connect(held.room, here.key) as live:
                    if live.my_turn:
                        await live.act(live.state["legal"][0])
            await server.advance(10_000)
        rows = [(row.points, row.forfeits) for row in view.standings]
        assert (view.standings[0].name, rows) == ("here", [(4, 0), (0, 4), (0, 4)])
        assert any("first move in 10 s" in rule for rule in view.rules)


@pytest.mark.parametrize(
    ("game", "names", "kind"),
    [
        ("pacman-duel", "ab", "knockout"),
        ("pacman-duel", "abc", "knockout"),
        ("auction", "abc", "knockout"),
        ("pacman-duel", "abc", "swiss"),
    ],
)
async def test_nobody_wins_if_nobody_moved(outside_games, server, game, names, kind):
    async with accounts(server.url, *names) as players:
        cup = await players[0].create_tournament("Cup", game=game, format=kind, show_up_s=1)
        await asyncio.gather(*(player.enter(cup.id) for player in players))
        await players[0].start_tournament(cup.id)
        while (view := await players[0].tournament(cup.id)).tournament.status != "finished":
            await server.advance(1000)
        assert (view.winner, sum(row.wins for row in view.standings)) == (None, 0)


async def test_a_level_final_names_its_tie_break_and_the_first_move_has_a_deadline(server):
    async with accounts(server.url, "a", "b") as (a, b):
        cup = await begin([a, b], format="knockout", show_up_s=90)
        room = await next_game(a, cup.id)
        await server.advance(4000)
        clock = (await a.room(room)).clock
        assert (clock.show_up_ms, clock.waited_ms, clock.running) == (90_000, 4000, False)
        await resign(a, room)
        await resign(b, await next_game(b, cup.id))
        assert await next_game(a, cup.id) is None
        view = await a.tournament(cup.id)
        [final] = view.matches
        assert (final.points, final.tie_break, view.tie_break) == ([1, 1], "draw", "draw")
        assert view.winner == final.winner == view.standings[0].player
        assert [row.out_in_round for row in view.standings] == [None, 1]


async def test_only_the_organiser_runs_it_and_entries_close_at_the_start(server):
    async with accounts(server.url, "host", "a", "b", "late") as (host, a, b, late):
        with pytest.raises(Refusal, match="rows"):
            await host.create_tournament("Cup", options={"rows": 0})
        cup = (await host.create_tournament("Cup", options=TINY)).id
        for player in (a, a, b, late):
            await player.enter(cup.lower())
        for forbidden in (a.start_tournament(cup), a.withdraw(cup, b.id), a.delete_tournament(cup)):
            with pytest.raises(Refusal, match="organiser"):
                await forbidden
        await host.withdraw(cup, late.id)
        await b.withdraw(cup, b.id)
        with pytest.raises(Refusal, match="at least 2"):
            await host.start_tournament(cup)
        await b.enter(cup)
        assert await host.start_tournament(cup) == await host.start_tournament(cup)
        assert (await a.enter(cup)).entries == 2
        for too_late in (late.enter(cup), a.withdraw(cup, a.id)):
            with pytest.raises(Refusal, match="has started"):
                await too_late
        assert await next_game(late, cup) is None

        room = await next_game(a, cup)
        await host.delete_tournament(cup)
        await resign(a, room)
        await server.restart()
        assert (await host.tournaments(), await a.seats()) == ([], [])
