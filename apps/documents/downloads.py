"""Original files leave only through here, after the caller's access check."""

from django.http import FileResponse

from apps.documents.models import Version


def original_file(version: Version) -> FileResponse:
    # Always an opaque attachment: an uploaded page must never run as ours.
    return FileResponse(
        version.file.open("rb"),
        as_attachment=True,
        filename=version.filename,
        content_type="application/octet-stream",
    )
