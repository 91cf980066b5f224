"""What the wording of a message shows: its themes, its morphemes and its letters."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from apps.language.inference.client import Morpheme

_THEMES = Path(__file__).with_name("themes.txt")
_GAP = r"(?:\S+ ){0,4}"
# Kiwi may take a rare noun apart (자해 as 자 + 하다), so one also counts where a typed word starts
# with it. This character marks those starts.
_NOUN, _TYPED = re.compile("[가-힣]+[^다 ]"), "\t"
_TO_A_PERSON = ("한테", "에게", "께", "한테서", "에게서")
# The particle and the ending that themes go by: 때마다, 죽겠다.
_KEPT = ("마다", "겠")
# 맞다 is "be hit" or "be right". These endings make it the second: 맞다고, 맞나요, 맞죠, 맞아요?
_AGREEING = re.compile(
    r"다[고는면던]|대요|나요|죠|지요|습니까|는지|는가|게|(?:[아어]요?|음|지|나|냐)\?"
)
_VERBS = ("VV", "VA", "VX", "VCP", "XSV", "XSA")
# A theme stands for many words that no example has, so it outweighs any one of them.
_THEME, _PAIR, _MORPHEME, _LETTERS = 1.0, 0.6, 0.45, 0.15


class Theme(NamedTuple):
    name: str
    section: str
    pattern: re.Pattern[str]


@cache
def _themes() -> list[Theme]:
    themes, section = [], ""
    for line in _THEMES.read_text("utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            name, phrases = line.split(": ")
            themes.append(Theme(name, section, _pattern(phrases.split(", "))))
    return themes


def _pattern(phrases: Sequence[str]) -> re.Pattern[str]:
    """Kiwi may or may not part 투명 인간, so the spaces inside a phrase are optional."""

    def spelled(phrase: str) -> str:
        return f" {_GAP}".join(" ?".join(part.replace(" ", "")) for part in phrase.split("…"))

    nouns = [phrase for phrase in phrases if _NOUN.fullmatch(phrase)]
    typed = [f"{_TYPED}{noun}" for noun in nouns]
    return re.compile("|".join([f" (?:{'|'.join(map(spelled, phrases))}) ", *typed]))


def _dictionary_forms(morphemes: Sequence[Morpheme]) -> Iterator[str]:
    for at, (form, tag, *_place) in enumerate(morphemes):
        if form == "맞" and _AGREEING.match(
            "".join(one.form for one in morphemes[at + 1 : at + 3])
        ):
            yield "옳다"
        elif tag.startswith(_VERBS):
            yield f"{form}다"
        elif form in _TO_A_PERSON:
            yield "한테"
        elif form in _KEPT or not tag.startswith(("J", "E", "SF", "SP", "SE", "SS", "Z")):
            yield form.lower()


def themes_of(text: str, morphemes: Sequence[Morpheme]) -> dict[str, str]:
    """Each theme that occurs, with its section."""
    words = f" {' '.join(_dictionary_forms(morphemes))} {_TYPED}{_TYPED.join(text.split())}"
    found = {}
    for theme in _themes():
        if theme.pattern.search(words):
            found[theme.name] = theme.section
            if theme.section == "idioms":
                words = theme.pattern.sub(" _ ", words)
    return found


def _theme_signs(themes: dict[str, str]) -> Iterator[tuple[str, float]]:
    harms = [name for name, section in themes.items() if section == "harms"]
    yield f"harms {min(len(harms), 2)}", _THEME
    # A story or a game has its blows too, but seldom the writer or anyone near them.
    is_about_nobody = bool(harms) and "people" not in themes.values()
    for name, section in themes.items():
        if section != "people":
            yield f"theme {name}", _THEME
        if is_about_nobody:
            yield f"themes nobody {name}", _PAIR
        for harm in harms:
            if harm != name:
                yield f"themes {harm} {name}", _PAIR
                yield f"themes {harm} {section}", _PAIR
                yield f"themes harms {name}", _PAIR


def signs_of(text: str, morphemes: Sequence[Morpheme]) -> dict[str, float]:
    """Each sign with its strength. Letters catch what is misspelt or typed without spaces."""
    forms = [f"{one.form}/{one.tag[0]}" for one in morphemes if not one.tag.startswith("SF")]
    letters = "".join(filter(str.isalpha, text.lower()))
    runs = {letters[at : at + size] for size in (2, 3) for at in range(len(letters) - size + 1)}
    return {
        **{f"letters {run}": _LETTERS for run in runs},
        **{f"morpheme {form}": _MORPHEME for form in forms},
        **{f"morphemes {one} {other}": _MORPHEME for one, other in itertools.pairwise(forms)},
        **dict(_theme_signs(themes_of(text, morphemes))),
    }
