import contextlib
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.language.inference.client import Priority
from apps.language.inference.scheduling import Scheduler
from tests.support.waiting import PATIENCE, eventually


@contextlib.contextmanager
def busy(scheduler, priority, school, cores):
    """The school has sent many inputs that do not end. Yields those that have begun."""
    begun, over = [], threading.Event()

    def hold(item):
        begun.append(item)
        over.wait(PATIENCE)

    with ThreadPoolExecutor(1) as caller:
        caller.submit(scheduler.map, hold, list(range(20)), priority, school)
        try:
            eventually(lambda: len(begun) >= cores)
            yield begun
        finally:
            over.set()


@pytest.mark.parametrize("priority", Priority)
def test_a_school_that_is_alone_has_every_core(priority):
    meeting = threading.Barrier(2)
    assert sorted(Scheduler(2).map(meeting.wait, [PATIENCE] * 2, priority, "a")) == [0, 1]


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize("priority", Priority)
def test_a_question_waits_for_no_input_of_another_school(priority, cores):
    scheduler = Scheduler(cores)
    with busy(scheduler, priority, "large", cores) as begun:
        assert scheduler.map(abs, [-1, -2], Priority.INTERACTIVE, "small") == [1, 2]
        assert len(begun) == cores


@pytest.mark.parametrize("priority", [Priority.READING, Priority.BACKGROUND])
def test_uploads_move_however_many_questions_wait(priority):
    scheduler = Scheduler(1)
    with (
        busy(scheduler, Priority.INTERACTIVE, "a", 1) as first,
        busy(scheduler, Priority.INTERACTIVE, "b", 1) as second,
    ):
        assert scheduler.map(abs, [-1], priority, "a") == [1]
        assert first == second == [0]


def test_turns_are_measured_in_time_and_not_in_inputs(monkeypatch):
    scheduler, order, clock = Scheduler(1), [], [0.0]
    monkeypatch.setattr(time, "thread_time", lambda: clock[0])

    def work(seconds):
        order.append(seconds)
        clock[0] += seconds

    with ThreadPoolExecutor(2) as callers, busy(scheduler, Priority.READING, "first", 1):
        callers.submit(scheduler.map, work, [5] * 3, Priority.READING, "costly")
        eventually(lambda: "costly" in scheduler._pools[Priority.READING]._schools)
        callers.submit(scheduler.map, work, [2] * 6, Priority.READING, "cheap")
        eventually(lambda: "cheap" in scheduler._pools[Priority.READING]._schools)
    assert order == [5, 2, 2, 2, 5, 2, 2, 5, 2]


@pytest.mark.skipif(sys.platform != "linux", reason="Only there has a thread its own niceness.")
def test_bulk_work_yields_the_processor_to_questions():
    scheduler, ours = Scheduler(1), os.nice(0)
    found = [scheduler.map(os.nice, [0], priority, "a")[0] for priority in Priority]
    assert found == [ours, min(ours + 8, 19), min(ours + 10, 19)] and os.nice(0) == ours


def test_a_failed_input_fails_its_own_call_alone():
    scheduler = Scheduler(1)
    with pytest.raises(TypeError):
        scheduler.map(abs, ["text"], Priority.INTERACTIVE, "a")
    assert scheduler.map(abs, [-1], Priority.INTERACTIVE, "a") == [1]
