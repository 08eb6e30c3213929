"""Fuzz one target with atheris: python -m tests.fuzz.run message --seconds 120

An input that breaks it is saved in the target's corpus, where the tests will meet it.
"""

import argparse
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["highwater_protocol"]):
    from tests.fuzz.targets import CORPUS, TARGETS

# The fuzzer cannot see into the parsers, which are in C, so it is told their words.
WORDS = [
    *(b"null", b"true", b"[]", b"{}", b'""', b"[[]]", b"-1", b"0.5", b"1e999", b"NaN"),
    *(b"9007199254740992", b"\\ud800", b"\\u0000", b"\xef\xbb\xbf", b"\xff\xfe", b"\r\n"),
    *(b"\xd6\xff\0\0\0\0", b"\xc7\x0c\xff", b"\xc4\x01x", b"\xcb\x7f\xf0\0\0\0\0\0\0", b"\xcf\xff"),
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=120)
    arguments = parser.parse_args()
    corpus = CORPUS / arguments.target
    with tempfile.TemporaryDirectory() as scratch:
        words, found = Path(scratch, "words"), Path(scratch, "found")
        words.write_text(
            "".join('"\\x' + word.hex(" ").replace(" ", "\\x") + '"\n' for word in WORDS)
        )
        found.mkdir()
        flags = [f"-max_total_time={arguments.seconds}", "-timeout=20", f"-dict={words}"]
        flags += [f"-artifact_prefix={corpus}/", "-print_final_stats=1"]
        atheris.Setup([parser.prog, *flags, str(found), str(corpus)], TARGETS[arguments.target])
        atheris.Fuzz()
