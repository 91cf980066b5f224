"""Link the library's change notices to what they replace, and keep the stored amendments in step."""

import datetime
import hashlib
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone

from apps.documents.access import SEARCHABLE, replacing_versions
from apps.documents.models import Chunk, CollectionReader, Version
from apps.documents.precedence.authority import BEYOND_A_NOTICE, Authority
from apps.evidence.amendments import Amendment
from apps.evidence.amendments.notices import amendments_by
from apps.evidence.amendments.papers import LibraryPaper, plain_title
from apps.evidence.changes import ANY_CHANGE
from apps.evidence.facts import Fact
from apps.evidence.layers import Layer
from apps.evidence.sayings import Saying
from apps.jobs.lanes import Lane
from apps.jobs.models import Job
from apps.jobs.queue import enqueue
from apps.jobs.running import Run
from apps.search.facts import facts_in
from apps.search.models import Segment, StoredAmendment
from apps.tenants import audit, knowledge
from apps.tenants.locks import take_turn
from apps.tenants.models import AuditEntry
from apps.tenants.roles import Audience

Status = StoredAmendment.Status
# In chunks. A longer document is no notice, and is read only where it has a notice's words.
_LONGEST_NOTICE, _READ_WHOLE, _MOST_READ = 60, 120, 200
# Documents. As in `facts.py`, a notice's facts take about 100 kB.
_REMEMBERED = 600
_SCHOOLS_REMEMBERED = 32
_WIDENING = [Audience.NAMED, Audience.STAFF, Audience.STUDENTS, Audience.PUBLIC]
# A document with none of these states no change.
_MAY_CHANGE = (
    f"{ANY_CHANGE}|바뀐|달라진|개정|취소|폐강|긴급|재안내|재공지|당초|기존|잘못|맞습니다|→|⇒|->"
)
_RELINKED_AFTER = (
    "document.changed", "document.deleted", "document.in_force", "document.edition_", "collection.", "chunk.",
)  # fmt: skip


@dataclass(frozen=True)
class _Shelved:
    """A version in force. It equals another while their facts would be the same."""

    id: uuid.UUID
    dating: tuple[datetime.date | None, int | None]
    corrections: tuple[str, ...]
    version: Version = field(compare=False)
    entries: int = field(compare=False)


def notice_change(entry: AuditEntry, **signal: Any) -> None:
    """A first edition is linked on its way to `ready`, so it needs no job of its own."""
    is_new = entry.action == "document.in_force" and _is_being_indexed(entry)
    if entry.action.startswith(_RELINKED_AFTER) and not is_new:
        enqueue("search.amend", entry.organization_id, Lane.BACKGROUND)


def _is_being_indexed(entry: AuditEntry) -> bool:
    running = Job.objects.filter(kind="search.index", status=Job.Status.RUNNING)
    return running.filter(stream=entry.subject_id).exists()


def relink_library(run: Run) -> None:
    """Of many changes at once, the last in line makes the pass for all."""
    waiting = Job.objects.filter(
        kind=run.job.kind, status=Job.Status.QUEUED, due_at__lte=timezone.now()
    )
    with run.finishing():
        if not waiting.exists():
            relink()


def link_version(version: Version) -> None:
    """Call in a transaction. Versions that were indexed together share one pass over the library."""
    linked = _linked_segments(version.organization_id)
    segment = Segment.objects.filter(version=version).values_list("id", flat=True).first()
    if segment in linked:
        return
    take_turn("amendments")
    # The pass that held the turn may have seen it.
    if segment not in linked:
        seen = list(Segment.objects.values_list("id", flat=True))
        relink()
        transaction.on_commit(lambda: linked.update(seen))


@lru_cache(_SCHOOLS_REMEMBERED)
def _linked_segments(organization_id: uuid.UUID) -> set[int]:
    """Those that a pass in this process has seen. Forgetting one costs only another pass."""
    return set()


def relink() -> None:
    """Call in a transaction. It reads the whole library, so the order of upload cannot matter."""
    take_turn("amendments")
    found = dict(_identified(list(_amendments(_shelf()))))
    stored = {
        (row.old_chunk.version.document_id, row.new_chunk.version.document_id, row.fingerprint): row
        for row in StoredAmendment.objects.select_related(
            "old_chunk__version", "new_chunk__version"
        )
    }
    lapsed = [row.id for key, row in stored.items() if key not in found and not row.decided_at]
    if StoredAmendment.objects.filter(id__in=lapsed).delete()[0]:
        knowledge.bump()
    for key, amendment in found.items():
        _store(stored.get(key) or StoredAmendment(fingerprint=key[2]), amendment)


def _store(row: StoredAmendment, amendment: Amendment[Chunk]) -> None:
    fields: dict[str, object] = {
        "kinds": sorted(amendment.kinds),
        "subject": Saying(amendment.old).label,
    }
    for side, fact in (("old", amendment.old), ("new", amendment.new)):
        own = {
            "chunk_id": fact.chunk.id, "layer": fact.layer, "start": fact.span.start, "end": fact.span.end,
            "column": fact.column, "quote": fact.text, "value": fact.value,
        }  # fmt: skip
        fields |= {f"{side}_{name}": value for name, value in own.items()}
    if not row.decided_at:
        fields["status"] = Status.APPLIED if amendment.is_certain else Status.PROPOSED
    if row._state.adding or any(getattr(row, name) != value for name, value in fields.items()):
        before = row.status
        for name, value in fields.items():
            setattr(row, name, value)
        row.save()
        if row.status == before:
            knowledge.bump()
        else:
            audit.record(None, f"amendment.{row.status}", row.id)


_Key = tuple[uuid.UUID, uuid.UUID, str]


def _identified(amendments: list[Amendment[Chunk]]) -> Iterator[tuple[_Key, Amendment[Chunk]]]:
    seen: Counter[object] = Counter()
    for one in amendments:
        documents = (one.old.chunk.version.document_id, one.new.chunk.version.document_id)
        words = [(fact.keys, fact.name, fact.value) for fact in (one.old, one.new)]
        seen[documents, *words] += 1
        fingerprint = hashlib.sha256(repr((words, seen[documents, *words])).encode()).hexdigest()
        yield (*documents, fingerprint), one


def _shelf() -> list[_Shelved]:
    today = timezone.localdate()
    entries = Segment.objects.filter(version=OuterRef("id")).values("entry_count")
    versions = (
        Version.objects.filter(~Exists(replacing_versions(today)))
        .filter(status__in=SEARCHABLE, starts_on__lte=today)
        .exclude(document__authority__in=BEYOND_A_NOTICE)
        .annotate(entries=Subquery(entries))
        .select_related("document__collection")
        .order_by("sha256", "id")
    )
    corrections = defaultdict(list)
    corrected = Chunk.objects.exclude(human_feedback="").order_by("position")
    for version_id, text in corrected.values_list("version", "human_feedback"):
        corrections[version_id].append(text)
    return [
        _Shelved(
            one.id,
            (one.document.issued_on, one.document.academic_year),
            tuple(corrections[one.id]),
            one,
            one.entries or 0,
        )
        for one in versions
    ]


def _amendments(shelf: list[_Shelved]) -> Iterator[Amendment[Chunk]]:
    readers = defaultdict(set)
    for collection, member in CollectionReader.objects.values_list("collection", "member"):
        readers[collection].add(member)
    versions = {one.id: one.version for one in shelf}
    # A library larger than the memory is still read only once.
    paper_of = cache(_paper)
    for notice, is_namesake in _may_be_notices(shelf):
        paper = paper_of(notice)
        if not (paper.changes or is_namesake):
            continue
        library = [
            paper_of(one) if one.entries <= _READ_WHOLE else _excerpted(one, notice)
            for one in shelf
            if one != notice
            and (paper.changes or _title(one) == _title(notice))
            and _reaches_the_readers(notice.version, one.version, readers)
        ]
        for found in amendments_by(paper, library):
            # A remembered chunk has its document as it was when it was read.
            found.old.chunk.version = versions[found.old.chunk.version_id]
            if found.old.chunk.authority not in BEYOND_A_NOTICE:
                yield replace(found, is_certain=found.is_certain and _needs_no_consent(found.old))


def _may_be_notices(shelf: list[_Shelved]) -> Iterator[tuple[_Shelved, bool]]:
    """Each with whether another has its title. Words alone rule out most, which are then not read."""
    short = [one for one in shelf if one.entries <= _LONGEST_NOTICE]
    titles = Counter(map(_title, short))
    chunks = Chunk.objects.filter(version__in=[one.id for one in short])
    worded = Q(text__regex=_MAY_CHANGE) | Q(heading_path__0__regex=_MAY_CHANGE)
    worded |= Q(version__filename__regex=_MAY_CHANGE)
    changing = set(chunks.filter(worded).values_list("version", flat=True).distinct())
    for one in short:
        is_namesake = titles[_title(one)] > 1
        if is_namesake or one.id in changing:
            yield one, is_namesake


def _title(shelved: _Shelved) -> str:
    return plain_title(shelved.version.title)


def _reaches_the_readers(
    notice: Version, old: Version, readers: dict[uuid.UUID, set[uuid.UUID]]
) -> bool:
    """Everyone who may read the old document may read the notice."""
    ours, theirs = _audience(notice), _audience(old)
    if ours == theirs == Audience.NAMED:
        return readers[old.document.collection_id] <= readers[notice.document.collection_id]
    return _WIDENING.index(ours) >= _WIDENING.index(theirs)


def _audience(version: Version) -> Audience:
    audience = Audience(version.document.collection.audience)
    return Audience.STAFF if version.is_withheld and audience != Audience.NAMED else audience


def _needs_no_consent(old: Fact[Chunk]) -> bool:
    return old.chunk.authority != Authority.BYLAW and old.layer is Layer.TEXT


@lru_cache(_REMEMBERED)
def _paper(shelved: _Shelved) -> LibraryPaper[Chunk]:
    return _read(shelved.version, list(shelved.version.chunks.order_by("position")))


@lru_cache(_REMEMBERED)
def _excerpted(shelved: _Shelved, notice: _Shelved) -> LibraryPaper[Chunk]:
    """Those of a long document's chunks that have most of a change's words."""
    subjects = [change.subject for change in _paper(notice).changes if change.subject]
    words = sorted({word for subject in subjects for word in subject})
    chunks = shelved.version.chunks.filter(text__regex="|".join(words)) if words else []
    near = [
        chunk
        for chunk in chunks
        if any(2 * sum(word in chunk.text for word in own) >= len(own) for own in subjects)
    ]
    return _read(shelved.version, sorted(near, key=lambda chunk: chunk.position)[:_MOST_READ])


def _read(version: Version, chunks: list[Chunk]) -> LibraryPaper[Chunk]:
    facts = facts_in(version, chunks, remember=False)
    return LibraryPaper(facts, version.title, version.document.issued_on)
