import pytest

from highwater.tools.milhouse.list_files import read_list
from highwater_protocol.codec import decode_text
from highwater_protocol.errors import Refusal

ENTRIES = ["Scram, Zoë", 'It\'s "late" now', "=1+1"]
PLAIN = "\n".join(ENTRIES)
FILES = {
    "plain": PLAIN.encode(),
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252") + b"\r\n\x1a",
    "utf-16": PLAIN.encode("utf-16"),
    "comments and blanks": f"\ufeff# taunts\n\n{PLAIN}\n,,\n \n".encode(),
    "indented": "".join(f"\t{entry}\u00a0 \n" for entry in ENTRIES).encode(),
    "quoted": "\n".join(f'"{entry}"' for entry in ENTRIES).encode(),
    "single quotes": "\n".join(f"'{entry}'," for entry in ENTRIES).encode(),
    "word processor": "\n".join(f"“{entry}”" for entry in ENTRIES).encode(),
    "spreadsheet": '"""Scram, Zoë""";\n"It\'s ""late"" now";\n=1+1;\n'.encode(),
    "source code": '"Scram, Zoë",\n"It\'s \\"late\\" now",\n"=1+1"'.encode(),
}


@pytest.mark.parametrize("form", FILES)
def test_a_file_reads_the_same_however_it_was_saved(form):
    assert read_list(decode_text(FILES[form]), "taunts.dat", 40) == ENTRIES


def test_punctuation_that_belongs_to_an_entry_stays():
    entries = ["'Tis nothin'", "#1 fan", "Well,", "a\\", '"Hi," he said']
    assert read_list("\n".join(entries), "taunts.dat", 40) == entries


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n# nobody\n", "gang.dat has no entries"),
        ("Al\n\n" + "x" * 41, "gang.dat, line 3: an entry must have 1 to 40 characters"),
        ("Al\n\x1b[31mBo", "gang.dat, line 2: an entry must not hold control"),
        ("Al\n" * 201, "201 entries; the limit is 200"),
        ("{\\rtf1\\ansi Al}", "save it as plain text"),
    ],
    ids=["empty", "long", "control", "many", "document"],
)
def test_a_bad_file_is_refused_with_the_cause(text, message):
    with pytest.raises(Refusal, match=message):
        read_list(text, "gang.dat", 40)
