"""Each seat's score through a game, as a line of bars."""

from collections.abc import Sequence

from rich.text import Text
from textual.widget import Widget

_BARS = "▁▂▃▄▅▆▇█"


class ScoreChart(Widget):
    DEFAULT_CSS = "ScoreChart { height: auto; }"

    def __init__(self) -> None:
        super().__init__()
        self._scores: Sequence[Sequence[int]] = ()
        self._colours: Sequence[str] = ()
        self._position = 0

    def show(
        self, scores: Sequence[Sequence[int]], colours: Sequence[str], position: int | None = None
    ) -> None:
        """`scores` is by position, then by seat. What comes after `position` is dim."""
        is_new = not self._scores
        self._scores, self._colours = scores, colours
        self._position = len(scores) - 1 if position is None else position
        self.refresh(layout=is_new)

    def render(self) -> Text:
        if not self._scores:
            return Text()
        width, last = max(self.size.width, 2), len(self._scores) - 1
        positions = [last * column // (width - 1) for column in range(width)]
        samples = [self._scores[position] for position in positions]
        values = [0, *(score for sample in samples for score in sample)]
        low, span = min(values), max(values) - min(values) or 1
        lines = []
        for colour, series in zip(self._colours, zip(*samples, strict=False), strict=False):
            lines.append(line := Text())
            for position, score in zip(positions, series, strict=True):
                bar = _BARS[round((score - low) / span * (len(_BARS) - 1))]
                line.append(bar, colour if position <= self._position else f"dim {colour}")
        return Text("\n", no_wrap=True).join(lines)
