"""How soon uploads are searchable and ready: the 12 statutes, then ten times as much text.

./run exec python -m benchmarks.ingest [COPIES]
"""

import sys
import time

from benchmarks.instance import running_instance
from benchmarks.school import School
from benchmarks.statute_library import statutes


def measure(school: School, copies: int) -> tuple[float, float]:
    start, seconds = time.monotonic(), []
    for copy in range(copies):
        for path in statutes():
            # The same bytes twice would make no second document.
            school.upload(path.name, path.read_bytes() + b"\n" * copy)
    for searchable_will_do in (True, False):
        school.settle(searchable_will_do=searchable_will_do)
        seconds.append(time.monotonic() - start)
    print(
        f"{copies} x statutes: searchable {seconds[0]:.1f} s, ready {seconds[1]:.1f} s", flush=True
    )
    return seconds[0], seconds[1]


def main() -> None:
    copies = int(sys.argv[1]) if sys.argv[1:] else 10
    with running_instance() as instance:
        once = measure(School(instance), 1)
        if copies > 1:
            many = measure(School(instance), copies)
            print(f"ratio: searchable {many[0] / once[0]:.1f}, ready {many[1] / once[1]:.1f}")


if __name__ == "__main__":
    main()
