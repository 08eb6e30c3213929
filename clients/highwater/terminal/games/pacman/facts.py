"""The figures that go with a Pac-Man board."""

from highwater.terminal.games.pacman.tiles import cells_left
from highwater_protocol.values import Map


def score_of(game: Map, seat: int) -> str:
    return f"{game['players'][seat]['score']:,}" if seat < len(game["players"]) else ""


def facts_of(game: Map) -> list[str]:
    facts = [f"Cells left: {cells_left(game)}"]
    if "lives" in game:
        facts.append(f"Lives: {game['lives']}")
    if power := game["players"][0].get("power"):
        facts.append(f"Immune moves left: {power}")
    if game.get("stall_in") is not None:
        facts.append(f"Stalls in {game['stall_in']} moves")
    return facts
