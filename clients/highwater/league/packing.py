"""Making one file of a bot, to submit it."""

import io
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path

from highwater.runner.archives import check_size
from highwater.runner.sources import MANIFEST, bot_name
from highwater_protocol.errors import Code, Refusal

_LEFT_OUT = ("__pycache__", "__MACOSX")
_HOUSE_BOT = """from highwater_games.botkit.house import house_bot


def move(turn):
    return house_bot({name!r}, turn.game)(turn)
"""


def packed(bot: Path | str, most_bytes: int) -> tuple[str, bytes]:
    """A file's name and bytes. A folder becomes a zip. Raises `Refusal` or `OSError`."""
    if isinstance(bot, str):
        return f"{bot}.py", _HOUSE_BOT.format(name=bot).encode()
    if bot.name.lower() == MANIFEST:
        bot = bot.parent
    if not bot.is_dir():
        with bot.open("rb") as file:
            _check_fits(len(data := file.read(most_bytes + 1)), most_bytes)
        return bot.name.lstrip("."), data
    buffer, size, name = io.BytesIO(), 0, bot_name(bot)
    # A package may import itself by its folder's name.
    top = Path(name if name.isidentifier() and (bot / "__init__.py").exists() else "")
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for count, path in enumerate(_files_in(bot), 1):
            check_size(count, size := size + path.stat().st_size)
            archive.write(path, top / path.relative_to(bot))
            _check_fits(buffer.tell(), most_bytes)
    _check_fits(buffer.tell(), most_bytes)
    return "bot.zip", buffer.getvalue()


def _files_in(top: Path) -> Iterator[Path]:
    """Not hidden files, which may hold secrets, nor a virtual environment, nor links."""
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if _is_wanted(Path(folder, name)))
        paths = (Path(folder, name) for name in sorted(files))
        yield from (path for path in paths if path.is_file() and _is_wanted(path))


def _is_wanted(path: Path) -> bool:
    if path.name.startswith(".") or path.name in _LEFT_OUT or path.is_symlink():
        return False
    return not (path / "pyvenv.cfg").exists()


def _check_fits(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        message = f"it comes to more than the {most_bytes:,} bytes that this server takes"
        raise Refusal(Code.TOO_LARGE, message)
