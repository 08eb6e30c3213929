"""Who is admin, and the record of what they do."""

import logging

from highwater_protocol.errors import Code, Refusal
from highwater_server.http.call import Call, needs_token

ADMIN = "the admin's"

_log = logging.getLogger(__name__)


def require_admin(call: Call) -> None:
    token, guesses = call.services.settings.admin_token, call.services.rates.admin_guesses
    if token is None:
        raise Refusal(Code.BAD_TOKEN, "this server has no admin: start it with --admin-token")
    if not call.has_token:
        raise needs_token("the admin token")
    guesses.check(call.address)  # first, or a right guess past the limit would still be told so
    if not call.bears(token):
        guesses.charge(call.address)
        _log.warning("wrong admin token", extra={"event": "admin_refused", "address": call.address})
        raise Refusal(Code.BAD_TOKEN, "that is not this server's admin token")


def record(call: Call, event: str, message: str, **fields: object) -> None:
    """Call it once the change is stored."""
    _log.info(message, extra={"event": f"admin_{event}", "address": call.address, **fields})
