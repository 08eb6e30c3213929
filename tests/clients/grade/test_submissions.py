import contextlib
import io
import zipfile

import pytest

from highwater.runner.sources import find_source
from highwater.tools.submissions.reading import read_submissions
from highwater_protocol.errors import Refusal


def bot(tag):
    return f"def move(turn):\n    return {tag!r}\n"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["folder", "zip", "wrapped zip"])
def read(request, tmp_path):
    """The entries of these files by name, however the export was handed over."""
    with contextlib.ExitStack() as stack:

        def entries_of(files, name="export"):
            source = tmp_path / name
            if request.param == "folder":
                for path, content in files.items():
                    (source / path).parent.mkdir(parents=True, exist_ok=True)
                    data = content if isinstance(content, bytes) else content.encode()
                    (source / path).write_bytes(data)
            else:
                top = f"{name}/" * (request.param == "wrapped zip")
                source = source.with_suffix(".zip")
                source.write_bytes(zipped({top + path: text for path, text in files.items()}))
            found = stack.enter_context(read_submissions(source, tmp_path / "out"))
            return {entry.name: entry for entry in found}

        yield entries_of


def code_of(entry):
    return find_source(entry.path).file.read_text()


def test_canvas_gives_each_student_their_latest_files_under_their_own_names(read):
    entries = read(
        {
            "one_101_9000_bot.py": bot("old"),
            "one_101_10000_bot-1.py": "import paths\n" + bot("new"),
            "one_101_10001_paths-2.py": bot("helper"),
            "one_101_10002_level-1.txt": "data",
            "two_LATE_102_9100_my bot.zip": zipped({"a/b/main.py": bot("zipped")}),
            "three_103_9200_bot.py": bot("first"),
            "three_103_9300_final.py": bot("final"),
            "four_104_text.html": "<p>sorry</p>",
            "five_105_9400_bot.cpp": "int main() {}",
            "six_106_9500_essay.pdf": "%PDF",
            "same_107_9600_bot.py": bot("a"),
            "same_108_9601_bot.py": bot("b"),
        }
    )
    assert "new" in code_of(entries["one"])
    assert {"bot.py", "paths.py", "level-1.txt"} <= {p.name for p in entries["one"].path.iterdir()}
    assert entries["one_101_9000_bot.py"].problem == "one handed in a later one"
    assert (entries["two"].is_late, entries["two"].student_id) == (True, "102")
    assert code_of(entries["two"]) == bot("zipped")
    assert code_of(entries["three"]) == bot("final")
    assert "only text or a link" in entries["four"].problem
    assert "needs a bot.toml" in entries["five"].problem
    assert "no code, only 'essay.pdf'" in entries["six"].problem.replace('"', "'")
    assert [code_of(entries[f"same ({n})"]) for n in (107, 108)] == [bot("a"), bot("b")]


def test_moodle_is_read_with_and_without_folders(read):
    entries = read(
        {
            "Élève Un_11_assignsubmission_file_/agent.py": bot("one"),
            "Élève Un_11_assignsubmission_onlinetext_/onlinetext.html": "hello",
            "Student Two_12_assignsubmission_file/work.zip": zipped({"bot.py": bot("two")}),
            "Student Three_13_assignsubmission_file_bot.py": bot("three"),
            "Student Three_13_assignsubmission_file_util.py": "",
            "Student Four_14_assignsubmission_onlinetext/onlinetext.html": "hello",
            "Student Five_15_assignsubmission_file/work.zip": "not a zip",
        }
    )
    assert len(entries) == 5
    assert code_of(entries["Élève Un"]) == bot("one")
    assert code_of(entries["Student Two"]) == bot("two")
    assert (entries["Student Three"].path / "util.py").exists()
    assert "only text" in entries["Student Four"].problem
    assert "damaged" in entries["Student Five"].problem


def test_canvas_knows_a_much_repeated_file_and_a_later_bot_in_another_language(read):
    uuid = "3f2c8a1e-9b7d-4c1a-8e55-0a1b2c3d4e5f"
    entries = read(
        {
            f"one_101_9000_bot-{uuid}.py": "import paths\n" + bot(1),
            f"one_101_9001_paths-{uuid}.py": "",
            "two_102_9002_bot.py": bot("old"),
            "two_102_9003_player.js": "require('./util'); process.stdin",
            "two_102_9004_util.js": "",
        }
    )
    assert {path.name for path in entries["one"].path.iterdir()} == {"bot.py", "paths.py"}
    assert {path.name for path in entries["two"].path.iterdir()} == {"player.js", "util.js"}
    assert find_source(entries["two"].path).command[-1].endswith("player.js")


def test_the_bot_is_found_among_a_students_other_files_or_the_doubt_is_named(read):
    entries = read(
        {
            "trains/main.py": "import agent\nagent.move(None)",
            "trains/agent.py": bot("agent"),
            "imports/main.py": "from agent import *",
            "imports/agent.py": bot("agent"),
            "plots/work.zip": zipped({"bot.py": bot("zipped")}),
            "plots/plot.py": "",
            "twice/a.zip": zipped({"bot.py": bot(1)}),
            "twice/b.zip": zipped({"bot.py": bot(2)}),
            "unbuilt/a.cpp": "",
            "unbuilt/b.cpp": "",
        }
    )
    assert code_of(entries["trains"]) == bot("agent")
    assert code_of(entries["imports"]) == "from agent import *"
    assert code_of(entries["plots"]) == bot("zipped")
    assert entries["twice"].problem == '"a.zip" and "b.zip" could each be the bot: keep only one'
    assert "needs a bot.toml" in entries["unbuilt"].problem


def test_github_classroom_gives_usernames_or_the_rosters_names(read):
    roster = '"identifier","github_username","github_id","name"\n"One, Student","User-1","5",""\n'
    files = {f"maze-bots-user-{n}/src/bot.py": bot(n) for n in (1, 2)}
    entries = read(files | {"classroom_roster.csv": roster}, "maze-bots-submissions")
    assert {name: entry.student_id for name, entry in entries.items()} == {
        "One, Student": "user-1",
        "user-2": "user-2",
    }


def test_every_entry_of_a_plain_folder_is_a_bot_or_has_a_reason(read):
    entries = read(
        {
            "one.py": "import helpers\n" + bot(1),
            "one.zip": zipped({"bot.py": bot(2)}),
            "helpers.py": "",
            "no_move.py": "",
            "notes.md": "",
            "two.ipynb": "{}",
            "three/readme.txt": "",
            "__MACOSX/._one.py": "",
        }
    )
    assert {name for name, entry in entries.items() if entry.path} == {"one", "one.zip", "no_move"}
    unplayed = {name: entry.is_student for name, entry in entries.items() if entry.problem}
    assert unplayed == {"helpers.py": False, "notes.md": False, "two.ipynb": True, "three": True}


def test_an_export_that_is_no_zip_is_refused(tmp_path):
    (tmp_path / "export.zip").write_text("<html>Please sign in")
    with (
        pytest.raises(Refusal, match=r"export\.zip: the file is not a zip"),
        read_submissions(tmp_path / "export.zip", tmp_path / "out"),
    ):
        pass


def test_a_manifest_pasted_from_a_web_page_has_ordinary_spaces(tmp_path):
    (tmp_path / "bot.toml").write_text('run\xa0=\xa0"java\xa0Bot"', encoding="utf-8")
    assert find_source(tmp_path).command[-1] == "java Bot"
