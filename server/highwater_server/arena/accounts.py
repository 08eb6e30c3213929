"""Accounts: a name, a key, and a rating for each game."""

import bisect
import itertools
import unicodedata
from collections import defaultdict
from typing import Self

import attrs

from highwater_protocol.arena import Credentials, Outcome, Player
from highwater_protocol.errors import Code, Refusal, bad_request
from highwater_protocol.game_names import DEFAULT_GAME
from highwater_protocol.shapes import when_set
from highwater_protocol.values import quoted
from highwater_server import credentials
from highwater_server.arena.documents import Collection, Documents
from highwater_server.arena.ratings import Rating


@attrs.frozen
class Record:
    """How an account has done on one game's ladder."""

    rating: Rating = attrs.Factory(Rating)
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def after(self, outcome: Outcome, rating: Rating) -> "Record":
        wins, draws = self.wins + (outcome == "win"), self.draws + (outcome == "draw")
        return Record(rating, wins, draws, self.losses + (outcome == "loss"))


@attrs.frozen
class Account:
    """The default game's record is stored in the account's own fields, as in version 1."""

    id: str
    name: str
    bot: bool
    key: str | None = None
    """The digest of its key, or None once that is revoked."""
    rating: Rating = attrs.Factory(Rating)
    wins: int = 0
    draws: int = 0
    losses: int = 0
    other_games: dict[str, Record] | None = when_set("By the game's name")

    def records(self) -> dict[str, Record]:
        """For each game that it has played on the ladder."""
        own = Record(self.rating, self.wins, self.draws, self.losses)
        return ({DEFAULT_GAME: own} if own.games else {}) | (self.other_games or {})

    def record(self, game: str) -> Record:
        return self.records().get(game) or Record()

    def with_record(self, game: str, record: Record) -> Self:
        if game == DEFAULT_GAME:
            return attrs.evolve(self, **attrs.asdict(record, recurse=False))
        return attrs.evolve(self, other_games=(self.other_games or {}) | {game: record})

    def view(self, game: str = DEFAULT_GAME) -> Player:
        own = self.record(game)
        figures = round(own.rating.mean), round(own.rating.uncertainty)
        return Player(self.id, self.name, self.bot, *figures, own.wins, own.draws, own.losses)


@attrs.frozen
class _KeyHolder:
    account: str


class Accounts(Collection[Account]):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents, "account/", Account)
        self._names: set[str] = set()
        self._rankings: dict[str, list[tuple[float, str]]] = defaultdict(list)
        """By game, kept in order as ratings change, so that reading a page sorts nothing."""

    def changed(self, old: Account | None, new: Account | None) -> None:
        if old is not None:
            self._names.discard(_folded(old.name))
            for game, record in old.records().items():
                ranking = self._rankings[game]
                del ranking[bisect.bisect_left(ranking, (-record.rating.proven, old.id))]
        if new is not None:
            self._names.add(_folded(new.name))
            for game, record in new.records().items():
                bisect.insort(self._rankings[game], (-record.rating.proven, new.id))

    def ranked(self, game: str, offset: int, limit: int) -> tuple[list[Account], int]:
        """A page of those who have played a game on the ladder, best first, and their number."""
        ranking = self._rankings.get(game, [])
        return [self.stored[each] for _, each in ranking[offset : offset + limit]], len(ranking)

    async def id_for(self, key_digest: str) -> str | None:
        """Read from the store, so that every node has the same answer."""
        found = await self._documents.page(_KeyHolder, f"key/{key_digest}", None, 1)
        return found[""].account if found else None

    async def require_standing(self, digest: str) -> None:
        """Refuse a token or a code that was made with a key which has since been withdrawn."""
        key = credentials.key_behind(digest)
        if key is not None and await self.id_for(key) is None:
            message = "this was made with a key that has been replaced or revoked: sign in again"
            raise Refusal(Code.BAD_TOKEN, message)

    def register(self, name: str, *, bot: bool) -> Credentials:
        if not _folded(name):
            raise bad_request("name must have a character that can be seen", "name")
        if _folded(name) in self._names:
            message = f"the name {quoted(name)} is taken: choose another, or sign in with its key"
            raise Refusal(Code.NAME_TAKEN, message, field="name")
        return self.give_key(Account(self._new_id(), name.strip(), bot))

    def register_keyless(self, name: str) -> str:
        """An account for a bot of the server's own, numbered if the name is taken. Gives its id."""
        names = (f"{name} {number}" if number > 1 else name for number in itertools.count(1))
        free = next(each for each in names if _folded(each) not in self._names)
        account = Account(self._new_id(), free, bot=True)
        self.put(account.id, account)
        return account.id

    def _new_id(self) -> str:
        while (account_id := credentials.new_room_id()) in self.stored:
            pass
        return account_id

    def give_key(self, account: Account) -> Credentials:
        key = credentials.new_token("key")
        self._set_key(account, credentials.digest(key))
        return Credentials(account.view(), key)

    def revoke_key(self, account: Account) -> None:
        self._set_key(account, None)

    def _set_key(self, account: Account, digest: str | None) -> None:
        if account.key is not None:
            self._documents.put(f"key/{account.key}", None)
        if digest is not None:
            self._documents.put(f"key/{digest}", _KeyHolder(account.id))
        self.put(account.id, attrs.evolve(account, key=digest))


def _folded(name: str) -> str:
    """The same for names that differ only in case, spacing, width or invisible characters."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return " ".join("".join(c for c in letters if unicodedata.category(c) != "Cf").split())
