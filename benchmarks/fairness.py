"""How long a small school's upload takes alone, and behind another school's large one."""

import time
from collections.abc import Sequence
from typing import Any

from django.core.files.base import ContentFile

from benchmarks.instance import running_instance

_LARGE_FILES, _ARTICLES = 100, 30


def _rules(number: int) -> ContentFile[bytes]:
    articles = (
        f"제{n}조(대출 {number}-{n}) 제{n}열람실 도서의 대출 기간은 {number + n}일로 한다."
        for n in range(1, _ARTICLES + 1)
    )
    return ContentFile("\n\n".join([f"# 규정 {number}", *articles]).encode(), f"{number}.md")


def _upload(school: Any, numbers: Sequence[int]) -> None:
    from apps.documents.actions import upload_document
    from apps.tenants.actors import Actor
    from apps.tenants.scope import tenant_scope

    with tenant_scope(school.id):
        for number in numbers:
            upload_document(Actor.operator(school), _rules(number))


def _unfinished(school: Any) -> int:
    from apps.documents.models import Version
    from apps.tenants.scope import tenant_scope

    with tenant_scope(school.id):
        return Version.objects.exclude(status__in=["ready", "failed"]).count()


def _seconds_for_one(school: Any, number: int) -> float:
    started = time.monotonic()
    _upload(school, [number])
    while _unfinished(school):
        time.sleep(0.05)
    return time.monotonic() - started


def main() -> None:
    with running_instance():
        from apps.tenants.organizations import create_organization

        small, large = create_organization("small"), create_organization("large")
        _seconds_for_one(small, 0)
        print(f"One file, alone: {_seconds_for_one(small, 1):.1f} s")
        _upload(large, range(_LARGE_FILES))
        seconds = _seconds_for_one(small, 2)
        print(f"One file, after another school's {_LARGE_FILES}: {seconds:.1f} s")
        print(f"Of those, still unfinished by then: {_unfinished(large)}")


if __name__ == "__main__":
    main()
