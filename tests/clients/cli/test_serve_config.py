import codecs
from pathlib import Path

import pytest

from highwater.cli.serve.config import Config, ConfigErrors
from highwater_server.settings import without_secrets

FILE = """# For the café's class
port = 1
data = "rooms"
public-url = "https://example.org/games"
trusted_proxy = "10.0.0.0/8"
creator = ["Zoë 1", "second 2"]
no_channel = true

[limits]
chat_length = 1
name_length = 1
nesting = 8
"""
CLUSTER = {"database": "postgres://u:SECRET@db/games", "nats": "nats://SECRET@a:1, tls://b"}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "highwater.toml"


def mistakes(flags=None, **variables):
    with pytest.raises(ConfigErrors) as raised:
        Config(flags or {}, variables).settings()
    return raised.value.message


def test_flags_win_over_variables_and_variables_over_the_file(file):
    file.write_text(FILE, encoding="utf-8")
    variables = {
        "HIGHWATER_CONFIG": str(file),
        "HIGHWATER_PORT": "2",
        "HIGHWATER_LIMIT": "chat_length=2 name_length=2",
        "HIGHWATER_NO_CHANNEL": "false",
        "HIGHWATER_PUBLIC_URL": "",
    }
    assert Config({}, variables).settings().port == 2
    settings = Config({"port": "3", "limit": ("chat_length=3",)}, variables).settings()
    limits = settings.limits
    assert (settings.port, limits.chat_length, limits.name_length, limits.nesting) == (3, 3, 2, 8)
    assert (settings.channel, settings.public_url) == (True, "https://example.org/games")
    assert (settings.data, settings.trusted_proxies) == (file.parent / "rooms", ("10.0.0.0/8",))


def test_a_flag_for_the_address_wins_over_lan_in_a_variable_and_the_reverse():
    assert Config({"host": "::1"}, {"HIGHWATER_LAN": "1"}).settings().host == "::1"
    assert Config({"lan": True}, {"HIGHWATER_HOST": "::1"}).settings().host == "0.0.0.0"


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r\n").encode("utf-16"),
        FILE.encode("cp1252"),
    ],
    ids=["notepad", "powershell", "ansi"],
)
def test_a_file_reads_the_same_however_it_was_saved(file, saved):
    file.write_bytes(saved)
    assert Config({"config": str(file)}, {}).settings().creators == ("Zoë 1", "second 2")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\nprot = 1", 'line 2: "prot" is not a setting: did you mean "port"?'),
        ('port = "80"', 'line 1: port must be a whole number, not "80"'),
        ("port = true", "port must be a whole number"),
        ('lan = "no"', "lan must be true or false"),
        ("creator = [1]", "creator must be text in quotes"),
        ("\n\nhost = my box", "line 3: this is not TOML"),
        ('host = "a', "line 1: this is not TOML"),
        ("host = \u201ca\u201d", "straight quotes"),
        ("port =\u00a01", "no-break space"),
        (r'data = "C:\Users\class"', "single quotes"),
        (r'data = "rooms\new"', "single quotes"),
        ("[server]\nport = 1", "in no table"),
        ("[limits]\nport = 1", "line 2: port is not a limit. It belongs above [limits]"),
        ("nesting = 8", "under the line [limits]"),
        ("[limits]\nnesting = 1", "line 2: nesting must be from 4 to 32"),
        ("[limits]\nnesting = 2030-01-01", "nesting must be a whole number"),
        ('data = "highwater.toml"', "must be a folder"),
        ("limits = 1", "must be a table"),
        ("no_channel = true\nno-channel = false", "the same setting"),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_place(file, text, said):
    file.write_text(text, encoding="utf-8")
    message = mistakes({"config": str(file)})
    assert message.startswith(f"{file}, line ")
    assert said in message


def test_every_mistake_is_named_at_once_with_its_source():
    flags = {"config": "missing.toml", "port": "1", "log_format": "xml"}
    lines = mistakes(flags, HIGHWATER_PORT="99999", HIGHWATER_LAN="maybe").splitlines()
    sources = ["cannot read missing.toml", "HIGHWATER_PORT", "HIGHWATER_LAN", "--log-format"]
    assert all(source in line for source, line in zip(sources, lines[1:], strict=True))


def test_a_misspelt_variable_gets_a_warning():
    config = Config({}, {"HIGHWATER_PUBLICURL": "x", "HIGHWATER_SERVER": "x", "HOME": "x"})
    assert config.warnings == [
        'HIGHWATER_PUBLICURL is not a setting: did you mean "HIGHWATER_PUBLIC_URL"?'
    ]


def test_a_cluster_needs_both_services_and_shows_neither_password():
    settings = Config(CLUSTER | {"admin_token": "SECRET" * 3}, {}).settings()
    assert settings.nats == "nats://SECRET@a:1,tls://b"
    assert "SECRET" not in repr(settings)
    assert without_secrets(f"{settings.database}?password=SECRET") == "postgres://db/games"
    assert "needs --nats too" in mistakes(HIGHWATER_DATABASE=CLUSTER["database"])


@pytest.mark.parametrize(
    "text",
    [
        'database = "mysql://u:SECRET@db/games"',
        'database = "postgresql://u:1/SECRET@db/games"',
        'database = "postgresql://u:a@SECRET@db/games"',
        'database = "postgresql://u:SECRET@db:65536/games"',
        'nats = "nats://a,SECRET@b"',
        'nats = ["nats://SECRET@a"]',
        'admin_token = "SECRET"',
        "admin_token = SECRET",
        'class_code = ["SECRET"]',
    ],
)
def test_no_mistake_quotes_a_secret(file, text):
    file.write_text(text)
    message = mistakes({"config": str(file)})
    assert "line 1" in message
    assert "SECRET" not in message


def test_a_home_folder_is_expanded_as_a_shell_would():
    assert Config({}, {"HIGHWATER_DATA": "~/rooms"}).data == Path.home() / "rooms"
