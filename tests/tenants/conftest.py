import pytest

from tests.support.school import School


@pytest.fixture
def office(database):
    """A school for tests that need no worker, model or web server."""
    return School(None)


@pytest.fixture
def other_office(database):
    return School(None)
