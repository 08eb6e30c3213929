"""What users install, as opposed to the checkout that the other tests run."""

import os
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

from tests.support.servers import server_process

ROOT = Path(__file__).parents[2]
SOURCES = ("protocol", "server", "clients")


def test_the_wheel_has_every_source_file_and_serves_the_browser_client(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
        archive.extractall(site := tmp_path / "site")
    files = [path for source in SOURCES for path in (ROOT / source).rglob("*") if path.is_file()]
    names = {"/".join(path.relative_to(ROOT).parts[1:]) for path in files}
    assert {name for name in names - packed if "__pycache__" not in name} == set()

    (site / "highwater/browser/from-the-wheel.css").write_text("/* not in the checkout */")
    installed = os.environ | {"PYTHONPATH": str(site)}
    with server_process(tmp_path / "data", env=installed, cwd=tmp_path) as server:
        for path, expected in (("/", b"<base"), ("/static/from-the-wheel.css", b"checkout")):
            with urllib.request.urlopen(server.url + path) as reply:
                assert expected in reply.read()
