"""`./run test --parallel`: each pytest process takes the next file that no other has taken.

So they end together, however the suite grows. Each has one stack, as a test that scripts the
writing model must be the only one whose workers call it.
"""

import itertools
from urllib.parse import quote

import pytest

# The longest go first, so that no process is left alone with one at the end. The fault tests go as
# one, since they share a cluster.
_FAULTS = "tests/faults/"
_LONGEST = (_FAULTS, "tests/config/", "tests/partners/", "tests/tenants/", "tests/browser/")


def _part(test):
    return _FAULTS if test.nodeid.startswith(_FAULTS) else test.nodeid.partition("::")[0]


def taken(tests, claims):
    """The tests that this process gets, claimed only as each file's turn comes."""
    ordered = sorted(tests, key=lambda test: [not test.nodeid.startswith(p) for p in _LONGEST])
    parts = {}
    for test in ordered:
        parts.setdefault(_part(test), []).append(test)
    for part, its_tests in parts.items():
        try:
            (claims / quote(part, safe="")).touch(exist_ok=False)
        except FileExistsError:
            continue
        yield from its_tests


class SharedRun:
    def __init__(self, claims):
        self._claims = claims

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        if session.testsfailed or session.config.option.collectonly:
            return None  # pytest's own loop reports the errors of collection.
        ours = itertools.chain(taken(session.items, self._claims), [None])
        for test, following in itertools.pairwise(ours):
            session.config.hook.pytest_runtest_protocol(item=test, nextitem=following)
            if session.shouldfail or session.shouldstop:
                raise session.Failed(session.shouldfail or session.shouldstop)
        return True
