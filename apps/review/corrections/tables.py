"""Mend a table's header or cells. Each chunk that changes gets a correction of its own."""

import itertools
import uuid
from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from apps.documents.models import Chunk
from apps.evidence.tables.grid import Row
from apps.evidence.tables.mending import as_feedback, mended, spread_out
from apps.review.corrections.actions import correct_chunk, correctable
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal

# A request may carry 1,000 fields. Only an imported record has a larger table than this.
MOST_CELLS = 900
# Each is indexed again, so a longer table is better mended in its file.
MOST_PARTS = 30


def mendable(actor: Actor, chunk_id: uuid.UUID) -> Chunk:
    chunk = correctable(actor, chunk_id)
    if sum(map(len, chunk.table or [])) > MOST_CELLS:
        raise Refusal(
            "too_large", _("표가 너무 커서 여기서 고칠 수 없습니다. 파일을 고쳐 다시 올려 주세요.")
        )
    return chunk


def current_table(chunk: Chunk) -> list[Row]:
    return mended(chunk.table, chunk.human_feedback) or _as_read(chunk)


def _as_read(chunk: Chunk) -> list[Row]:
    return spread_out(chunk.table or [], chunk.layout)


def other_parts(chunk: Chunk) -> list[Chunk]:
    """The chunks that a long table was cut into, besides this one."""
    near = Chunk.objects.filter(
        version_id=chunk.version_id,
        position__range=(chunk.position - MOST_PARTS, chunk.position + MOST_PARTS),
    ).order_by("position")

    def adjoining(chunks: Iterable[Chunk]) -> list[Chunk]:
        return list(itertools.takewhile(lambda other: _identity(other) == _identity(chunk), chunks))

    before = adjoining(other for other in reversed(list(near)) if other.position < chunk.position)
    return before[::-1] + adjoining(other for other in near if other.position > chunk.position)


def _identity(chunk: Chunk) -> tuple[object, ...]:
    return (chunk.table or [])[:1], chunk.caption, chunk.heading_path


@transaction.atomic
def mend_table(
    actor: Actor, chunk_id: uuid.UUID, table: list[Row], replaces: str, everywhere: bool
) -> list[Chunk]:
    """`everywhere` gives the table's other parts its new names too. Returns those that it left alone.

    Saving a table that OCR was unsure of vouches for it, even if nothing was changed.
    """
    chunk = mendable(actor, chunk_id)
    old_names = current_table(chunk)[0]
    correct_chunk(actor, chunk.id, _feedback(chunk, table), replaces)
    left_alone = []
    for other in other_parts(chunk) if everywhere and table[0] != old_names else []:
        names, *rows = current_table(other)
        # Nobody has looked at its unsure cells, and a reviewer's own words are not written over.
        needs_a_look = other.human_feedback or (other.layout or {}).get("unsure")
        is_free = mended(other.table, other.human_feedback) or not needs_a_look
        if is_free and names == old_names and len(names) == len(table[0]):
            correct_chunk(
                actor, other.id, _feedback(other, [table[0], *rows]), other.human_feedback
            )
        else:
            left_alone.append(other)
    return left_alone


def _feedback(chunk: Chunk, table: list[Row]) -> str:
    text = as_feedback(table)
    if text == as_feedback(_as_read(chunk)) and not (chunk.layout or {}).get("unsure"):
        return "" if mended(chunk.table, chunk.human_feedback) else chunk.human_feedback
    if not mended(chunk.table, text):
        message = _("남은 칸이 너무 적습니다. 표를 크게 바꾸려면 파일을 고쳐 다시 올려 주세요.")
        raise Refusal("too_little", message)
    return text
