"""A line of one repeated sign is read like any other. benchmarks/patterns.py tries every pattern.

At this length a pattern that starts again from each sign takes many minutes, and meets the limit.
"""

import pytest

from apps.documents.parsers.child import read_in_child

RUNS = [".", "_", "· ", "…", "-", "1", "?", "(", "\n", "<!--"]


@pytest.mark.parametrize("name", ["runs.txt", "runs.md"])
def test_long_runs_do_not_stall_the_reading(name, tmp_path):
    lines = [f"성명 {run * 100_000} 끝" for run in RUNS]
    (tmp_path / name).write_text("\n\n".join([*lines, "휴학은 30일 전까지 신청한다."]))
    reading = read_in_child(tmp_path / name, name, seconds=120)
    assert "휴학은 30일" in reading.pieces[-1].text
