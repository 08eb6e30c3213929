"""How a room's state is put into words, on screen and in plain mode alike."""

import ipaddress
import itertools
from urllib.parse import urlsplit

from highwater.terminal.room import Room
from highwater_protocol.errors import Code, Refusal
from highwater_protocol.rest import DailyEntry, DailyTable
from highwater_protocol.values import printable

CLOSING_CODES = frozenset({Code.UNAVAILABLE, Code.TOO_SLOW, Code.REPLACED, Code.NO_SUCH_ROOM})
"""Errors that come just before a socket closes. The state of the connection says it better."""


def status_of(room: Room) -> str:
    state = room.state
    if state["status"] == "waiting":
        return f"Waiting for {players_wanted(room, 'another player')}"
    if state["status"] == "finished":
        return ending_of(room)
    if state.get("paused"):
        return "Paused"
    if has_left(room):
        return "You have left. Play goes on"
    if not (waiting := room.waiting):
        return ""
    if len(room.seats) == 1 and room.seat in waiting:
        return f"Your turn{_show_up_deadline(room)}"
    if room.seat in waiting:  # of two at one keyboard, the one who is shown
        waiting = [room.seat]
    who = _names(room, waiting) if len(waiting) < 3 else f"{len(waiting)} players"
    return f"{who} to move{_show_up_deadline(room)}"


def _show_up_deadline(room: Room) -> str:
    if (clock := room.clock) is None or clock.show_up_ms is None:
        return ""
    minutes, seconds = divmod(max(0, -((clock.waited_ms - clock.show_up_ms) // 1000)), 60)
    return f": {minutes}:{seconds:02} left to move, or forfeit"


def has_left(room: Room) -> bool:
    return bool(room.seats) and set(room.seats) <= set(room.state.get("left") or ())


def players_wanted(room: Room, one: str) -> str:
    seats = room.state["seats"]
    return f"{seats.count(None)} players" if len(seats) > 2 and seats.count(None) > 1 else one


def place_of(room: Room, seat: int) -> str:
    """Such as "3rd", where there are more places than a winner's and a loser's."""
    ranks = (room.state.get("result") or {}).get("ranks") or ()
    if len(ranks) < 3 or seat >= len(ranks):
        return ""
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(ranks[seat], f"{ranks[seat]}th")


def _names(room: Room, seats: list[int]) -> str:
    *most, last = map(room.name_of, seats)
    return f"{', '.join(most)} and {last}" if most else last


def verdict_of(room: Room) -> str:
    """Who won, as it concerns the user. Nothing for a game that is not won or lost."""
    result = room.state.get("result") or {}
    outcomes = result.get("outcomes", [])
    verdict = ""
    if len(room.seats) == 1 and room.seats[0] < len(outcomes):
        yours = {"win": "You win!", "loss": "You lose.", "draw": "A draw."}
        verdict = yours.get(outcomes[room.seats[0]], "")
        if outcomes[room.seats[0]] == "loss" and (place := place_of(room, room.seats[0])):
            verdict = f"You came {place}."
    elif outcomes.count("win") > 1:
        verdict = f"{_names(room, [s for s, how in enumerate(outcomes) if how == 'win'])} win!"
    elif result.get("winner") is not None:
        verdict = f"{room.name_of(result['winner'])} wins!"
    elif "draw" in outcomes:
        verdict = "A draw."
    return verdict


def ending_of(room: Room) -> str:
    reason = room.state.get("ending") or (room.state.get("result") or {}).get("reason", "")
    return f"{verdict_of(room)} {printable(reason)}".strip()


def reach_of(url: str) -> str:
    """What to know about an invite link that other machines cannot open, or nothing."""
    host = urlsplit(url).hostname or ""
    try:
        is_loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_loopback = host == "localhost"
    if not is_loopback:
        return ""
    return (
        "This link works on this machine only. For other machines, run "
        "`highwater serve --lan` in another terminal, then start the game again."
    )


def daily_lines(table: DailyTable, most: int | None = None) -> list[str]:
    """The best people and the best bots, side by side."""

    def column(entries: list[DailyEntry]) -> list[str]:
        return [f"{each.score:>4} {printable(each.name)[:28]}" for each in entries[:most]]

    columns = (column(entries) or ["None yet"] for entries in (table.people, table.bots))
    rows = [("People", "Bots"), *itertools.zip_longest(*columns, fillvalue="")]
    return [f"{people:<35}{bots}".rstrip() for people, bots in rows]


def sentence(refusal: Refusal) -> str:
    return printable(refusal.message)


def rematch_offer(room: Room) -> str:
    """Who has asked for a rematch, if anyone has."""
    asked = [seat for seat, has_asked in enumerate(room.state.get("rematch") or ()) if has_asked]
    if not asked:
        return ""
    who = "You want" if room.seat in asked else f"{room.name_of(asked[0])} wants"
    return f"{who} {'the same seed again' if room.state.get('same_seed') else 'a rematch'}."
