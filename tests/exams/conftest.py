import pytest


@pytest.fixture
def studio(school, provider):
    """A school whose agents can write."""
    school.change(uses_writing_model=True)
    return school
