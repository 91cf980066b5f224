import pytest

from apps.answers.actions import change_settings
from apps.tenants.roles import Audience
from tests.review.queues import RULES


@pytest.fixture
def library(school):
    """The school with a few rules that its students may read, and no random audit."""
    with school.scope():
        change_settings(school.operator, audit_share=0)
    school.rules = school.upload(RULES, collection=school.collection(Audience.STUDENTS).id)
    return school
