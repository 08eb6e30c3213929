"""The garden's pages: the shop, tricks and yards."""

from highwater.terminal.games.pet.page import MenuItem, Page
from highwater.terminal.wording import daily_lines
from highwater_protocol.rest import DailyTable
from highwater_protocol.values import Map

_ON_SHOW = 4
_TABLE_ROWS = 3
BACK = MenuItem("Go back", opens="garden")
PLAY_AGAIN = MenuItem("Play again", begins_daily=True)


def gate(garden: Map | None) -> MenuItem:
    notes = [f"NEW {garden['notes'][part]}" for part in garden["new"]] if garden else []
    note = notes[0] if notes else "things to buy, tricks and new yards"
    return MenuItem("Garden", None if garden else {"do": "garden"}, "garden", note, key="g")


def overview(garden: Map) -> Page:
    notes = {
        part: "NEW " * (part in garden["new"]) + note for part, note in garden["notes"].items()
    }
    choices = [
        MenuItem(f"{'Shop':<15}", opens="shop", note=notes["shop"]),
        MenuItem(f"{'Tricks':<15}", opens="tricks", note=notes["tricks"]),
        MenuItem(f"{garden['yard']['name']:<15}", {"do": "yard"}, note=notes["yard"]),
        MenuItem("Yard of the day", opens="daily", note="The same for every pet here"),
        MenuItem("Go back", opens="main"),
    ]
    return Page("garden", "The garden", choices=choices)


def shop(garden: Map) -> Page:
    things = [
        MenuItem(
            f"{thing['name']:<13}{thing['price']:>5}",
            {"do": "shop", "thing": thing["id"]},
            "bought",
            refusal=thing["lock"],
        )
        for thing in garden["things"]
        if not thing["owned"]
    ]
    return Page("shop", "The shop", choices=[*things[:_ON_SHOW], BACK])


def tricks(garden: Map) -> Page:
    def choice(trick: Map) -> MenuItem:
        tip = f"earns {trick['tip']} cash today" if trick["tip"] else "just for fun"
        note = tip if trick["known"] else f"NEW Learn it: {tip}"
        action = {"do": "trick", "trick": trick["id"]}
        return MenuItem(f"{trick['name']:<9}", action, note=note, refusal=trick["lock"])

    return Page("tricks", choices=[*map(choice, garden["tricks"]), BACK])


def daily(garden: Map, table: DailyTable) -> Page:
    heading = "The yard of the day: too many treats to fetch, so pick your route"
    best = garden["daily"]["best"] if garden["daily"]["day"] == table.day else 0
    play = MenuItem("Play", begins_daily=True, note=f"beat your {best} to win cash" if best else "")
    return Page("daily", heading, daily_lines(table, _TABLE_ROWS), [play, BACK])
