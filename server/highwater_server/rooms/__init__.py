"""Rooms: the one place where a game's state changes.

A `room` runs an engine against the clock, the `journal` and an `audience`. The `hub` makes rooms
and loads them on demand, and the `sweeper` wakes and unloads them.
"""
