"""BOT on the command line: the path of a file, folder or zip, or a house bot's name."""

import os
from pathlib import Path

import click

from highwater_games.botkit.house import HOUSE_BOTS
from highwater_protocol.values import printable


class _Bot(click.ParamType):  # type: ignore[type-arg]  # generic only in the newest Click
    name = "bot"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> Path | str:
        if value in HOUSE_BOTS:
            return value
        if not os.path.exists(value):  # noqa: PTH110 (Path.exists raises on an overlong name)
            known = ", ".join(HOUSE_BOTS)
            self.fail(
                f"{printable(value)} is neither a file, a folder nor a house bot ({known})",
                param,
                ctx,
            )
        return Path(value)


BOT = _Bot()
