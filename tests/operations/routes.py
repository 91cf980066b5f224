from django.core.files.base import ContentFile

from apps.operations.models import Export
from tests.support.routes import SECRET, Route

ROUTES = [
    *(Route(name, public=True) for name in ("readyz", "healthz", "metrics")),
    *(Route(f"data{name}") for name in ("", "-export", "-download", "-erase", "-delete")),
    Route("api-erasures"),
]


def plant(school):
    with school.scope():
        export = Export(status="ready")
        export.file.save("export", ContentFile(SECRET.encode()))
    return {"export_id": export.id}
