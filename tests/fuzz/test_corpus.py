"""The fuzzer's targets on its corpus, and on each input cut short. Neither needs atheris."""

import pytest

from tests.fuzz.targets import CORPUS, TARGETS

INPUTS = sorted(CORPUS.glob("*/*"))


@pytest.mark.parametrize("file", INPUTS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_an_input_is_accepted_only_if_it_is_good(file):
    target, data = TARGETS[file.parent.name], file.read_bytes()
    assert target(data) == file.name.startswith("good-")
    for length in range(min(len(data), 1000)):
        target(data[:length])
