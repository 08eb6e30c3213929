"""The one place that decides what a viewer may see.

In a game with a state for each seat, the engine makes and the journal stores *complete* states and
diffs. They are the spectators', plus `by_seat`, a list with each seat's `turn`, `legal` and
`private`, plus the events that have `private_to`. Nothing complete may leave the server: every
socket, route and house bot gets it through `state_for` or `diff_for`. In any other game, all
viewers are spectators, and these two change nothing.
"""

from highwater_games.engine.progress import Progress
from highwater_games.engine.setup import RoomSetup
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.ops import Op
from highwater_protocol.rest import Viewer
from highwater_protocol.values import Map

BY_SEAT = "by_seat"


def choose_viewer(
    setup: RoomSetup, progress: Progress, wanted: Viewer, token: str | None, account: str | None
) -> Viewer:
    """The view that was asked for, or by default the caller's own. `token` is a digest."""
    if not setup.per_seat:
        return None
    if wanted is None:
        return progress.seat_of(token, account)
    if wanted != "all" and not 0 <= wanted < len(progress.seats):
        raise Refusal(Code.NOT_FOUND, f"this room's seats are 0 to {len(progress.seats) - 1}")
    is_organiser = account is not None and account == setup.organiser
    if progress.status == "finished" or setup.open_viewing or is_organiser:
        return wanted
    if wanted == "all":
        raise Refusal(Code.BAD_TOKEN, "all of this game can be seen only once it is over")
    if (seat := progress.seats[wanted]) is None or not seat.is_held_by(token, account):
        raise Refusal(Code.BAD_TOKEN, f"until the game is over, only seat {wanted} can see this")
    return wanted


def may_see_action(setup: RoomSetup, viewer: Viewer, actor: int, *, finished: bool) -> bool:
    return not setup.per_seat or finished or viewer in (actor, "all")


def state_for(complete: Map, viewer: Viewer) -> Map:
    """The result shares its values with `complete`."""
    if BY_SEAT not in complete:
        return complete
    state = complete.copy()
    by_seat = state.pop(BY_SEAT)
    if viewer == "all":
        state["revealed"] = [own["private"] for own in by_seat]
    elif viewer is not None:
        state |= by_seat[viewer]
    return state


def diff_for(complete: Map, viewer: Viewer) -> Map:
    diff = complete.copy()
    diff["ops"] = [seen for op in complete["ops"] if (seen := _op_for(op, viewer))]
    if events := [event for event in diff.pop("events", ()) if _is_for(event, viewer)]:
        diff["events"] = events
    return diff


def _op_for(op: Op, viewer: Viewer) -> Op | None:
    path = op[0]
    if path[0] != BY_SEAT:
        has_its_own = path[0] in ("turn", "legal") and isinstance(viewer, int)
        return None if has_its_own else op
    _, seat, part, *rest = path
    if viewer == seat:
        return (part, *rest), *op[1:]
    if viewer == "all" and part == "private":
        return ("revealed", seat, *rest), *op[1:]
    return None


def _is_for(event: Map, viewer: Viewer) -> bool:
    return "private_to" not in event or viewer == "all" or viewer in event["private_to"]
