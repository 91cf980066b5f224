import threading
import time

from apps.language.inference.client import Priority
from apps.language.inference.scheduling import Scheduler
from tests.support.waiting import PATIENCE


def runs_two_at_once(scheduler, priority):
    meeting = threading.Barrier(2)
    return sorted(scheduler.map(meeting.wait, [PATIENCE] * 2, priority)) == [0, 1]


def thread_used(pause):
    time.sleep(pause)
    return threading.get_ident()


def test_bulk_work_leaves_a_thread_free_while_questions_come():
    scheduler = Scheduler(2, lull=3600)
    assert runs_two_at_once(scheduler, Priority.BACKGROUND)
    assert runs_two_at_once(scheduler, Priority.INTERACTIVE)
    assert len(set(scheduler.map(thread_used, [0.01] * 8, Priority.BACKGROUND))) == 1


def test_it_gets_that_thread_back_after_a_lull():
    scheduler = Scheduler(2, lull=0.05)
    assert runs_two_at_once(scheduler, Priority.INTERACTIVE)
    assert runs_two_at_once(scheduler, Priority.BACKGROUND)


def test_a_single_thread_does_everything():
    scheduler = Scheduler(1, lull=3600)
    assert scheduler.map(abs, [-1], Priority.INTERACTIVE) == [1]
    assert scheduler.map(abs, [-2], Priority.BACKGROUND) == [2]
