"""Towns whose days end differently. `tests.benchmarks.milhouse_presets` measures how."""

from highwater_games.preset import Preset

_MIXED = {"phantoms": 1, "phantom_chance": 12, "trees": 3, "tree_chance": 3, "pants": 26}

PRESETS = (
    Preset("watch", "Watch", _MIXED | {"max_steps": 220, "punch_damage": 14}),
    Preset("steer", "Steer him", {"driven": True, "max_steps": 200}),
    Preset(
        "daily", "Town of the day", {"driven": True, "max_steps": 80, "bullies": 14}, daily=True
    ),
    Preset("classic", "Classic day"),
    Preset("market", "Market day", {"houses": 70, "bullies": 3, "phantoms": 1, "pants": 20}),
    Preset("rough", "Rough streets", {"bullies": 24, "phantoms": 0, "punch_damage": 15}),
    Preset("forest", "Hungry forest", {"trees": 24, "bullies": 4, "phantoms": 1}),
    Preset("haunted", "Haunted night", {"phantoms": 8, "phantom_chance": 35, "villains": True}),
)
