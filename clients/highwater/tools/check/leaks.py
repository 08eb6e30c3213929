"""Signs that a secret reaches someone else. Only a game's author knows what is secret."""

import re
from collections.abc import Iterator
from typing import Any

from highwater.tools.check.flaws import Flaw, require_same, sent
from highwater.tools.check.positions import shown
from highwater.tools.check.trial import Trial
from highwater_games import SILENT, Report, Rng
from highwater_games.engine.inputs import Act
from highwater_games.engine.machine import Engine
from highwater_games.engine.states import complete_state
from highwater_games.engine.visibility import diff_for, state_for
from highwater_games.running import start
from highwater_protocol.codec import pack
from highwater_protocol.values import Map, quoted

_DEALS = 24
"""Even a secret with two values matches something else this often only once in 16 million."""


class Leak(Flaw):
    """A likely one."""


def check_deals(trial: Trial) -> None:
    """A part of the private view that chance decides must not always show in a rival's state.

    It must show for every seat, since a private view may well repeat what is public of others.
    """
    if not any(trial.hooks["private_view"]):
        return
    deals = [_after(trial, moves) for moves in range(_DEALS)]
    seats = range(trial.engine.setup.needed_seats)
    teams = trial.engine.setup.teams or seats
    states = {"view()": _columns([deal["view"] for deal in deals])}
    own = [_columns([deal["private_view"][seat] for deal in deals]) for seat in seats]

    def given_away(seat: int, path: str) -> str | None:
        rivals = {f"private_view({n})": own[n] for n in seats if teams[n] != teams[seat]}
        if any(rival.get(path) == own[seat][path] for rival in rivals.values()):
            return None  # they are told the same on purpose
        places = (
            (name, *item) for name, each in (states | rivals).items() for item in each.items()
        )
        return next((name + at for name, at, found in places if found == own[seat][path]), None)

    for path in dict.fromkeys(path for columns in own for path in columns):
        dealt = [seat for seat in seats if len(set(own[seat].get(path, ()))) > 1]
        if dealt and all(given_away(seat, path) for seat in dealt):
            raise Leak(
                f"In each of {_DEALS} deals, `{given_away(dealt[0], path)}` "
                f"gave away `private_view({dealt[0]}){path}`."
            )


def check_legal_is_public(trial: Trial) -> None:
    """Without a state for each seat, everyone is sent `legal`."""
    if trial.engine.setup.per_seat or trial.engine.setup.needed_seats < 2:
        return
    for seat in trial.hooks["waiting_for"]:
        legal = _key(trial.hooks["legal"][seat])
        hidden = [path for path, part in _parts(trial.dump, "dump()") if _key(part) == legal]
        if hidden and all(_key(part) != legal for _, part in _parts(trial.hooks["view"], "")):
            raise Leak(
                f"Everyone is sent `legal`, which gives away `{hidden[0]}`. Define `private_view`, "
                "so that each seat gets only its own, or show it in `view` if it is no secret."
            )


def check_sealed(trial: Trial, seat: int, one: Any, another: Any) -> None:
    """While others are still choosing, they must not be able to tell two actions apart."""
    waiting, teams = trial.hooks["waiting_for"], trial.engine.setup.teams
    rivals = [s for s in waiting if s != seat and not (teams and teams[s] == teams[seat])]
    if not rivals or one == another:
        return
    outcomes = []
    for action in (one, another):
        engine, report = trial.fork(), Report()
        engine.apply(Act(seat, None, action), trial.now, report)
        trial.require_untouched()
        if not set(rivals) <= set(engine.waiting()):
            return
        outcomes.append(sent([complete_state(engine), report.events], "A view or an event"))
    for viewer in (None, *rivals):
        first, second = (
            state_for(state, viewer) | diff_for({"ops": [], "events": events}, viewer)
            for state, events in outcomes
        )
        who = "a spectator" if viewer is None else f"seat {viewer}"
        complaint = (
            f"While others are still choosing, {who} can tell whether seat {seat} chose "
            f"{quoted(one)} or {quoted(another)}."
        )
        try:
            require_same(first, second, complaint)
        except Flaw as flaw:
            raise Leak(*flaw.args) from None


def check_last_events(trial: Trial) -> None:
    """A public event must not name what has only just come into one seat's private view."""
    public = [event for event in trial.events if "private_to" not in event]
    if not public or trial.is_over or not any(trial.hooks["private_view"]):
        return
    before, after = trial.history[-2:]
    played = [change.action for change, _ in trial.inputs if isinstance(change, Act)]
    known = _words([before["view"], before["private_view"], after["view"], played])
    held = [_words(private) for private in after["private_view"]]
    for seat, words in enumerate(held):
        for word in sorted(words.difference(known, *held[:seat], *held[seat + 1 :])):
            if any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", said) for said in _words(public)):
                raise Leak(
                    f"A public event names {quoted(word)}, which only seat {seat}'s "
                    "`private_view` shows. Use `report.private_event`."
                )


def _after(trial: Trial, moves: int) -> Map:
    """A new deal, played on a little: what all know at the start may become secret only later."""
    seed = f"{trial.seed} {moves}"
    engine, dice = Engine.offline(start(trial.kind, trial.options, seed), seed), Rng(seed, "check")
    hooks = shown(engine)
    for _ in range(moves):
        for seat in hooks["waiting_for"][:1]:
            engine.apply(Act(seat, None, dice.choice(hooks["legal"][seat])), 0, SILENT)
        if engine.progress.result is not None:
            break
        hooks = shown(engine)
    return hooks


def _parts(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    yield path, value
    if isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _parts(part, f"{path}[{step!r}]")


def _key(value: Any) -> bytes:
    """A hand is the same hand in any order."""
    return pack(sorted(map(pack, value)) if isinstance(value, list) else value)


def _columns(views: list[Map]) -> dict[str, list[bytes]]:
    """For each place in the first view, what every view has there."""
    rows = [{path: _key(part) for path, part in _parts(view, "")} for view in views]
    return {path: [row.get(path, b"") for row in rows] for path in rows[0]}


def _words(value: Any) -> set[str]:
    return {part for _, part in _parts(value, "") if isinstance(part, str) and len(part) > 1}
