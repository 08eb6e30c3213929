"""A day's view as plain text. It needs no rules, so the terminal client uses it too."""

from rich.cells import set_cell_size

from highwater_protocol.values import Map


def town_lines(view: Map) -> list[str]:
    """Two columns a cell, which looks square and has room for a wide symbol."""
    return ["".join(set_cell_size(cell, 2) for cell in row).rstrip() for row in view["town"]]


def status_line(name: str, view: Map) -> str:
    tailor = view["tailor"]
    row, col = tailor["pos"]
    return (
        f"{name} is {'alive' if tailor['alive'] else 'dead'} at ({row}, {col}) "
        f"with ${tailor['money']} and health {tailor['health']}"
    )
