from types import SimpleNamespace

from tests.support.sharing import taken


def test_two_processes_run_each_test_once_and_keep_a_file_together(tmp_path):
    names = ["a/one.py::1", "a/one.py::2", "a/two.py::1", "faults/x.py::1", "faults/y.py::1"]
    tests = [SimpleNamespace(nodeid=f"tests/{name}") for name in names]
    first, second = taken(tests, tmp_path), taken(tests, tmp_path)
    assert [next(first), next(second)] == [tests[3], tests[0]]
    assert list(second) == [tests[1], tests[2]]
    assert list(first) == [tests[4]]
