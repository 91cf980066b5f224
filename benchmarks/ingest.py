"""How soon uploads are searchable and ready: the 12 statutes, then ten times as much text.

./run exec python -m benchmarks.ingest [COPIES]
"""

import sys
import time

from benchmarks.instance import DATA, running_instance


def measure(copies: int) -> tuple[float, float]:
    from django.core.files.base import ContentFile

    from apps.documents.actions import upload_document
    from apps.documents.models import Version
    from apps.tenants.actors import Actor
    from apps.tenants.organizations import create_organization
    from apps.tenants.scope import tenant_scope

    organization = create_organization(f"ingest {copies}")
    with tenant_scope(organization.id):
        start = time.monotonic()
        for copy in range(copies):
            for path in sorted((DATA / "statutes").iterdir()):
                # The same bytes twice would make no second document.
                content = ContentFile(path.read_bytes() + b"\n" * copy, path.name)
                upload_document(Actor.operator(organization), content)
        seconds = []
        for reached in (["searchable", "ready"], ["ready"]):
            while Version.objects.exclude(status__in=reached).exists():
                if Version.objects.filter(status="failed").exists():
                    sys.exit("A file could not be read.")
                time.sleep(0.2)
            seconds.append(time.monotonic() - start)
    print(
        f"{copies} x statutes: searchable {seconds[0]:.1f} s, ready {seconds[1]:.1f} s", flush=True
    )
    return seconds[0], seconds[1]


def main() -> None:
    copies = int(sys.argv[1]) if sys.argv[1:] else 10
    with running_instance():
        once = measure(1)
        if copies > 1:
            many = measure(copies)
            print(f"ratio: searchable {many[0] / once[0]:.1f}, ready {many[1] / once[1]:.1f}")


if __name__ == "__main__":
    main()
