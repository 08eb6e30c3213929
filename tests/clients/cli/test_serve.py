import json
import os
import socket
import subprocess
import sys
import urllib.request

import pytest

from tests.support.servers import server_process


def serve(tmp_path, *arguments):
    command = [sys.executable, "-m", "highwater", "serve", "--data", str(tmp_path), *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_it_says_where_to_go_and_takes_settings_from_flags_and_variables(tmp_path):
    variables = {"HIGHWATER_CREATOR": "second 2;First 1", "HIGHWATER_NO_RATE_LIMITS": "1"}
    with server_process(
        tmp_path, "--limit", "chat_length=9", env=os.environ | variables
    ) as process:
        assert "--lan" in process.banner
        with urllib.request.urlopen(f"{process.url}/v1/server") as reply:
            info = json.load(reply)
        process.terminate()
        assert process.wait(20) == 0
    assert (info["limits"]["chat_length"], info["creators"]) == (9, ["First 1", "second 2"])
    assert info["features"] == ["channel", "registration"]


def test_a_port_in_use_gets_a_plain_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = serve(tmp_path, "--port", str(port))
    assert (ran.returncode, len(ran.stderr.splitlines())) == (1, 1)
    assert f"port {port} is already in use" in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--limit", "chat_lenght=9"], 'did you mean "chat_length"'),
        (["--public-url", "example.org"], "https://example.org"),
        (["--trusted-proxy", "nginx"], "an address or a network"),
        (["--lan", "--host", "127.0.0.1"], "other machines"),
    ],
)
def test_a_mistake_is_named_without_a_traceback(tmp_path, arguments, advice):
    ran = serve(tmp_path, "--port", "0", *arguments)
    assert (ran.returncode, "Traceback" in ran.stderr) == (2, False)
    assert advice in ran.stderr


def test_the_log_can_be_json_from_start_to_stop(tmp_path):
    (config := tmp_path / "highwater.toml").write_text('log_format = "json"')
    variables = os.environ | {"HIGHWATER_PROT": "1"}
    with server_process(
        tmp_path, "--config", config, env=variables, stderr=subprocess.PIPE
    ) as process:
        second = serve(tmp_path, "--config", config, "--port", "0")
        process.terminate()
        records = [json.loads(line) for line in process.stderr]
    assert [record["event"] for record in records] == ["unknown_variable", "start", "stop"]
    assert records[1]["url"] == process.url
    assert (second.returncode, json.loads(second.stderr)["event"]) == (1, "cannot_start")
