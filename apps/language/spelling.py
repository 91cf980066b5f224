"""The words that a mistyped Korean word could have been."""

from collections.abc import Iterator

_FIRST_SYLLABLE, _SYLLABLES = 0xAC00, 11172
_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
# Letters that sound alike, or share a key on a phone.
_ALIKE = (
    (_INITIALS, ("ㄱㄲ", "ㄷㄸ", "ㅂㅃ", "ㅅㅆ", "ㅈㅉ")),
    (_VOWELS, ("ㅐㅔ", "ㅔㅖ", "ㅒㅖ", "ㅙㅚㅞ", "ㅏㅑ", "ㅓㅕ", "ㅗㅛ", "ㅜㅠ", "ㅢㅣ")),
    (_FINALS, ("ㄱㄲ", "ㄴㅇ", "ㄴㅁ", "ㅅㅆ")),
)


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
