import pytest

from tests.reports.team import with_library


@pytest.fixture
def library(school):
    """A school with the small rule book, which lets the writing model read it."""
    return with_library(school)
