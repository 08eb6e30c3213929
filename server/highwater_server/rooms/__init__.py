"""Rooms: the one place where a game's state changes.

`table` is a room as a pure state machine. `room` runs one against the clock, the `journal` and an
`audience`. `hub` makes rooms and loads them on demand, and its `sweeper` lets them go.
"""
