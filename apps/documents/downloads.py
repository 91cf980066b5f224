"""Original files leave only through here, after the caller's access check."""

import io
import json
from pathlib import PurePath

from django.http import FileResponse, HttpResponse

from apps.documents.access import may_download
from apps.documents.models import Chunk, Picture, Version
from apps.tenants.actors import Actor
from apps.tenants.refusals import Forbidden

_EXPORTED = (
    "heading_path",
    "page",
    "category",
    "standing",
    "caption",
    "entity",
    "entity_author",
    "entity_verified",
    "contextualize_text",
    "translation_text",
    "human_feedback",
    "table",
)


def original_file(actor: Actor, version: Version) -> FileResponse:
    if not may_download(actor, version):
        raise Forbidden
    # Always an opaque attachment: an uploaded page must never run as ours.
    return FileResponse(
        version.file.open("rb"),
        as_attachment=True,
        filename=version.filename,
        content_type="application/octet-stream",
    )


def picture_file(picture: Picture) -> HttpResponse:
    return HttpResponse(bytes(picture.image), content_type=picture.media_type)


def records_file(version: Version, as_lines: bool) -> FileResponse:
    """The version's chunks, in the form that an upload reads back."""
    lines = [
        json.dumps(_record(chunk), ensure_ascii=False)
        for chunk in version.chunks.order_by("position")
    ]
    text = "\n".join(lines) if as_lines else "[\n" + ",\n".join(lines) + "\n]"
    return FileResponse(
        io.BytesIO(f"{text}\n".encode()),
        as_attachment=True,
        filename=f"{PurePath(version.filename).stem}.{'jsonl' if as_lines else 'json'}",
        content_type="application/octet-stream",
    )


def _record(chunk: Chunk) -> dict[str, object]:
    metadata = {name: getattr(chunk, name) for name in _EXPORTED}
    return {"page_content": chunk.text, "metadata": {"source": chunk.heading_path[0], **metadata}}
