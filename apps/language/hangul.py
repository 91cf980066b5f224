"""The arithmetic of Hangul syllables: final consonants, particles that fit, and likely typos."""

import re
from collections.abc import Iterator

_FIRST_SYLLABLE, _SYLLABLES = 0xAC00, 11172
_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
# Letters that sound alike, or share a key on a phone.
_ALIKE = (
    (_INITIALS, ("ㄱㄲ", "ㄷㄸ", "ㅂㅃ", "ㅅㅆ", "ㅈㅉ")),
    (_VOWELS, ("ㅐㅔ", "ㅔㅖ", "ㅒㅖ", "ㅙㅚㅞ", "ㅏㅑ", "ㅓㅕ", "ㅗㅛ", "ㅜㅠ", "ㅢㅣ", "ㅟㅣ")),
    (_FINALS, ("ㄱㄲ", "ㄴㅇ", "ㄴㅁ", "ㅅㅆ")),
)
# After a consonant, then after a vowel.
_PARTICLES = (
    ("은", "는"),
    ("이", "가"),
    ("을", "를"),
    ("과", "와"),
    ("으로", "로"),
    ("이랑", "랑"),
    ("이나", "나"),
    ("이란", "란"),
)
# The last syllable of each digit and letter as it is read aloud.
_READ_AS = dict(zip("0123456789LMNR", "영일이삼사오육칠팔구엘엠엔알", strict=True))
# A particle follows the word before a closing aside: 수강료(월)는.
_UNSPOKEN_END = re.compile(r"\s?\([^()]{0,80}\)$|[^\w)]{1,20}$")


def final_of(syllable: str) -> str:
    """Its final consonant. Empty if it has none, or is no Hangul."""
    code = ord(syllable) - _FIRST_SYLLABLE
    return _FINALS[code % len(_FINALS)].strip() if 0 <= code < _SYLLABLES else ""


def with_final(syllable: str, final: str) -> str:
    """A Hangul syllable with this final consonant, or with none, in place of its own."""
    own = _FINALS.index(final_of(syllable) or " ")
    return chr(ord(syllable) - own + _FINALS.index(final or " "))


def fitting(word: str, particle: str) -> str:
    """The form of a particle that fits the word, given either. A single form comes back as it is."""
    pair = next((pair for pair in _PARTICLES if particle in pair), None)
    if not pair:
        return particle
    last = (_UNSPOKEN_END.sub("", word) or word)[-1].upper()
    final = final_of(_READ_AS.get(last, last))
    return pair[1] if not final or (final == "ㄹ" and pair[1] == "로") else pair[0]


def respellings(word: str) -> Iterator[str]:
    """Each word that differs from this one in one easily confused letter."""
    for place, syllable in enumerate(word):
        code = ord(syllable) - _FIRST_SYLLABLE
        if not 0 <= code < _SYLLABLES:
            continue
        step = _SYLLABLES
        for letters, groups in _ALIKE:
            step //= len(letters)
            own = code // step % len(letters)
            for other in "".join(group for group in groups if letters[own] in group):
                if shift := (letters.index(other) - own) * step:
                    yield word[:place] + chr(ord(syllable) + shift) + word[place + 1 :]


def is_inflection(syllable: str, of: str) -> bool:
    """Whether an ending can turn a stem's last syllable into this one: 리 into 려 or 립."""
    size = len(_FINALS) * len(_VOWELS)
    return (ord(syllable) - _FIRST_SYLLABLE) // size == (ord(of) - _FIRST_SYLLABLE) // size
