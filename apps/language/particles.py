"""The form of a particle that fits the word before it."""

# After a consonant, then after a vowel.
_PAIRS = (
    ("은", "는"),
    ("이", "가"),
    ("을", "를"),
    ("과", "와"),
    ("으로", "로"),
    ("이랑", "랑"),
    ("이나", "나"),
    ("이란", "란"),
)
_FINALS, _RIEUL = 28, 8


def fitting(word: str, particle: str) -> str:
    """Given either of its forms. One that has a single form comes back as it is."""
    pair = next((pair for pair in _PAIRS if particle in pair), None)
    if not pair:
        return particle
    final = (ord(word[-1]) - ord("가")) % _FINALS
    return pair[final == 0 or (final == _RIEUL and pair[1] == "로")]
