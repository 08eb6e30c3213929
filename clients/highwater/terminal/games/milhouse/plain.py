"""A day as lines of text, in the form of the transcript."""

from collections.abc import Sequence

from highwater.terminal.keys import STEERING
from highwater.terminal.view import PlainView
from highwater.tools.milhouse.plain import status_line, town_lines
from highwater_protocol.values import Map, printable


class PlainMilhouse(PlainView):
    HELP = (
        "M is the tailor unless he has another symbol; W is wall, H a house, B a bully, P phantom "
        "pants, T a tree and V a villain. If you drive him, type up, down, left or right "
        "(or w, a, s, d)."
    )

    _step_shown = -1

    def opening(self) -> list[str]:
        story = self.room.state["game"]["story"]
        told = [printable(f"In step {line['step']}: {line['text']}") for line in story]
        return [*told, *self._step(())]

    def changed(self, events: Sequence[Map]) -> list[str]:
        if self.room.state["game"]["step"] == self._step_shown:  # a pause, or a new speed
            return [printable(event["text"]) for event in events]
        return ["", *self._step(events)]

    async def command(self, line: str) -> bool:
        return await super().command(STEERING.get(line.strip().lower(), line))

    def _step(self, events: Sequence[Map]) -> list[str]:
        state = self.room.state
        game = state["game"]
        self._step_shown = game["step"]
        lines = [
            f"Step {game['step']}",
            *town_lines(game),
            *(event["text"] for event in events if event["kind"] != "end"),
            status_line(self.room.options["name"], game),
            f"Pants left: {game['tailor']['pants']}",
        ]
        if state["legal"] and self.room.seats:
            lines.append(f"Open: {', '.join(state['legal'])}")
        return [printable(line) for line in lines]
