"""Layer 2: what must hold before the next wave starts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from apps.reports.audit import consistency, scores
from apps.reports.audit.syntax import unescaped
from apps.reports.claims import Claim
from apps.reports.findings import Fault
from apps.reports.writing.assignments import with_summary
from apps.reports.writing.desk import Desk
from apps.reports.writing.records import WAVES, AgentResult, Problem, Role, Shortfall, Work

LEAST_GAPS = 3
LEAST_VARIABLES = 2


def merge(agents: Sequence[AgentResult]) -> tuple[list[AgentResult], int]:
    """Number a wave's claims, and fold each repeat into the first, which gains its sources."""
    kept: list[tuple[AgentResult, Claim]] = []
    numbers: Counter[Role] = Counter()
    for agent in agents:
        for claim in agent.claims:
            twins = (
                index
                for index, (other, first) in enumerate(kept)
                if other.role is agent.role
                and (agent.role is not Role.WRITER or first.section == claim.section)
                and (first.stands, first.is_verified) == (claim.stands, claim.is_verified)
                and consistency.are_duplicates(first.text, claim.text)
            )
            if (index := next(twins, None)) is None:
                numbers[agent.role] += 1
                kept.append((agent, replace(claim, id=f"{agent.role}-{numbers[agent.role]:03}")))
            else:
                other, first = kept[index]
                sources = {one.chunk_id: one for one in (*claim.sources, *first.sources)}
                kept[index] = other, replace(first, sources=tuple(sources.values()))
    merged = [
        with_summary(replace(agent, claims=tuple(c for owner, c in kept if owner is agent)))
        for agent in agents
    ]
    return merged, sum(len(agent.claims) for agent in agents) - len(kept)


def check(desk: Desk, number: int, work: Work, sections: Sequence[str]) -> tuple[Problem, ...]:
    """`work` includes this wave, and `sections` are those that it should have filled."""
    agents = [agent for agent in work.agents if agent.role in WAVES[number]]
    return (
        *_required(number, work, desk.genre.least_sources),
        *_contradictions(desk, work, agents),
        *_uncovered(agents, sections),
        *_bad_citations(desk, agents),
        *_low_score(agents),
    )


def score_of(agents: Sequence[AgentResult]) -> float:
    return scores.grounding_score([claim for agent in agents for claim in agent.claims])


def count_sources(work: Work) -> int:
    claims = work.standing(Role.LITERATURE)
    return len({source.unit for claim in claims for source in claim.sources if source.verified})


def forecast(desk: Desk, work: Work, sections: Sequence[str]) -> tuple[Problem, ...]:
    """Autopilot's own check: the scores that the claims so far would earn."""
    claims = [claim for agent in work.agents for claim in agent.claims]
    marks = scores.score(claims, sections, desk.genre.weights)
    if min(marks.srcs, marks.ptcs) >= scores.PASS_MARK:
        return ()
    return (Problem(Shortfall.LOW_FORECAST, f"SRCS {marks.srcs}, pTCS {marks.ptcs}"),)


def _required(number: int, work: Work, least_sources: int) -> Iterator[Problem]:
    def evidenced(role: Role) -> int:
        return sum(claim.has_evidence for claim in work.standing(role))

    needs: dict[int, list[tuple[Shortfall, int, int, Role | None]]] = {
        1: [
            (Shortfall.FEW_SOURCES, count_sources(work), least_sources, None),
            (Shortfall.NO_STRATEGY, len(work.searches), 1, None),
        ],
        2: [
            (Shortfall.NO_FRAMEWORK, evidenced(Role.FRAMEWORK), 1, Role.FRAMEWORK),
            (Shortfall.NO_VARIABLES, evidenced(Role.VARIABLES), LEAST_VARIABLES, Role.VARIABLES),
        ],
        3: [
            (Shortfall.FEW_GAPS, len(work.standing(Role.GAPS)), LEAST_GAPS, Role.GAPS),
            (Shortfall.NO_CRITIQUE, evidenced(Role.CRITIQUE), 1, Role.CRITIQUE),
        ],
        4: [
            (Shortfall.NO_SYNTHESIS, evidenced(Role.SYNTHESIS), 1, Role.SYNTHESIS),
            (Shortfall.NO_MODEL, len(work.model), 1, Role.MODEL),
        ],
    }
    for shortfall, found, least, role in needs[number]:
        if found < least:
            yield Problem(shortfall, f"{found} / {least}", (str(role),) if role else ())


def _contradictions(desk: Desk, work: Work, agents: Sequence[AgentResult]) -> Iterator[Problem]:
    claims = work.standing(*Role)
    authors = {claim.id: agent.name for agent in agents for claim in agent.claims}
    statements = [unescaped(claim.text) for claim in claims]
    found = consistency.disagreements(claims, statements, desk.examiner)
    for pair in sorted({tuple(sorted(pair)) for pair in found}):
        ids = [claims[index].id for index in pair]
        if blamed := tuple(authors[one] for one in ids if one in authors):
            yield Problem(Shortfall.CONTRADICTION, " ↔ ".join(ids), blamed)


def _uncovered(agents: Sequence[AgentResult], sections: Sequence[str]) -> Iterator[Problem]:
    covered = {claim.section for agent in agents for claim in agent.standing if claim.has_evidence}
    for section in sections:
        if section not in covered:
            blamed = tuple(agent.name for agent in agents if agent.section == section)
            yield Problem(Shortfall.UNCOVERED, section, blamed)


def _bad_citations(desk: Desk, agents: Sequence[AgentResult]) -> Iterator[Problem]:
    for agent in agents:
        for claim in agent.claims:
            cited = {source.chunk_id for source in claim.sources}
            is_invented = any(one.fault is Fault.INVENTED_SOURCE for one in claim.findings)
            if is_invented or len(desk.shelf.take(cited)) < len(cited):
                yield Problem(Shortfall.BAD_CITATION, claim.id, (agent.name,))


def _low_score(agents: Sequence[AgentResult]) -> Iterator[Problem]:
    if (score := score_of(agents)) < scores.PASS_MARK:
        blamed = tuple(agent.name for agent in agents if agent.score < scores.PASS_MARK)
        yield Problem(Shortfall.LOW_SCORE, f"{score} / {scores.PASS_MARK}", blamed)
