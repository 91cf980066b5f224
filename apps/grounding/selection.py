"""Pick the statements that a clause should be read against."""

from collections.abc import Sequence

from apps.grounding import likeness
from apps.grounding.facts.citations import Citation
from apps.grounding.facts.quantities import values
from apps.grounding.passages import Layer
from apps.grounding.statements import Statement
from apps.language.inference.client import Inference

# The model's judgement fades over a long premise, and its time grows faster than the length.
LONGEST_PREMISE = 520
_LONGEST_ENGLISH_PREMISE = 1100
_MOST_ITEMS = 6
_MOST_ADDED = 3
# Below this share of common wording, as between languages, meaning has to choose instead.
_FEW_SHARED_WORDS = 0.2
_MOST_EMBEDDED = 40
# In the units of `likeness.rarity`, where one uncommon word of two syllables counts about 2.
_VALUE_WEIGHT = 4.0
_CITED_WEIGHT = 4.0
_WORTH_ADDING = 1.5
_TRUST = {Layer.HUMAN_FEEDBACK: 1.25, Layer.ENTITY: 1.1, Layer.TEXT: 1.0}


class Pool:
    """The statements of some passages."""

    def __init__(self, statements: Sequence[Statement], models: Inference) -> None:
        self.statements, self._models = list(statements), models
        self._rarity = likeness.rarity(statement.grams for statement in statements)
        self._order = {statement: at for at, statement in enumerate(statements)}

    def ranked(self, clause: str, cited: Sequence[Citation] = ()) -> list[Statement]:
        wanted, claimed = likeness.grams(clause), values(clause)

        def by_wording(statement: Statement) -> float:
            own = likeness.weight(wanted & statement.grams, self._rarity)
            inherited = likeness.weight(wanted & statement.setting - statement.grams, self._rarity)
            # A long statement shares words with anything.
            brevity = (1 + len(statement.grams - wanted) / 40) ** -0.25
            pointed_at = any(citation.points_at(statement) for citation in cited)
            return (own * brevity + inherited / 2) * _TRUST[
                statement.layer
            ] + _CITED_WEIGHT * pointed_at

        def shared_values(statement: Statement) -> int:
            return sum(
                any(map(value.equals, statement.values)) for value in claimed if not value.is_loose
            )

        scores = {statement: by_wording(statement) for statement in self.statements}
        leading = sorted(scores, key=lambda statement: -scores[statement])[:_MOST_EMBEDDED]
        if (
            len(leading) > 1
            and likeness.share(wanted, leading[0].grams | leading[0].setting) < _FEW_SHARED_WORDS
        ):
            query, *vectors = self._models.embed([clause, *(one.text for one in leading)])
            for statement, vector in zip(leading, vectors, strict=True):
                scores[statement] += 10 * sum(a * b for a, b in zip(query, vector, strict=True))
        return sorted(leading, key=lambda one: -scores[one] - _VALUE_WEIGHT * shared_values(one))

    def premises(self, ranked: Sequence[Statement], clause: str) -> list[list[Statement]]:
        """From the narrowest to the widest: the model is surest on the least text that is enough."""
        nearest, wanted = ranked[0], likeness.grams(clause)
        needed = [nearest]
        for value in values(clause):
            if not value.is_loose and not any(
                value.equals(own) for one in self.fitted(needed) for own in one.values
            ):
                needed += [one for one in ranked if any(map(value.equals, one.values))][:1]
        items = sorted(nearest.items, key=lambda item: -len(wanted & item.grams))[:_MOST_ITEMS]
        others = self._completing(needed, ranked, wanted)
        neighbours = [one for one in ranked[1:3] if one.passage is nearest.passage]
        found = [
            self.fitted(needed, items),
            self.fitted(needed, [*others, *nearest.provisos, *items]),
            self.fitted([*needed[1:], *(others or neighbours)[:1]] or needed),
            self.fitted(needed, [*others, *nearest.provisos, *neighbours]),
        ]
        if any(value.equals(own) for value in values(clause) for own in nearest.values):
            # The runner-up alone would lack a value that the clause states.
            del found[2]
        return [chosen for at, chosen in enumerate(found) if chosen not in found[:at]]

    def _completing(
        self, chosen: Sequence[Statement], ranked: Sequence[Statement], wanted: frozenset[str]
    ) -> list[Statement]:
        """The statements that have the clause's remaining words."""
        left = wanted.difference(*(one.grams | one.setting for one in chosen))

        def adds(statement: Statement) -> float:
            # Another passage becomes another citation, so a stray word is not enough.
            discount = 1 if statement.passage is chosen[0].passage else 2
            return likeness.weight(left & statement.grams, self._rarity) / discount

        found: list[Statement] = []
        while len(found) < _MOST_ADDED and adds(best := max(ranked, key=adds)) >= _WORTH_ADDING:
            found.append(best)
            left -= best.grams
        return found

    def fitted(
        self, needed: Sequence[Statement], optional: Sequence[Statement] = ()
    ) -> list[Statement]:
        """In reading order, each with its lead-ins, and with as many of `optional` as the model can read."""
        chosen = {one for statement in needed for one in (*statement.leads, statement)}
        room = _LONGEST_ENGLISH_PREMISE if needed[0].text.isascii() else LONGEST_PREMISE
        for statement in optional:
            more = chosen | {*statement.leads, statement}
            if sum(len(one.text) for one in more) <= room:
                chosen = more
        return sorted(chosen & self._order.keys(), key=self._order.__getitem__)
