"""The statutes as one school's library, for benchmarks that call the product's code directly."""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from benchmarks.instance import DATA, running_instance

if TYPE_CHECKING:
    from apps.tenants.actors import Actor

STATUTES = DATA / "statutes"


def cases(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").split("\n") if line]


@contextlib.contextmanager
def statute_library(names: Sequence[str] = ()) -> Iterator["Actor"]:
    """Start an instance, load these statutes or all of them, and enter the school's scope."""
    with running_instance():
        from django.core.files import File

        from apps.documents.actions import upload_document
        from apps.documents.models import Version
        from apps.tenants.actors import Actor
        from apps.tenants.organizations import create_organization
        from apps.tenants.scope import tenant_scope

        actor = Actor.operator(create_organization("statutes"))
        with tenant_scope(actor.organization.id):
            for path in [STATUTES / name for name in names] or sorted(STATUTES.iterdir()):
                with path.open("rb") as file:
                    upload_document(actor, File(file, path.name))
            while not all(version.is_settled for version in Version.objects.all()):
                time.sleep(1)
            yield actor
