"""The program that runs one study: its request comes on standard input, and its runs go out."""

import os
import sys
import time

from highwater_games.registry import find_game
from highwater_games.study import play_out, study_seeds
from highwater_protocol.codec import pack, unpack

if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)  # play comes first
    game, options, seed, count, seconds = unpack(sys.stdin.buffer.read())
    until, seeds = time.monotonic() + seconds, study_seeds(seed, count)
    runs = play_out(find_game(game), options, seeds, lambda: time.monotonic() < until)
    sys.stdout.buffer.write(pack([tuple(run) for run in runs]))
