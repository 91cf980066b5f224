import pytest

from tests.reports.test_briefs import brief_by


@pytest.mark.parametrize(("heading", "proceeds"), [("연체료", True), ("수영장 개장", False)])
def test_only_a_report_that_passed_is_told_to_proceed(library, heading, proceeds):
    brief = brief_by(library.teacher, outline=["대출 기간", heading])
    page = library.teacher.get("report", brief.id).text
    assert '<span class="grade">A</span>' in page
    assert ("그대로 진행" in page, "고쳐야 통과합니다" in page) == (proceeds, not proceeds)
