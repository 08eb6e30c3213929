"""The league's bots: an account has one for each game, with its versions and its latest games."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Container

import attrs

from highwater_games.botkit.house import house_bots_for
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.league import BotFile, JobBot, Notes, Version
from highwater_protocol.values import check_line
from highwater_server.arena.accounts import Accounts
from highwater_server.arena.documents import Collection, Documents
from highwater_server.arena.ratings import Rating
from highwater_server.arena.tournament_rooms import TournamentRooms

KEPT_VERSIONS = 20
_MOST_WAITING = 5
_SETTLED_DEVIATION = 100
_MOST_GAMES = 80
"""A bot that always wins, or always loses, would otherwise take very long to settle."""
_BASELINE = "random"
_BASELINE_RATING = Rating(1000, 50)


@attrs.frozen
class StoredVersion:
    shown: Version
    digest: str
    maker: str
    """Whose storage budget its file uses."""


@attrs.frozen
class Bot:
    game: str
    account: str
    house_bot: str | None = None
    versions: list[StoredVersion] = attrs.Factory(list)
    """The oldest first."""
    active: int | None = None
    games: int = 0
    """Rated, since the active version took over."""
    opponents: dict[str, list[int]] = attrs.Factory(dict)
    """Wins, draws and losses in those games."""
    recent: dict[str, int] = attrs.Factory(dict)
    """The rooms of its latest games within the league, with their numbers in its history."""
    live: list[str] = attrs.Factory(list)
    """The latest rooms in which it had a seat, and whose notes are kept."""

    @property
    def plays(self) -> bool:
        return self.house_bot is not None or self.active is not None

    @property
    def waiting(self) -> list[Version]:
        return [each.shown for each in self.versions if each.shown.status == "waiting"]

    def version(self, number: int | None) -> StoredVersion | None:
        return next((each for each in self.versions if each.shown.number == number), None)

    def with_version(self, changed: Version) -> "Bot":
        versions = [
            attrs.evolve(each, shown=changed) if each.shown.number == changed.number else each
            for each in self.versions
        ]
        return attrs.evolve(self, versions=versions)


def check_file(file: BotFile, most_bytes: int) -> tuple[int, str]:
    """Its size and digest. Only a runner looks inside it. Call it off the loop."""
    check_line("file_name", file.file_name, 100)
    name = file.file_name
    if name.startswith(".") or len(name.encode()) > 200 or set(name) & set('/\\:*?"<>|'):
        raise bad_request("file_name must be a plain name, such as bot.py, with no folder")
    try:
        data = base64.b64decode(file.base64, validate=True)
    except ValueError:
        raise bad_request("base64 must be the file's bytes in Base64") from None
    if not data:
        raise bad_request("the file is empty")
    if len(data) > most_bytes:
        raise Refusal(Code.TOO_LARGE, f"a submission may have {most_bytes:,} bytes at most")
    return len(data), hashlib.blake2b(name.encode() + b"/" + data, digest_size=16).hexdigest()


async def read_file(documents: Documents, game: str, account: str, number: int) -> BotFile:
    """From the store, so any node can."""
    found = await documents.page(BotFile, _file_key(game, account, number), None, 1)
    if not found:
        raise Refusal(Code.NOT_FOUND, f"there is no version {number}, or it is no longer kept")
    return found[""]


class Bots(Collection[Bot]):
    def __init__(self, documents: Documents, accounts: Accounts, rooms: TournamentRooms) -> None:
        super().__init__(documents, "league-bot/", Bot)
        self._accounts, self._rooms = accounts, rooms
        self.by_game: dict[str, dict[str, Bot]] = defaultdict(dict)
        self.bytes_by_maker: Counter[str] = Counter()

    def changed(self, old: Bot | None, new: Bot | None) -> None:
        for bot, sign in ((old, -1), (new, 1)):
            for each in bot.versions if bot else ():
                self.bytes_by_maker[each.maker] += sign * each.shown.size
        if new is not None:
            self.by_game[new.game][new.account] = new
        elif old is not None:
            del self.by_game[old.game][old.account]

    def find(self, game: str, account: str) -> Bot | None:
        return self.stored.get(f"{game}/{account}")

    def playing(self, game: str) -> list[Bot]:
        return [bot for bot in self.by_game.get(game, {}).values() if bot.plays]

    def save(self, bot: Bot) -> None:
        self.put(f"{bot.game}/{bot.account}", bot)

    def rating(self, bot: Bot) -> Rating:
        if bot.house_bot == _BASELINE:
            return _BASELINE_RATING
        return self._accounts.stored[bot.account].record(bot.game).rating

    def is_settled(self, bot: Bot) -> bool:
        """Even the baseline needs a game, or nothing would tie the others to its rating."""
        is_known = bot.games > 0 and self.rating(bot).deviation <= _SETTLED_DEVIATION
        return is_known or bot.games >= _MOST_GAMES

    def is_anchor(self, bot: Bot) -> bool:
        return bot.house_bot == _BASELINE or (bot.house_bot is not None and self.is_settled(bot))

    def for_job(self, bot: Bot, number: int | None) -> JobBot:
        name, version = self._accounts.stored[bot.account].name, bot.version(number)
        return JobBot(bot.account, name, number, version.digest if version else None, bot.house_bot)

    async def enrol_house_bots(self, game: str, table_size: int) -> None:
        """Each gets an account without a key. There are enough of them to fill a table."""
        wanted = list(house_bots_for(game))
        wanted += [_BASELINE] * (table_size - 1 - len(wanted))
        for name in wanted:
            if self._count_of(game, name) < wanted.count(name):
                async with self._documents.writing():
                    if self._count_of(game, name) < wanted.count(name):
                        self.save(Bot(game, self._house_account(game, name), name))

    def add_version(
        self, bot: Bot, file: BotFile, added: StoredVersion, pinned: Container[int | None]
    ) -> None:
        """The oldest versions make way, except the active one and those that are `pinned`."""
        if len(bot.waiting) >= _MOST_WAITING:
            message = f"{_MOST_WAITING} versions are waiting for a runner already: try again later"
            raise Refusal(Code.RATE_LIMITED, message, retry_after=10)
        versions = [*bot.versions, added]
        for old in versions[:-KEPT_VERSIONS]:
            if (number := old.shown.number) != bot.active and number not in pinned:
                versions.remove(old)
                self._documents.put(_file_key(bot.game, bot.account, number), None)
                if trial := old.shown.trial:
                    self.put_notes(bot.account, trial.room, None)
                    self._rooms.discard(trial.room)
        self._documents.put(_file_key(bot.game, bot.account, added.shown.number), file)
        self.save(attrs.evolve(bot, versions=versions))

    def put_notes(self, account: str, room: str, notes: Notes | None) -> None:
        self._documents.put(f"league-notes/{account}/{room}/", None if notes == Notes() else notes)

    async def notes(self, account: str, room: str) -> Notes:
        found = await self._documents.page(Notes, f"league-notes/{account}/{room}/", None, 1)
        return found.get("", Notes())

    def _count_of(self, game: str, house_bot: str) -> int:
        return sum(bot.house_bot == house_bot for bot in self.playing(game))

    def _house_account(self, game: str, name: str) -> str:
        """The one that it has in another game, or else a new one."""
        for bot in self.stored.values():
            if bot.house_bot == name and self.find(game, bot.account) is None:
                return bot.account
        return self._accounts.register_keyless(f"House {name}")


def _file_key(game: str, account: str, number: int) -> str:
    return f"league-file/{game}/{account}/{number}/"
