import io
import zipfile

import pytest

from highwater.league.notes import notes_of
from highwater.league.packing import packed
from highwater.runner.faults import Fault
from highwater_protocol.codec import pack
from highwater_protocol.errors import Refusal
from highwater_protocol.league import NOTES_BYTES
from highwater_protocol.shapes import write


def test_a_folder_is_sent_without_its_secrets_links_or_environment(tmp_path):
    kept = ["bot.toml", "data/weights.txt"]
    for name in [*kept, ".env", ".git/config", "env/pyvenv.cfg", "__pycache__/bot.pyc"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    (tmp_path / "link").symlink_to(tmp_path / ".env")
    for bot in (tmp_path, tmp_path / "bot.toml"):
        name, data = packed(bot, 10_000)
        assert (name, zipfile.ZipFile(io.BytesIO(data)).namelist()) == ("bot.zip", kept)
    for bot in (tmp_path, tmp_path / "data/weights.txt"):
        with pytest.raises(Refusal, match="more than the 3 bytes"):
            packed(bot, 3)


def test_a_talkative_bots_first_and_last_notes_fit_what_the_server_takes():
    thoughts = {seq: {"seat": 0, "ms": 1, "note": "🙂" * 100} for seq in range(2000)}
    notes = notes_of("bot", thoughts, Fault("crash", "🙂" * 9000, "🙂" * 9000))
    assert NOTES_BYTES - 1000 < len(pack(write(notes))) <= NOTES_BYTES
    assert (notes.thoughts[0]["seq"], notes.thoughts[-1]["seq"]) == (0, 1999)
