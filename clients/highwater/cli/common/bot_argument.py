"""BOT on the command line: the path of a file, folder or zip, or a house bot's name."""

import os
from pathlib import Path

import click

from highwater_games.botkit.house import HOUSE_BOTS, every_house_bot
from highwater_protocol.values import printable


class _Bot(click.ParamType):  # type: ignore[type-arg]  # generic only in the newest Click
    """The game may not be known yet, so each command checks that it has the house bot."""

    name = "bot"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> Path | str:
        if value in HOUSE_BOTS:
            return value
        if os.path.exists(value):  # noqa: PTH110 (Path.exists raises on an overlong name)
            return Path(value)
        if value not in (known := every_house_bot()):
            self.fail(
                f"{printable(value)} is neither a file, a folder nor a house bot"
                f" ({', '.join(known)})",
                param,
                ctx,
            )
        return value


BOT = _Bot()
