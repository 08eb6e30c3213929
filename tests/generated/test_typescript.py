"""openapi-typescript and openapi-fetch, with their default settings."""

import json
import shutil
from pathlib import Path

from tests.support.programs import node, npm_file, output_of


async def test_a_typed_program_compiles_and_plays(light_cycles, wire, tmp_path):
    generator = npm_file("typescript-generator/node_modules/.bin/openapi-typescript")
    (tmp_path / "node_modules").symlink_to(npm_file("openapi-fetch").parent)
    shutil.copy(Path(__file__).with_name("play.mts"), tmp_path)
    (tmp_path / "openapi.json").write_text(json.dumps((await wire.get("/v1/openapi.json")).body))
    for name in ("highwater.mjs", "highwater.d.mts"):
        (tmp_path / name).write_bytes((await wire.get(f"/v1/{name}")).body)

    printed = await output_of(generator, "openapi.json", "--output", "api.d.ts", cwd=tmp_path)
    assert "⚠" not in "".join(printed)
    strictly = ("--strict", "--module", "nodenext", "--target", "es2022")
    await output_of(npm_file(".bin/tsc"), *strictly, "play.mts", cwd=tmp_path)
    played, _ = await output_of(*node(), "play.mjs", wire.url, cwd=tmp_path)
    assert json.loads(played) == {"rows": 10, "duplicate": False, "scores": [100, 100]}
