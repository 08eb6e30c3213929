"""What a pet can own, as pixels. `art` has the colours' letters."""

from typing import NamedTuple


class Part(NamedTuple):
    """Rows of pixels, split by spaces. With no `left`, it is the left half of a mirrored pair."""

    top: int
    rows: str
    left: int | None = None


def _rainbow() -> Part:
    def pixel(row: int, col: int) -> str:
        band = int(((19 - row) ** 2 + (19.5 - col) ** 2) ** 0.5) - 15
        return "AGYR"[band] if 0 <= band < 4 else "."

    return Part(0, " ".join("".join(pixel(row, col) for col in range(20)) for row in range(19)))


AROUND = {
    "rainbow": _rainbow(),
    "bunting": Part(0, "rrr.yyy.aaa.ggg." * 2 + "rrr.yyy " + ".r...y...a...g.." * 2 + ".r...y.", 0),
    "tree": Part(7, "..gggg .gggrgg ggrggggg ggggggrg gggrgggg .gggggg " + "...nn " * 7, 0),
    "house": Part(11, "...rr ..rrrr .rrrrrr rrrrrrrr .bbbbbb .bbkkbb .bbkkbb .bbkkbb", 32),
    "kite": Part(2, "..a .aay aayyy .ayy ..y ...w ...w", 6),
    "pond": Part(19, "....yy ...ryy..y .aaayyyyy aaaaaaaaaa .aaaaaaaa", 30),
    "flowers": Part(20, ".r...p ryr.pyp .r...p .g...g", 0),
    "ball": Part(20, ".rr rwrr rrrr .rr", 9),
    "butterfly": Part(7, "yy.yy yykyy .r.r", 34),
}  # fmt: skip
"""From the back to the front."""

SCARF = [Part(17, "rrrrrr"), Part(18, "rr rr r", 22)]
HATS = {"crown": Part(4, "y.y.y yyyyy yyyyr"), "hat": Part(2, "y a aa aa aaa")}
"""It wears the first that it owns."""
