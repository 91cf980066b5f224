"""The same uploads, questions and claims, put to each checkout and to the baseline.

All run at once and take each piece of work in turn, as a shared machine's speed can halve in a minute.
"""

import contextlib
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from benchmarks.corpus import Corpus, cases
from benchmarks.everyday import DESKS, cases_of, files_in, libraries_in
from benchmarks.school import Json
from benchmarks.scoring import summary
from benchmarks.speed.baseline_process import running_baseline
from benchmarks.speed.checkout import Api, running_checkout
from benchmarks.speed.timing import Timed, median, say, timed
from config.launcher.bootstrap import ROOT

_OURS, _BESIDE, _BASELINE = "this code", "beside it", "the baseline"
_ROUND = DESKS / "round12"
_LOOKED_UP = ("cell", "date", "relative")
_FILES_AT_ONCE = 4
# So that what follows one's reply does not run in the next one's time.
_PAUSE_SECONDS = 0.1

_Result = TypeVar("_Result")
_Schools = dict[str, Api]
_Askers = dict[str, Callable[[Json], Json]]


def compare(corpus: Corpus, every: int, beside: Path | None, has_baseline: bool) -> None:
    desks = libraries_in([_ROUND])
    with contextlib.ExitStack() as running:
        checkouts = {
            name: running.enter_context(running_checkout(folder))
            for name, folder in {_OURS: ROOT, _BESIDE: beside}.items()
            if folder
        }
        *at_desks, ruled = (
            {name: checkout.new_school() for name, checkout in checkouts.items()}
            for _library in (*desks, corpus)
        )
        _upload("front desks", zip(at_desks, (files_in(d / "docs") for d in desks), strict=True))
        batches = itertools.batched(corpus.files, _FILES_AT_ONCE)
        _upload(corpus.name.lower(), ((ruled, batch) for batch in batches))
        askers: list[_Askers] = [
            {name: partial(_ask, school) for name, school in schools.items()}
            for schools in (*at_desks, ruled)
        ]
        if has_baseline:
            libraries = [schools[_OURS].texts() for schools in at_desks]
            libraries.append([path.read_text("utf-8") for path in corpus.files])
            baseline = running.enter_context(running_baseline(libraries))
            for number, own in enumerate(askers):
                own[_BASELINE] = partial(baseline, number)
        _everyday(
            [(askers[at], one) for at, desk in enumerate(desks) for one in cases_of(desk)[::every]]
        )
        _rules(askers[-1], cases(corpus.questions)[::every])
        _claims(ruled, corpus, cases(corpus.claims)[::every])
        memory = {name: checkout.memory() / 10**9 for name, checkout in checkouts.items()}
        _show("Memory of all processes (PSS)", memory, "{:.2f} GB")


def _in_turn(pieces: Iterable[Mapping[str, Callable[[], _Result]]]) -> dict[str, list[_Result]]:
    """Each one's results. Whoever went first goes last the next time."""
    results = defaultdict(list)
    for number, piece in enumerate(pieces):
        for name in list(piece)[:: -1 if number % 2 else 1]:
            results[name].append(piece[name]())
            time.sleep(_PAUSE_SECONDS)
    return results


def _timed_in_turn(work: Iterable[tuple[_Askers, Json]]) -> dict[str, list[Timed]]:
    return _in_turn(
        {name: partial(timed, ask, case) for name, ask in askers.items()} for askers, case in work
    )


def _upload(what: str, batches: Iterable[tuple[_Schools, Sequence[Path]]]) -> None:
    seconds = _in_turn(
        {name: partial(school.load, files) for name, school in schools.items()}
        for schools, files in batches
    )
    _show(f"Upload to ready, {what}", {name: sum(own) for name, own in seconds.items()}, "{:.1f} s")


def _everyday(work: Sequence[tuple[_Askers, Json]]) -> None:
    answers, looked_up = _timed_in_turn(work), [case["kind"] in _LOOKED_UP for _, case in work]
    _show_medians("Everyday question", answers)
    _show_medians(
        "For a cell or a day",
        {name: list(itertools.compress(own, looked_up)) for name, own in answers.items()},
    )


def _rules(askers: _Askers, asked: Sequence[Json]) -> None:
    answers = _timed_in_turn((askers, case) for case in asked)
    _show_medians("Rule question", answers)
    for name, own in answers.items():
        say(f"  {name}", summary(asked, [one.result for one in own]))
    remembering = {name: ask for name, ask in askers.items() if name != _BASELINE}
    _show_medians("Repeated question", _timed_in_turn((remembering, case) for case in asked))


def _claims(schools: _Schools, corpus: Corpus, claims: Sequence[Json]) -> None:
    checkers: _Askers = {name: partial(_check, school) for name, school in schools.items()}
    checked = _timed_in_turn((checkers, _with_source(corpus, claim)) for claim in claims)
    _show_medians("Checked claim", checked)
    for name, own in checked.items():
        passed = (all(p["verdict"] == "supported" for p in one.result["claims"]) for one in own)
        right = fmean(c["supported"] == one for c, one in zip(claims, passed, strict=True))
        say(f"  {name}", f"right {right:.3f}")


def _ask(school: Api, case: Json) -> Json:
    sent = {field: case[field] for field in ("question", "asked_on") if field in case}
    return school.post("/answers", **sent)


def _with_source(corpus: Corpus, claim: Json) -> Json:
    source = {
        "text": corpus.article(claim["source"], claim["article"]),
        "title": Path(claim["source"]).stem.replace("-", " "),
    }
    return {"text": claim["claim"], "sources": [source]}


def _check(school: Api, body: Json) -> Json:
    return school.post("/verifications", **body)


def _show_medians(what: str, results: Mapping[str, Sequence[Timed]]) -> None:
    medians = {name: 1000 * median(own) for name, own in results.items()}
    _show(f"{what}, median of {len(results[_OURS])}", medians, "{:.0f} ms")


def _show(what: str, figures: Mapping[str, float], form: str) -> None:
    ours = figures[_OURS]
    others = (
        f"{ours / figure:.2f} of {form.format(figure)} ({name})"
        for name, figure in figures.items()
        if name != _OURS
    )
    say(what, "; ".join([form.format(ours), *others]))
