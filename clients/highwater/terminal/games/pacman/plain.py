"""Pac-Man as lines of text, in the characters of its board files."""

from collections.abc import Sequence

from highwater.terminal.games.pacman.facts import facts_of, score_of
from highwater.terminal.games.pacman.tiles import PLAYER_LETTERS, tiles_of
from highwater.terminal.keys import STEERING
from highwater.terminal.view import PlainView
from highwater_protocol.errors import bad_request
from highwater_protocol.values import Map, printable, quoted


class PlainPacman(PlainView):
    HELP = (
        "Type up, down, left or right (or w, a, s, d; or h, j, k, l). "
        "P and Q are the players, G a ghost, X a wall, + unvisited, * visited, o a power tile."
    )

    def opening(self) -> list[str]:
        state = self.room.state
        game = state["game"]
        tiles = tiles_of(game, {}, on_top=state.get("turn") or 0)
        lines = [" ".join(tile.letter for tile in row) for row in tiles]
        for seat, player in enumerate(game["players"]):
            who = f"{PLAYER_LETTERS[seat]} {self.room.name_of(seat)}"
            lines.append(f"{who} at {_place(player)}, score {score_of(game, seat)}")
        lines += [f"G at {_place(each)}, {printable(each['mode'])}" for each in game["ghosts"]]
        lines += facts_of(game)
        if state.get("legal") and state.get("turn") in self.room.seats:
            lines.append(f"Open: {', '.join(state['legal'])}")
        return lines

    def changed(self, events: Sequence[Map]) -> list[str]:
        game = self.room.state["game"]
        # Eight boards a second are too many to read, so a running arcade game prints one.
        is_between_boards = "tick" in game and game["tick"] % max(self._ticks_per_s(), 1)
        if is_between_boards and not events:
            return []
        return super().changed(events)

    async def command(self, line: str) -> bool:
        direction = STEERING.get(line.strip().lower())
        if direction is None:
            raise bad_request(f"type up, down, left or right, not {quoted(line)}; or /help")
        await self.room.act(direction, self.room.state["turn"])
        return True

    def _ticks_per_s(self) -> int:
        return int(self.room.options.get("ticks_per_s", 1))


def _place(actor: Map) -> str:
    row, col = actor["pos"]
    return f"({row:d}, {col:d})"
