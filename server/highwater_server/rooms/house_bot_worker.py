"""The program in which house bots think. It ends with its input, and so with its server."""

import io
import random
import sys
import traceback

from highwater_games.botkit.house import house_bot
from highwater_games.botkit.turn import Turn
from highwater_protocol.bot_pipe import Answer, answer_requests
from highwater_protocol.values import Map


def _answer(_: str, bot: str, game: str, state: Map, seat: int, options: Map, seed: str) -> Answer:
    try:
        turn = Turn(game, state, seat, options, rng=random.Random(seed))
        return house_bot(bot, game)(turn), None
    except Exception as error:
        return None, ("crash", f"raised {error!r}", traceback.format_exc())


if __name__ == "__main__":
    answer_requests(io.FileIO(0), sys.stdout.buffer, _answer)
