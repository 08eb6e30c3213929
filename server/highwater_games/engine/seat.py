"""Who holds a seat."""

from typing import Any

import attrs

from highwater_protocol.errors import Code, Refusal
from highwater_protocol.ops import diff
from highwater_protocol.values import Map


@attrs.define
class Seat:
    name: str
    bot: bool
    token: str
    """The digest of its token."""
    house_bot: str | None = None
    last_id: int = 0
    last_action: Any = None
    last_seq: int = 0
    """The state that action `last_id` led to, or with no ids the first. 0 until it has acted."""
    wants_rematch: bool = False
    transfer: str | None = None
    """The digest of a code that claims this seat, until `transfer_ends_at`."""
    transfer_ends_at: int = 0
    account: str | None = None
    """The id of the account whose key also acts for this seat."""

    def view(self) -> Map:
        return {"name": self.name, "bot": self.bot}

    def is_held_by(self, token: str | None, account: str | None) -> bool:
        return self.token == token or (account is not None and self.account == account)

    def again(self) -> "Seat":
        """The same player, in a new room."""
        return Seat(self.name, self.bot, self.token, self.house_bot, account=self.account)

    def is_repeat(self, action_id: int, action: Any) -> bool:
        """True for a retry of the last action, and False for the next. Else `id_conflict`."""
        if action_id == self.last_id + 1:
            return False
        # Compared with `diff`, to which true is not 1.
        if action_id == self.last_id > 0 and not diff({"": self.last_action}, {"": action}):
            return True
        raise Refusal(
            Code.ID_CONFLICT,
            f"id must be {self.last_id + 1} for a new action, because last_id is {self.last_id}",
            last_id=self.last_id,
        )
