"""The rules of a room, whatever its game: seats, turns, clocks, forfeits and diffs.

The server, matches, tournaments and training all drive this one `Engine`. It does no I/O and reads
no clock: each input comes with its time.
"""
