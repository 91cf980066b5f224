"""The audit that every export ends with."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.translation import gettext as _

from apps.reports import wording
from apps.reports.audit.scores import Scores
from apps.reports.claims import Claim
from apps.reports.findings import Fault, Finding
from apps.reports.layout import Block, Kind, plain
from apps.reports.showing import Shown, contribution_text


def score_rows(scores: Scores) -> list[list[str]]:
    axes = scores.axes
    return [
        ["SRCS", str(scores.srcs)],
        [_("인용: 권위, 최신성, 관련성"), str(axes.citation)],
        [_("근거: 검증된 뒷받침"), str(axes.grounding)],
        [_("불확실성: 근거에 맞는 표현"), str(axes.uncertainty)],
        [_("검증 가능성: 원문에 닿는 길"), str(axes.verifiability)],
        ["pTCS", str(scores.ptcs)],
        [_("주장의 평균 뒷받침"), f"{scores.mean_support:.1%}"],
        [_("근거가 있는 절"), f"{scores.section_share:.1%}"],
        [_("인용 표시 밖에서 원문과 겹침"), f"{scores.overlap:.1%}"],
    ]


def appendix(shown: Shown) -> Iterator[Block]:
    assert shown.audit
    if shown.model:
        arrows = [
            [c.relation.source, c.relation.target, plain(c.text)] for c in shown.model if c.relation
        ]
        yield from _table(_("개념 모형"), [_("무엇이"), _("무엇에"), _("주장")], arrows)
    yield Block.of(Kind.HEADING, _("감사 결과"), 2)
    yield from _outcome(shown)
    findings = [[one.code, plain(one.text), wording.finding_text(one)] for one in shown.findings]
    yield from _table(_("지적 사항"), [_("코드"), _("문장"), _("까닭")], findings)
    yield from _table(_("주장과 근거"), ["ID", _("주장"), _("근거")], list(map(_row, shown.claims)))


def certificate_blocks(shown: Shown) -> Iterator[Block]:
    yield Block.of(Kind.HEADING, shown.report.title, 1)
    yield Block.of(Kind.PARAGRAPH, shown.actor.organization.name)
    yield from _outcome(shown)


def _outcome(shown: Shown) -> Iterator[Block]:
    assert shown.audit
    grade, status = shown.audit.scores.grade, shown.report.get_status_display()
    yield Block.of(Kind.PARAGRAPH, f"{status} · {grade}: {shown.action}")
    yield Block(Kind.TABLE, rows=[[_("항목"), _("점수")], *score_rows(shown.audit.scores)])
    if not (certificate := shown.certificate):
        return
    day = timezone.localdate(certificate.created_at).isoformat()
    yield Block.of(Kind.HEADING, _("감사 인증서"), 3)
    yield Block.of(Kind.PARAGRAPH, contribution_text(certificate))
    for gate in certificate.waived_gates:
        waived = Finding(Fault.GATE_WAIVED, detail=str(gate))
        yield Block.of(Kind.PARAGRAPH, wording.finding_text(waived))
    yield Block.of(Kind.NOTE, f"{day} · {certificate.id}\nSHA-256 {certificate.content_hash}")
    unverified = [[sentence] for sentence in shown.unverified]
    yield from _table(_("검증되지 않은 채 남은 문장"), [_("문장")], unverified)


def _row(claim: Claim) -> list[str]:
    graded = f"{claim.id} {wording.CLAIM_TYPES[claim.claim_type]} {claim.confidence}"
    sources = [f"{one.reference}: “{one.quote}”" for one in claim.sources if one.verified]
    return [graded, plain(claim.text).lstrip("> "), " ".join(sources) or "—"]


def _table(title: str, header: list[str], rows: list[list[str]]) -> Iterator[Block]:
    if rows:
        yield Block.of(Kind.HEADING, title, 3)
        yield Block(Kind.TABLE, rows=[header, *rows])
