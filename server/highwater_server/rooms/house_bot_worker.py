"""The program in which house bots think. It ends with its input, and so with its server."""

import random
import struct
import sys
import traceback

from highwater_games.botkit.house import house_bot
from highwater_games.botkit.turn import Turn
from highwater_protocol.codec import pack, unpack

LENGTH = struct.Struct("<I")


def framed(message: bytes) -> bytes:
    return LENGTH.pack(len(message)) + message


def _answer(question: bytes) -> bytes:
    try:
        bot, game, state, seat, options, seed = unpack(question)
        turn = Turn(game, state, seat, options, rng=random.Random(seed))
        return pack([house_bot(bot, game)(turn), None])
    except Exception:
        return pack([None, traceback.format_exc()])


if __name__ == "__main__":
    questions, answers = sys.stdin.buffer, sys.stdout.buffer
    while len(head := questions.read(LENGTH.size)) == LENGTH.size:
        answers.write(framed(_answer(questions.read(*LENGTH.unpack(head)))))
        answers.flush()
