"""Which way a limit runs: 이상 or 이하, 전 or 후."""

import re
from dataclasses import replace

from apps.language.values.kinds import Bound, Kind, Side, Value

_NEAR = 24
_PARTICLE = r"\s?(?:[이가을를은는도]|보다|으로|의)?\s?(?:각각\s)?"
_DENIED = r"[가-힣]{0,3}\s?(?:수\s?[는가]?\s?없|않|아니|못|안\s?[되된됩돼])"
_FOLLOWING_BOUNDS = [
    (re.compile(f"{_PARTICLE}(?:{words})", re.IGNORECASE), bound)
    for words, bound in (
        (rf"(?:초과|넘)(?:(?:하여|해서?|게|겨서?|어서?)\s[가-힣]{{1,6}})?{_DENIED}", Bound.CEILING),
        (r"이상\s[가-힣]{1,6}\s?수\s?없", None),
        (rf"(?:미만|미달){_DENIED}", Bound.FLOOR),
        (r"이상", Bound.AT_LEAST),
        (r"초과", Bound.ABOVE),
        (r"이하|이내", Bound.AT_MOST),
        (r"미만", Bound.BELOW),
        (r"넘|많|높|or more|or (?:above|older|longer|higher)", Bound.FLOOR),
        (
            r"의?\s?기간\s?(?:내|이내|안)|안에|안으로|내에|내로|범위|한도|안\s?[되된]|못\s?미|적[게은으]|낮|or (?:less|fewer|younger)",
            Bound.CEILING,
        ),
    )
]
_PRECEDING_BOUNDS = [
    (re.compile(rf"(?:{words})\s?(?:[연주월만]\s)?$", re.IGNORECASE), bound)
    for words, bound in (
        (
            r"최대한?|최장|최고|길게는|많게는|길어도|많아야|at most|up to|within|no[t]? (?:more than|exceed(?:ing)?)|maximum of",
            Bound.CEILING,
        ),
        (
            r"최소한?|최저|적어도|짧게는|적게는|at least|no[t]? (?:less|fewer) than|minimum of",
            Bound.FLOOR,
        ),
        (r"more than|\bover|\babove", Bound.FLOOR),
        (r"(?:less|fewer) than|\bunder|\bbelow", Bound.CEILING),
    )
]
_BEFORE = re.compile(
    r"\s?(?:이전|전(?![가-힣])|전(?:까지|부터|(?=[에의이인으]))|앞|before|prior|in advance|earlier)",
    re.IGNORECASE,
)
_AFTER = re.compile(
    rf"{_PARTICLE}(?:이후|후|뒤|지[난나날]|경과|after|later)(?!{_DENIED}|[가-힣]?\s전)",
    re.IGNORECASE,
)
_COUNTED_BACK = re.compile(r"(?:\s전|이전|\bbefore|\bby|\buntil)\s?$", re.IGNORECASE)
_COUNTED_ON = re.compile(r"(?:후|뒤|부터|\bafter)\s?$", re.IGNORECASE)
_ELAPSED = re.compile(rf"{_PARTICLE}(?:지[난나]|경과[한하된])[가-힣]*\s(?:이?후|뒤|다음|날)")


def directed(value: Value, text: str) -> Value:
    """`value` with the direction that the words around it give it."""
    before, after = (
        text[max(0, value.start - _NEAR) : value.start],
        text[value.end : value.end + _NEAR],
    )
    bound, side, lead, tail = None, None, "", ""
    for pattern, meaning in _PRECEDING_BOUNDS:
        if found := pattern.search(before):
            bound, lead = meaning, found[0]
            break
    for pattern, following in _FOLLOWING_BOUNDS:
        if found := pattern.match(after):
            bound, tail = following, found[0]
            break
    if value.kind in (Kind.PERIOD, Kind.DATE, Kind.TIME):
        if found := _BEFORE.match(after):
            side, tail = Side.BEFORE, found[0]
        elif found := _AFTER.match(after):
            side, tail = Side.AFTER, found[0]
        elif found := _COUNTED_BACK.search(before):
            side, lead = Side.BEFORE, found[0]
        elif value.kind is Kind.PERIOD and (found := _COUNTED_ON.search(before)):
            side, lead = Side.AFTER, found[0]
    if value.kind in (Kind.DATE, Kind.TIME):
        bound = None
        if found := re.match(r"\s?(?:\(.\))?\s?(?:(까지)|부터)", after):
            side, tail = Side.BEFORE if found[1] else Side.AFTER, found[0]
    elif not bound and after.startswith("까지"):
        bound, tail = Bound.CEILING, "까지"
    elif found := _ELAPSED.match(after):
        bound, tail = Bound.FLOOR, found[0]
    if bound in (Bound.FLOOR, Bound.CEILING) and re.search(r"[넘많높낮않못없]$", tail):
        tail += re.split(r"[^가-힣]", after[len(tail) :])[0]
    return replace(value, bound=bound, side=side, phrase=f"{lead}{value.text}{tail}".strip())


def runs_against(claimed: Value, found: Value) -> bool:
    if claimed.side and found.side and claimed.side is not found.side:
        return True
    return bool(claimed.bound and found.bound and claimed.bound.conflicts_with(found.bound))
