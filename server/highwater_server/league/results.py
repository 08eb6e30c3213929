"""Storing what follows from a trial or a rated game. Call it within `Documents.writing`."""

import attrs

from highwater_games.result import Result, ranks_of
from highwater_games.tournaments import Lineup
from highwater_protocol.arena import LADDER
from highwater_protocol.league import Job, JobReport, Notes, Trial
from highwater_server.arena.accounts import Account
from highwater_server.arena.arena import Arena
from highwater_server.arena.arranged import ArrangedGame, Ending
from highwater_server.arena.ratings import Rating
from highwater_server.league.bots import Bot, Bots
from highwater_server.league.entries import Entries

KEPT_GAMES = 100
_KEPT_LIVE_GAMES = 20


class Results:
    def __init__(self, arena: Arena, bots: Bots, entries: Entries) -> None:
        self._arena, self._bots, self._entries = arena, bots, entries

    def is_wanted(self, job: Job) -> bool:
        """Not if a bot has been replaced or withdrawn since the job was handed out."""
        if job.kind == "trial":
            waiting = self._bot(job.game, job.bots[0].player).waiting
            return any(each.number == job.bots[0].version for each in waiting)
        return all(self._bot(job.game, each.player).active == each.version for each in job.bots)

    def record_trial(self, job: Job, room: str, result: Result, notes: Notes) -> None:
        bot = self._bot(job.game, job.bots[0].player)
        tried = next(each for each in bot.waiting if each.number == job.bots[0].version)
        outcome = None if notes.fault else result.outcomes[0]
        trial = Trial(room, outcome, list(result.scores), notes.fault)
        tried = attrs.evolve(tried, status="broken" if notes.fault else "working", trial=trial)
        bot = bot.with_version(tried)
        if not notes.fault:
            bot = attrs.evolve(bot, active=tried.number, games=0, opponents={})
            self._reopen_rating(bot)
            self._entries.follow(bot)
        self._bots.put_notes(bot.account, room, notes)
        self._bots.save(bot)

    async def record_game(self, job: Job, room: str, ending: Ending, report: JobReport) -> None:
        """It does all of its waiting first, so the caller's changes join the same commit."""
        if None in ending.result.outcomes:
            return self._arena.games.tournament_rooms.discard(room)
        versions = {each.player: each.version for each in job.bots}
        arranged = ArrangedGame(LADDER, list(versions), game=job.game, submitted=versions)
        _, lineup = await self._arena.ladder.terms(job.game)
        ratings = await self._arena.ladder.ratings_after(arranged, ending)
        players = self._arena.ladder.put_ratings(room, arranged, ending, ratings, lineup)
        table, dropped = self.tallied(arranged, players, ending.result, lineup), set()
        for bot, player, notes in zip(table, players, report.notes, strict=True):
            recent = bot.recent | {room: player.record(bot.game).games}
            for old in list(recent)[:-KEPT_GAMES]:
                self._arena.ladder.forget(player, bot.game, recent.pop(old))
                self._bots.put_notes(bot.account, old, None)
                dropped.add((old, bot.account))
            self._bots.put_notes(bot.account, room, None if bot.house_bot else notes)
            self._bots.save(attrs.evolve(bot, recent=recent))
        everyone = self._bots.by_game[job.game].values()
        for old, _ in dropped:
            if all(old not in bot.recent or (old, bot.account) in dropped for bot in everyone):
                self._arena.games.tournament_rooms.discard(old)
        return None

    def record_seat(self, game: str, account: str, room: str, notes: Notes) -> None:
        if (bot := self._bot(game, account)).house_bot is None:
            live = [*(each for each in bot.live if each != room), room]
            for old in live[:-_KEPT_LIVE_GAMES]:
                self._bots.put_notes(account, old, None)
            self._bots.put_notes(account, room, notes)
            self._bots.save(attrs.evolve(bot, live=live[-_KEPT_LIVE_GAMES:]))

    def tallied(
        self, arranged: ArrangedGame, players: list[Account], result: Result, lineup: Lineup
    ) -> list[Bot]:
        """The game's league bots, by seat, with it counted. `players` have their new ratings."""
        ranks, tallied = ranks_of(result, lineup.teams), []
        for seat in arranged.submitted_seats:
            player, outcome = players[seat].view(arranged.game), result.outcomes[seat]
            bot, number = self._bot(arranged.game, player.id), arranged.submitted[player.id]
            if (version := bot.version(number)) is not None:
                counted = attrs.evolve(
                    version.shown,
                    rating=player.rating,
                    uncertainty=player.uncertainty,
                    wins=version.shown.wins + (outcome == "win"),
                    draws=version.shown.draws + (outcome == "draw"),
                    losses=version.shown.losses + (outcome == "loss"),
                )
                bot = bot.with_version(counted)
            if number == bot.active:
                opponents = dict(bot.opponents)
                for other in lineup.opponents(seat) if bot.house_bot is None else ():
                    tally = opponents[players[other].id] = [
                        *opponents.get(players[other].id, (0, 0, 0))
                    ]
                    tally[(ranks[seat] >= ranks[other]) + (ranks[seat] > ranks[other])] += 1
                bot = attrs.evolve(bot, games=bot.games + 1, opponents=opponents)
            tallied.append(bot)
        return tallied

    def _reopen_rating(self, bot: Bot) -> None:
        """A new version starts from the old one's rating, as uncertain as a newcomer's."""
        accounts = self._arena.accounts
        account = accounts.stored[bot.account]
        if (record := account.record(bot.game)).games:
            reopened = attrs.evolve(record, rating=Rating(record.rating.mean))
            accounts.put(account.id, account.with_record(bot.game, reopened))

    def _bot(self, game: str, account: str) -> Bot:
        return self._bots.by_game[game][account]
