"""What users install, as opposed to the checkout that the other tests run."""

import os
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

from tests.support.bots import write_bot
from tests.support.servers import server_process

ROOT = Path(__file__).parents[2]
SOURCES = ("protocol", "server", "clients")
PAGES = {"browser": "/static", "admin_page": "/static/admin_page"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, unpacked."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


@pytest.fixture
def installed(site, tmp_path):
    """Where a process runs with the wheel and the libraries, but cannot import the checkout."""
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n"
        f"sys.path[:] = [p for p in sys.path if p not in {[str(ROOT / s) for s in SOURCES]!r}]\n"
    )
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{site}"}}


def files_in(folder):
    paths = [path for path in folder.rglob("*") if "__pycache__" not in path.parts]
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def python(installed, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, text=True, timeout=90, **installed)


def test_it_has_every_source_file(site):
    sources = set().union(*(files_in(ROOT / source) for source in SOURCES))
    assert "highwater/terminal/style.tcss" in sources
    assert sources - files_in(site) == set()


def test_it_serves_every_file_of_the_players_client_and_the_admins_page(site, installed):
    def get(path):
        with urllib.request.urlopen(server.url + path) as reply:
            return reply.read()

    with server_process("data", **installed) as server:
        assert (b"static/main.js" in get("/"), b"admin_page/main.js" in get("/admin")) == (
            True,
        ) * 2
        for folder, prefix in PAGES.items():
            source = ROOT / "clients/highwater" / folder
            for name in (name for name in files_in(source) if not name.endswith(".d.ts")):
                assert get(f"{prefix}/{name}") == (source / name).read_bytes()


def test_it_writes_a_tournaments_report(installed, tmp_path):
    (tmp_path / "class").mkdir()
    for name in "left", "right":
        write_bot(tmp_path / "class", name=name)
    python(installed, "-m", "highwater", "tournament", "run", "class", "--set", "rows=5")
    report = (tmp_path / "class/results/report.html").read_text(encoding="utf-8")
    style = ROOT / "clients/highwater/tools/pages/style.css"
    assert style.read_text(encoding="utf-8") in report


def test_the_terminal_client_finds_its_stylesheet(site, installed):
    script = "from highwater.terminal.app import HighwaterApp as A; print(*A(None).css_path)"
    assert Path(python(installed, "-c", script).strip()).samefile(
        site / "highwater/terminal/style.tcss"
    )


def test_it_makes_a_new_game_whose_own_tests_pass(installed, tmp_path):
    python(installed, "-m", "highwater", "new-game", "tug-of-war")
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
    python(installed, "-m", "pip", "install", *offline, "--target", "added", "./tug-of-war")
    installed["env"]["PYTHONPATH"] += f"{os.pathsep}{tmp_path / 'added'}"
    installed["env"]["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    assert "3 passed" in python(installed, "-m", "pytest", "-p", "highwater", "tug-of-war")


def test_its_starter_is_graded(installed, tmp_path):
    (tmp_path / "class").mkdir()
    python(installed, "-m", "highwater", "starter", "python", "class/first")
    python(installed, "-m", "highwater", "grade", "class", "--games", "1", "--set", "rows=5")
    assert "Watch game 1" in (tmp_path / "class/grades/feedback/first.html").read_text("utf-8")
