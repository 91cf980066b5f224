"""What a question is about, and which side of it is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from apps.language.asking import asks_penalty, wanted_value
from apps.language.inference.client import Morpheme, inference
from apps.language.terms import squeezed
from apps.search.glossary.lookup import entries_for
from apps.search.glossary.phrases import matched, phrases

# A paraphrase changes its verbs freely, and keeps its nouns or their glossary words.
_WORTH = {"NNG": 1.0, "NNP": 1.0, "SH": 1.0, "XR": 0.4, "VV": 0.4, "VA": 0.3, "SL": 0.7, "SN": 0.3}
_SLIGHT_WORTH = 0.3
# Words of asking, which any question may gain or lose.
_FILLER = re.compile(
    "하|되|있|없|같|어떻|그렇|이렇|대하|위하|따르|알리|궁금|싶|받|주|보|나오|지나|걸리|쓰|두|들|오|가|얼마|며칠"
    "|경우|때|정도|가능|필요|이상|이하|이내|안|전|후|뒤|중|동안|사람|기준|내용|방법|기한|기간|원칙|법|곳"
    "|최대|최소|말|날|년|개월|학년도|학년|학생|학교"
    "|an?|and|are|as|at|be|by|can|do|does|for|from|has|have|how|i|if|in|is|its?|many|much|must|my"
    "|of|on|or|per|that|the|their|there|they|this|to|was|what|when|where|which|who|will|with"
)
_FACETS = {
    "duration": "time", "weeks": "time", "hours": "time", "people": "count", "ratio": "money",
}  # fmt: skip
_OTHER_FACETS = (
    ("where", re.compile(r"어디|위치|장소|\bwhere\b", re.IGNORECASE)),
    ("who", re.compile(r"누[가구]|어떤 사람|\bwho\b", re.IGNORECASE)),
    ("papers", re.compile(r"서류|준비물|\bdocuments\b", re.IGNORECASE)),
    ("eligibility", re.compile(r"자격(?!증)|조건(?!부)|요건|eligib", re.IGNORECASE)),
    ("procedure", re.compile(r"방법|절차")),
)
_ANY_QUANTITY = "amount"


@dataclass(frozen=True)
class Subject:
    wordings: tuple[str, ...]
    """As it was written, then as the glossary would put it."""
    worth: float
    head: str = ""
    """The noun that it stands before, as 증명서 is to 재학."""

    def share_in(self, letters: str) -> float:
        return max(_share(wording, letters) for wording in self.wordings)


def _share(wording: str, letters: str) -> float:
    if wording.isdigit():
        return float(bool(re.search(rf"(?<!\d){wording}(?!\d)", letters)))
    if wording in letters or len(wording) < 3 or wording.isascii():
        return float(wording in letters)
    return sum(wording[at : at + 2] in letters for at in range(len(wording) - 1)) / len(wording)


@dataclass(frozen=True)
class Wording:
    text: str
    subjects: tuple[Subject, ...]

    @property
    def letters(self) -> str:
        """With every other wording of its subjects."""
        others = (wording for subject in self.subjects for wording in subject.wordings)
        return " ".join([squeezed(self.text), *others])

    def covered_by(self, letters: str) -> float:
        whole = sum(subject.worth for subject in self.subjects)
        return 1 - self.missing_from(letters) / whole if whole else 0.0

    def heads_missing_from(self, letters: str) -> set[str]:
        return {one.head for one in self.subjects if one.head and not one.share_in(letters)}

    def missing_from(self, letters: str) -> float:
        return sum(one.worth * (1 - one.share_in(letters)) for one in self.subjects)


def read(texts: Sequence[str]) -> list[Wording]:
    tagged = list(zip(texts, inference().morphemes(texts), strict=True))
    possible = [list(phrases(text, morphemes)) for text, morphemes in tagged]
    entries = entries_for({phrase.key for found in possible for phrase in found})
    wordings = []
    for (text, morphemes), found in zip(tagged, possible, strict=True):
        subjects, explained = [], set()
        for phrase in matched(found, entries):
            own = morphemes[phrase.first : phrase.last + 1]
            explained.update(own)
            is_verb = own[-1].tag.startswith(("V", "XS")) and phrase.key.endswith("다")
            words = (phrase.key[:-1] if is_verb else phrase.key, *map(squeezed, phrase.official))
            if worth := max(map(_worth, own)) or _SLIGHT_WORTH * (len(own) > 1):
                subjects.append(Subject(words, worth, _head(morphemes, phrase.last)))
        subjects += [
            Subject((_stem(one),), worth, _head(morphemes, at))
            for at, one in enumerate(morphemes)
            if one not in explained and (worth := _worth(one))
        ]
        wordings.append(Wording(text, tuple(dict.fromkeys(subjects))))
    return wordings


def _head(morphemes: Sequence[Morpheme], at: int) -> str:
    pair = morphemes[at : at + 2]
    is_compound = len(pair) == 2 and all(one.tag in ("NNG", "NNP") for one in pair)
    return pair[1].form if is_compound else ""


def _stem(morpheme: Morpheme) -> str:
    word = squeezed(morpheme.form)
    return word.removesuffix("s")[:6] if morpheme.tag == "SL" and len(word) > 3 else word


def _worth(morpheme: Morpheme) -> float:
    worth = _WORTH.get(morpheme.tag.split("-")[0], 0.0)
    if _FILLER.fullmatch(morpheme.form.lower()) or not _stem(morpheme):
        return 0.0
    return min(worth, _SLIGHT_WORTH) if len(morpheme.form) == 1 else worth


def facet(question: str) -> str:
    """When, how much, who, where and so on. Empty for a question that names none."""
    if asks_penalty(question) and not re.search("얼마|며칠|몇", question):
        return "penalty"
    if wanted := wanted_value(question):
        return _FACETS.get(wanted.name, wanted.name)
    return next((name for name, pattern in _OTHER_FACETS if pattern.search(question)), "")


def ask_different_things(one: str, other: str) -> bool:
    facets = {facet(one), facet(other)}
    if _ANY_QUANTITY in facets:
        return bool(facets & {name for name, _ in _OTHER_FACETS})
    return len(facets - {""}) > 1
