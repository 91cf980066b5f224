"""Numbers in digits and in Korean and English words."""

import re
from fractions import Fraction

_SINO = {digit: value for value, digit in enumerate("일이삼사오육칠팔구", 1)}
_SMALL = {"십": 10, "백": 100, "천": 1000}
_LARGE = {"만": 10**4, "억": 10**8, "조": 10**12}
_NATIVE_TENS = {
    "열": 10,
    "스물": 20,
    "스무": 20,
    "서른": 30,
    "마흔": 40,
    "쉰": 50,
    "예순": 60,
    "일흔": 70,
    "여든": 80,
    "아흔": 90,
}
_NATIVE_ONES = {
    "한": 1,
    "두": 2,
    "세": 3,
    "석": 3,
    "네": 4,
    "넉": 4,
    "다섯": 5,
    "여섯": 6,
    "일곱": 7,
    "여덟": 8,
    "아홉": 9,
}
_ENGLISH_ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = (
    _NATIVE_TENS
    | _NATIVE_ONES
    | {word: value for value, word in enumerate(_ENGLISH_ONES.split(), 1)}
    | {word: 10 * value for value, word in enumerate(_ENGLISH_TENS.split(), 2)}
)
_ENGLISH_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_WORD = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))

DIGITS = r"\d{1,3}(?:,\d{3}){1,5}(?!\d)(?:\.\d{1,6})?|\d{1,18}(?:\.\d{1,6})?"
_SCALE = r"(?:[십백천]?\s?[만억]|[십백천]|조(?=\s?[원\d]))"
# 1천만, 3만 5천, 1,000만. The particle 만 ("only") never follows a bare figure closely enough to matter.
FIGURES = rf"(?:{DIGITS})(?:\s?{_SCALE}(?:\s?(?:{DIGITS}){_SCALE}){{0,4}}(?:\s?(?:{DIGITS})(?=\s?[원명]))?)?(?: (?a:{'|'.join(_ENGLISH_SCALES)}))?"
SINO = r"(?:[일이삼사오육칠팔구]?[십백천만억]){1,6}[일이삼사오육칠팔구]?"
NATIVE = (
    rf"(?:{'|'.join(_NATIVE_TENS)})(?:\s?(?:{'|'.join(_NATIVE_ONES)}))?|{'|'.join(_NATIVE_ONES)}"
)
ENGLISH = (
    rf"(?:(?:{_ENGLISH_TENS.replace(' ', '|')})(?:[ -](?:{'|'.join(_ENGLISH_ONES.split()[:9])}))?"
    rf"|{_ENGLISH_ONES.replace(' ', '|')})\b(?: (?:{'|'.join(_ENGLISH_SCALES)}))?"
)


def number(written: str) -> Fraction:
    """The value of anything that FIGURES, SINO, NATIVE or ENGLISH matches."""
    written = written.lower()
    head, _, last = written.rpartition(" ")
    if last in _ENGLISH_SCALES:
        return number(head) * _ENGLISH_SCALES[last]
    if _WORD.match(written):
        return Fraction(sum(_WORDS[word] for word in _WORD.findall(written)))
    total = group = Fraction(0)
    pending: Fraction | None = None
    for token in re.findall(rf"{DIGITS}|\S", written):
        if token in _SMALL:
            group, pending = group + (pending or 1) * _SMALL[token], None
        elif token in _LARGE:
            total += (group + (pending or 0) or 1) * _LARGE[token]
            group, pending = Fraction(0), None
        else:
            pending = Fraction(_SINO.get(token) or token.replace(",", ""))
    return total + group + (pending or 0)
