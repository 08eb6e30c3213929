"""Pac-Man capture as lines of text, in the characters of a Pelita layout."""

from collections.abc import Sequence

from highwater.terminal.games.pacman.capture.field import LETTERS, figures_of, name_of, tiles_of
from highwater.terminal.keys import STEERING
from highwater.terminal.kit import PlainView, printable
from highwater_protocol.errors import bad_request
from highwater_protocol.values import Map, quoted

_WHAT = {"ghost": "a ghost at", "pacman": "a Pac-Man at", "guess": "unseen, near"}


class PlainCapture(PlainView):
    HELP = (
        "Type up, down, left or right (or w, a, s, d; or h, j, k, l), or stay. Blue's a and b "
        "defend the left half, and Red's x and y the right. # is a wall, a dot is food, and ? is "
        "a guess at a character that is out of sight."
    )

    def opening(self) -> list[str]:
        state = self.room.state
        game, (blue, red) = state["game"], state["game"]["scores"]
        lines = [
            "".join("?" if tile.kind == "guess" else tile.letter for tile in row)
            for row in tiles_of(state, {}, colour=False)
        ]
        for number, kind, row, col in figures_of(state):
            lines.append(f"{LETTERS[number]} {name_of(number)} is {_WHAT[kind]} ({row}, {col})")
        lines.append(
            f"Round {game['round']} of {self.room.options['rounds']}: Blue {blue}, Red {red}"
        )
        if legal := self.room.legal_for(state["turn"]):
            lines.append(f"{name_of(game['mover'])} can go: {', '.join(legal)}")
        return lines

    def changed(self, events: Sequence[Map]) -> list[str]:
        """The board on the user's turns, or for a spectator once a round."""
        state, seats = self.room.state, self.room.seats
        is_due = state["turn"] in seats if seats else state["game"]["mover"] == 0
        board = self.opening() if is_due or state["result"] else []
        return [*(printable(event["text"]) for event in events), *board]

    async def command(self, line: str) -> bool:
        typed = line.strip().lower()
        if (action := (STEERING | {"stay": "stay"}).get(typed)) is None:
            raise bad_request(f"type up, down, left, right or stay, not {quoted(line)}; or /help")
        await self.room.act(action, self.room.state["turn"])
        return True
