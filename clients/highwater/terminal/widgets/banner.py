"""What a room says on top of its board: how the game ended, or that the server is out of reach."""

from rich.text import Text
from textual.widgets import Static

from highwater.terminal.online_room import OnlineRoom
from highwater.terminal.wording import verdict_of


class Banner(Static):
    def __init__(self, room: OnlineRoom) -> None:
        super().__init__()
        self._room, self._shown = room, Text()
        self._hides_result = False
        self.display = False

    def on_click(self) -> None:
        self.hide_result()

    def hide_result(self) -> None:
        self._hides_result = True
        self.show()

    def show(self) -> None:
        live = self._room.live
        text = self._outage() if not (live.connected or live.failure) else self._result()
        if text != self._shown:
            self._shown, self.display = text, bool(text)
            self.update(text)

    def _outage(self) -> Text:
        room, lines = self._room, []
        if room.seats:
            lines.append("Your seat is kept.")
        if room.clock and room.state["status"] == "playing":
            lines.append("Clocks stop while the server is down.")
        return _headed("No connection. Trying again…", lines)

    def _result(self) -> Text:
        room = self._room
        if self._hides_result or not (verdict := verdict_of(room)):
            return Text()
        scores = room.state["result"]["scores"]
        # Where some lose what others win, as at cards, a score is a gain or a loss.
        sign = "+" if min(scores, default=0) < 0 else ""
        lines = [f"{room.name_of(seat)}  {score:{sign},}" for seat, score in enumerate(scores)]
        return _headed(verdict, lines if any(scores) else [])


def _headed(heading: str, lines: list[str]) -> Text:
    return Text.assemble((heading, "bold"), *(f"\n{line}" for line in lines))
