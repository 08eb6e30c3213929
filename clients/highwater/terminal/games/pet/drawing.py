"""The parts of a pet's screen, as styled text."""

from collections.abc import Iterable, Mapping

from rich.style import Style
from rich.text import Text

from highwater.terminal.games.pet import art, wording
from highwater.terminal.games.pet.page import Page
from highwater_protocol.values import Map, printable

_BAR = 24
_FULL_BAR = 100  # only stamina goes beyond it
_LAWN = "#2f7d2f"
_YARD = {
    "*": (" ● ", "#ffd95e"),
    "#": ("▟█▙", "#0f3320"),
    "~": ("≈≈≈", "#d7875f"),
    "$": ("o═o", "#ffffff"),
}


def lines(texts: Iterable[str], style: str = "") -> Text:
    return Text("\n".join(map(printable, texts)), style)


def scene(
    pet: Map,
    frame: int,
    *,
    colour: bool,
    trick: str | None = None,
    marked: Mapping[tuple[int, int], str] | None = None,
) -> Text:
    if pet["fetch"]:
        return _yard(pet, marked or {})
    owned = tuple(each["id"] for each in pet.get("garden", {}).get("things", ()) if each["owned"])
    alarm = bool(wording.alarm(pet))
    rows = art.picture(pet["species"], pet["mood"], frame, alarm=alarm, owned=owned, trick=trick)
    drawn = Text(no_wrap=True)
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        for top, under in zip(upper, lower, strict=True):
            if colour:
                drawn.append(" " if top == under else "▀", Style(color=top, bgcolor=under))
            else:
                drawn.append(" ▀▄█"[art.is_light(top) + 2 * art.is_light(under)])
        drawn.append("\n")
    return drawn[:-1]


def _yard(pet: Map, marked: Mapping[tuple[int, int], str]) -> Text:
    fetch, fence = pet["fetch"], "#c99a62"
    rail = "─" * 3 * len(fetch["yard"][0])
    drawn = Text.assemble((f"┌{rail}┐\n", fence))
    for row, cells in enumerate(fetch["yard"]):
        drawn.append("│", fence)
        for col, cell in enumerate(cells):
            glyph, ink = _YARD.get(cell, (" · ", "#5faf5f"))
            style = Style(color=ink, bgcolor=marked.get((row, col), _LAWN))
            if [row, col] == fetch["pos"]:
                glyph, style = "^ᴥ^", Style(color="#2a1f28", bgcolor=art.coat(pet["species"]))
            drawn.append(glyph, style)
        drawn.append("│\n", fence)
    return drawn.append(f"└{rail}┘", fence)


def meters(pet: Map) -> Text:
    about = f"  {pet['stage']} {pet['species']}, {wording.age(pet['age_h'])} old"
    drawn = Text.assemble((printable(pet["name"]), "bold"), (printable(about), "dim"))
    for name in wording.METERS:
        value = pet[name]
        filled = min(-(-value * _BAR // _FULL_BAR), _BAR)
        colour = "#ff6b6b" if value <= 15 else "#ffb347" if value <= 35 else "#5fd68b"
        drawn.append(f"\n{name.capitalize():<9}{value:>3} ")
        drawn.append("━" * filled, colour).append("┈" * (_BAR - filled), "dim")
    drawn.append(f"\n{'Cash':<9}").append(f"{pet['cash']:>3}", "bold #ffd23f")
    return drawn.append(f" best fetch {pet['high_score']}", "dim")


def menu(page: Page, cursor: int, typed: str) -> Text:
    rows = [lines([page.heading], "bold #ffd23f")] if page.heading else []
    rows += [lines([line]) for line in page.text]
    if page.name == "about":
        for row in rows[1:]:
            row.highlight_regex(r"^[^:.]+:", "bold #4fb3e8")
    if page.name == "guessing":
        rows.append(Text.assemble("Your guess: ", (typed, "bold"), ("_", "blink")))
    for index, (key, choice) in enumerate(page.by_key.items()):
        label = Text(printable(f" {key}  {choice.label} "), "dim" if choice.refusal else "")
        if index == cursor:
            label.stylize("bold reverse")
        aside = (choice.refusal, "#ffb347") if choice.refusal else (choice.note, "dim")
        rows.append(Text.assemble(label, " ", (printable(aside[0]), aside[1])))
        rows[-1].highlight_regex(r"(?<=  )NEW(?= )", "not dim bold #5fd68b")
    return Text("\n").join(rows)
