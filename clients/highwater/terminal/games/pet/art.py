"""Pets as pixel pictures: a shared body, a species' ears and tail, and a mood's face."""

import functools
import itertools

from highwater.terminal.games.pet import things
from highwater.terminal.games.pet.things import Part

WIDTH, HEIGHT = 40, 24
_MIDDLE = WIDTH // 2
_HORIZON = 19


_BODY = Part(17, "fffff fffbbb ffbbbb ffbbbb dddfbbb ddd....")
_HEAD = Part(7, "ffffff ffffffff " + "fffffffff " * 6 + "ffffffff ffffff")
_CHEEKS = Part(13, "pp......")

# Each species' markings, and the two positions of its tail.
_SPECIES = {
    "cat": (
        [
            Part(3, "f....... ff...... fpf..... fppf.... ffff.d.d d.d"),
            Part(12, "ww........ . ww........"),
        ],
        (Part(16, "...dd ...ff ...ff ..ff fff", 26), Part(17, ".....dd ....ff ..fff fff", 26)),
    ),
    "dog": (
        [Part(7, "ddd...... dddd....... " + "ddd........ " * 4 + "d.........")],
        (Part(17, "..dd .dd. ddd. dd..", 26), Part(19, "..ddd dddd.", 26)),
    ),
    "rabbit": (
        [Part(1, "ff... fppf.. fppf.. fppf.. fppf.. fpf..")],
        (Part(19, ".ww www .ww", 26), Part(18, ".ww www .ww", 26)),
    ),
    "dragon": (
        [
            Part(4, "w...... ww....d ww...dd"),
            Part(15, "d............ ddd.......... ddddd........ dddddd...... d.d.d......."),
        ],
        (Part(20, ".....dd fffffd.", 26), Part(21, "fffffd. .....dd", 26)),
    ),
}  # fmt: skip

_OPEN, _SHUT = Part(10, "kw... kk... kk..."), Part(11, "k..k.. kk...")
_HEAVY = Part(11, "kkkk.. kk...")
_SMILE, _SMALL, _WIDE = Part(13, "k.k mm m"), Part(14, "m"), Part(13, "m mm m")
_GHOST = [Part(10, "k.k... k.... k.k..."), Part(15, "kk"), Part(0, "yyy y... yyy")]
_HEART, _BOWL = "rr.rr rrrrr .rrr. ..r..", ".y.y.. rrrrrr .rrrr."
_DROP, _ZED = ".a. aaa aaa", "wwww ..w. .w.. wwww"

# Each mood's two faces, and the sign that floats beside it.
_MOODS = {
    "happy": ([_OPEN, _SMILE], [_SHUT, _SMILE], _HEART),
    "hungry": ([_OPEN, _WIDE, Part(15, "a a", 21)], [_OPEN, _SMALL], _BOWL),
    "drowsy": ([_HEAVY, _SMALL], [_SHUT, _WIDE], _ZED),
    "asleep": ([_SHUT, _SMALL], [_SHUT, Part(14, "m m")], _ZED),
    "sick": ([_HEAVY, Part(14, "kk k..")], [_SHUT, Part(14, "kk k..")], _DROP),
    "dead": (_GHOST, _GHOST, ""),
}

_COLOURS = {
    "b": "#fff3df", "p": "#ff9db0", "k": "#2a1f28", "w": "#ffffff",
    "m": "#b5485d", "r": "#f2596b", "y": "#ffd95e", "a": "#7cc8f5",
    "g": "#5cb85c", "n": "#af875f",
    "R": "#875f87", "Y": "#87875f", "G": "#3f876f", "A": "#2f6faf",
}  # fmt: skip
_COATS = {
    "cat": ("#ffb45e", "#d97c26"),
    "dog": ("#e8c79a", "#9a6238"),
    "rabbit": ("#e6dcf2", "#c4b5d9"),
    "dragon": ("#6fd6c0", "#a585f0"),
    "sick": ("#c3d49a", "#8fa565"),
    "dead": ("#cfd5dc", "#98a2ad"),
}
_SCENERY = {
    "asleep": ("#161c45", "#1f403e"),
    "dead": ("#3d4652", "#4a574f"),
    "alarm": ("#8c1420", "#4d0b12"),
}
_DAY = ("#1f5580", "#2f7d47")  # which stay apart with 256 colours
_DARK = {*map(_COLOURS.get, "kmYA"), *_DAY, *itertools.chain(*_SCENERY.values())}
_FRAMES = 8

# Each trick's frames: how far the pet moves down and right, and how it is mirrored or ducks.
_TRICKS = {
    "bow": [(0, 0, ""), (0, 0, "duck"), (0, 0, "duck"), (0, 0, "")],
    "spin": [(0, -1, "side"), (0, 0, "back"), (0, 1, "side"), (0, 0, "")],
    "jump": [(0, 0, "duck"), (-3, 0, ""), (-6, 0, ""), (-3, 0, "")],
    "roll": [(0, 3, "duck"), (3, 6, "over"), (0, 3, "duck"), (0, 0, "")],
    "dance": [(-1, -3, ""), (0, -1, "duck"), (-1, 3, "side"), (0, 1, "duck")],
    "flip": [(0, 0, "duck"), (-4, 0, ""), (-1, 0, "over"), (-2, 0, "")],
}
TRICK_FRAMES = 8


def coat(species: str) -> str:
    return _COATS.get(species, _COATS["cat"])[0]


def is_light(colour: str) -> bool:
    """For terminals without colour: fur is light, and features and scenery are dark."""
    return colour not in _DARK


def picture(
    species: str,
    mood: str,
    frame: int,
    *,
    alarm: bool = False,
    owned: tuple[str, ...] = (),
    trick: str | None = None,
) -> list[list[str]]:
    """Rows of colours. A species or mood from a later release is drawn as the usual one."""
    species, mood = species if species in _SPECIES else "cat", mood if mood in _MOODS else "happy"
    return _picture(species, mood, frame % _FRAMES, alarm, owned, trick)


@functools.lru_cache(maxsize=64)
def _picture(
    species: str, mood: str, frame: int, alarm: bool, owned: tuple[str, ...], trick: str | None
) -> list[list[str]]:
    fur, dark = _COATS.get(mood, _COATS[species])
    colours = {**_COLOURS, "f": fur, "d": dark}
    sky, ground = _SCENERY.get("alarm" if alarm else mood, _DAY)
    down, right, pose = _TRICKS[trick][frame % 4] if trick in _TRICKS else (0, 0, "")
    around = [part for name, part in things.AROUND.items() if name in owned]
    drawn = _pixels([*around, Part(2 - frame // 2 % 2, _MOODS[mood][2], WIDTH - 11)])
    for (row, col), pixel in _pixels(_creature(species, mood, frame, owned, pose)).items():
        across = WIDTH - 1 - col if pose == "side" else col
        drawn[down + (HEIGHT - 1 - row if pose == "over" else row), right + across] = pixel
    return [
        [
            colours.get(drawn.get((row, col), ""), sky if row < _HORIZON else ground)
            for col in range(WIDTH)
        ]
        for row in range(HEIGHT)
    ]


def _creature(species: str, mood: str, frame: int, owned: tuple[str, ...], pose: str) -> list[Part]:
    (markings, tails), (face, passing_face, _) = _SPECIES[species], _MOODS[mood]
    nod = 4 if pose == "duck" else frame // 2 % 2 + (mood == "asleep")
    features = [_CHEEKS, *(passing_face if frame == _FRAMES - 1 or pose == "duck" else face)]
    hats = [part for name, part in things.HATS.items() if name in owned]
    head = [_HEAD, *markings, *([] if pose == "back" else features), *hats[:1]]
    return [
        tails[frame % 2 if mood == "happy" else 0],
        _BODY,
        *(part._replace(top=part.top + nod) for part in head),
        *(things.SCARF if "scarf" in owned and pose != "duck" else ()),
    ]


def _pixels(parts: list[Part]) -> dict[tuple[int, int], str]:
    drawn = {}
    for top, pixels, left in parts:
        for row, line in enumerate(pixels.split(), top):
            start = _MIDDLE - len(line) if left is None else left
            for col, pixel in enumerate(line + line[::-1] if left is None else line, start):
                if pixel != ".":
                    drawn[row, col] = pixel
    return drawn
