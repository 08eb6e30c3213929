"""One day, told step by step."""

from collections.abc import Iterator

from highwater.tools.milhouse.plain import status_line, town_lines
from highwater_games import SILENT, Report, Rng
from highwater_games.milhouse import Milhouse, Options
from highwater_protocol.values import printable


def transcript(options: Options, seed: int | str) -> Iterator[str]:
    """The paragraphs: a heading, one for each of the first steps, and the end of the day."""
    game = Milhouse.start(options, Rng(seed))
    yield f"A day in the life of {options.name} (seed {printable(str(seed))})"
    while game.result is None and game.step < options.transcript_steps:
        report = Report()
        game.tick(report)
        view = game.view()
        said = [event["text"] for event in report.events]
        yield "\n".join(
            [f"Step {game.step}", *town_lines(view), *said, status_line(options.name, view)]
        )
    while game.result is None:
        game.tick(SILENT)
    yield "\n".join(
        [
            f"The day ends after {game.step} {'step' if game.step == 1 else 'steps'}",
            *town_lines(game.view()),
            game.result.text,
            f"Money: ${game.money}, pants: {game.pants}, health: {game.health}",
        ]
    )
