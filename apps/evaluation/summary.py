"""A run's figures from its results."""

import statistics
from collections.abc import Iterable, Sequence

from apps.answers.models import Answer
from apps.evaluation.figures import METRICS, Figure
from apps.evaluation.models import Result

_MEANS = (*METRICS, Figure.KEY_FACTS, Figure.RECALL_UNVERIFIED, Figure.RECALL_VERIFIED)


def summarise(results: Sequence[Result]) -> tuple[dict[str, float | None], dict[str, int]]:
    """The figures, and how many questions each is taken over."""
    answered = [one for one in results if one.status == Result.Status.ANSWERED]
    answerable = [one for one in results if one.answerable]

    def declined(some: Iterable[Result]) -> list[float | None]:
        return [one.status == Result.Status.NOT_FOUND for one in some]

    columns: dict[str, list[float | None]] = {
        **{name: [one.scores.get(name) for one in results] for name in _MEANS},
        Figure.PASS_RATE: [one.passed for one in results],
        Figure.PASS_RATE_ANSWERABLE: [one.passed for one in answerable],
        Figure.FAITHFULNESS_ANSWERED: [one.scores.get(Figure.FAITHFULNESS) for one in answered],
        Figure.ANSWER_RELEVANCY_ANSWERED: [
            one.scores.get(Figure.ANSWER_RELEVANCY) for one in answered
        ],
        Figure.RIGHT_DECLINES: declined(one for one in results if not one.answerable),
        Figure.WRONG_DECLINES: declined(answerable),
    }
    known = {name: [v for v in columns[name] if v is not None] for name in Figure.values}
    figures = {
        name: round(statistics.fmean(values), 4) if values else None
        for name, values in known.items()
    }
    counts = {name: len(values) for name, values in known.items()}
    written = sum(one.mode == Answer.Mode.WRITTEN for one in answered)
    return figures, counts | {"answered": len(answered), "written": written}
