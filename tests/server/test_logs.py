import json
import logging
import sys

from highwater_server.logs import FORMATS

FORGERY = "x\n2030-01-01T00:00:00.000Z INFO stopped\r\x1b[2K\u2028\x85\ud800"


def line(log_format, text, secrets=()):
    """A fault that has the text in its message, in a field and in its traceback."""
    try:
        raise ValueError(text)
    except ValueError:
        record = logging.getLogger("test").makeRecord(
            "test", logging.ERROR, "", 0, "about %s", (text,), sys.exc_info(), extra={"room": text}
        )
    return FORMATS[log_format](secrets).format(record)


def test_json_is_one_object_on_one_line_with_its_fields():
    [only] = line("json", FORGERY).splitlines()
    fields = json.loads(only)
    assert (fields["level"], fields["event"], fields["room"]) == ("error", "fault", FORGERY)
    assert fields["traceback"].startswith("Traceback")
    assert fields["time"].endswith("Z")


def test_text_cannot_start_a_line_or_steer_a_terminal():
    first, *rest = line("text", FORGERY).splitlines()
    assert " ERROR about x event=fault room=" in first
    assert rest
    assert all(each.startswith("    ") and each.isprintable() for each in rest)
    assert first.isprintable()


def test_a_secret_that_reaches_the_log_is_blotted_out():
    text = "postgresql://u:SECRET@db/x?password=SECRET nats://SECRET@bus hw_seat_SECRET (SECRET+"
    for log_format in FORMATS:
        written = line(log_format, text, ["(SECRET+"])
        assert "SECRET" not in written
        assert "@db/x" in written
