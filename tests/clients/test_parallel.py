import itertools
import multiprocessing
import os
import signal

import pytest

from highwater.tools.parallel import ordered_map, uninterrupted
from highwater_protocol.errors import Refusal


@pytest.mark.parametrize("workers", [1, 2])
def test_answers_come_in_order_and_tasks_are_taken_only_as_needed(workers):
    tasks = itertools.count()
    with ordered_map(str, tasks, workers) as answers:
        assert list(itertools.islice(answers, 50)) == [str(n) for n in range(50)]
    assert next(tasks) < 70
    assert multiprocessing.active_children() == []


def test_a_task_s_error_reaches_the_reader():
    with pytest.raises(ValueError, match="'x'"), ordered_map(int, "1x3", 2) as answers:
        list(answers)


def test_a_worker_that_dies_is_reported_instead_of_waited_for():
    with pytest.raises(Refusal, match="died"), ordered_map(os._exit, [1, 1], 2) as answers:
        list(answers)


def test_ctrl_c_waits_for_an_uninterrupted_block():
    done = []

    def work():
        with uninterrupted():
            signal.raise_signal(signal.SIGINT)
            done.append(True)

    with pytest.raises(KeyboardInterrupt):
        work()
    assert done
