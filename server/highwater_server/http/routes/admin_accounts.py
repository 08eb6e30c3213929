"""The admin's routes for accounts."""

from highwater_protocol import admin
from highwater_protocol.arena import Credentials
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.values import check_line
from highwater_server.arena.accounts import Account
from highwater_server.http.admin_access import ADMIN, record, require_admin
from highwater_server.http.call import Call
from highwater_server.http.routing import Routes

routes = Routes("Admin", in_arena=True)


@routes.add("GET", "/v1/admin/accounts", token=ADMIN)
async def admin_list_accounts(call: Call, query: admin.AccountsQuery) -> admin.Accounts:
    """List the accounts"""
    require_admin(call)
    part = (query.name or "").strip().casefold()
    everyone = call.services.arena.accounts.stored.values()
    found = [each for each in everyone if part in each.name.casefold() or part == each.id.lower()]
    found.sort(key=lambda account: account.name.casefold())
    page = found[query.offset : query.offset + query.limit]
    entries = [admin.AccountEntry(account.view(), account.key is not None) for account in page]
    return admin.Accounts(entries, len(found))


@routes.add("POST", "/v1/admin/accounts", status=201, token=ADMIN, idempotent=True)
async def admin_make_account(call: Call, body: admin.NewAccount) -> Credentials:
    """Make an account, even if registration is closed"""
    require_admin(call)
    check_line("name", body.name, call.services.settings.limits.name_length)
    arena = call.services.arena
    async with arena.documents.writing():
        reply = call.once(arena.accounts.register(body.name, bot=body.bot))
    record(call, "make_account", "made an account", account=reply.player.id)
    return reply


@routes.add("POST", "/v1/admin/accounts/{player}/key", token=ADMIN, idempotent=True)
async def admin_replace_key(call: Call) -> Credentials:
    """Give an account a new key, in place of one that is lost or revoked"""
    require_admin(call)
    arena = call.services.arena
    async with arena.documents.writing():
        reply = call.once(arena.accounts.give_key(_account(call)))
    arena.reconnect(reply.player.id)
    record(call, "replace_key", "replaced a key", account=reply.player.id)
    return reply


@routes.add("DELETE", "/v1/admin/accounts/{player}/key", token=ADMIN)
async def admin_revoke_key(call: Call) -> None:
    """Revoke an account's key, which keeps it out of the ladder and of tournament games"""
    require_admin(call)
    arena = call.services.arena
    async with arena.documents.writing():
        arena.accounts.revoke_key(account := _account(call))
    arena.reconnect(account.id)
    record(call, "revoke_key", "revoked a key", account=account.id)


def _account(call: Call) -> Account:
    account = call.services.arena.accounts.stored.get(call.params["player"].upper())
    if account is None:
        raise Refusal(Code.NOT_FOUND, "there is no such account: use the id, not the name")
    return account
