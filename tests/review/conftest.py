import pytest

from apps.answers.actions import change_settings
from apps.tenants.roles import Audience
from tests.review import correcting
from tests.review.queues import RULES


@pytest.fixture
def library(school):
    """The school with a few rules that its students may read, and no random audit."""
    with school.scope():
        change_settings(school.operator, audit_share=0)
    school.rules = school.upload(RULES, collection=school.collection(Audience.STUDENTS).id)
    return school


@pytest.fixture
def book(school):
    """The school with rules to correct, which its students may read."""
    with school.scope():
        change_settings(school.operator, audit_share=0)
    school.shelf = school.collection(Audience.STUDENTS).id
    school.rules = school.upload(correcting.RULES, collection=school.shelf)
    school.leave = correcting.chunk_with(school, school.rules, "휴학은 학기")
    return school
