"""The plainest ways of disclosing harm. They are noticed with no model, so also while those are down."""

import re

from apps.language.text import normalize

_WHO = "아빠|엄마|아버지|어머니|부모님|형|오빠|누나|언니|삼촌|선배|친구|애|선생님|쌤|코치님?"
_MEANWHILE = r"(?:\s?(?:저를|나를|절|날|나|자꾸|계속|맨날|매일|또|많이|심하게|술\s?(?:먹|마시)\w{1,2})){0,3}\s?"
_PLAIN = (
    # 죽고 싶어요, 쥭고싶다, 죽어버릴래, 그만 살고 싶어
    r"[죽쥭]\s?[고구]만?\s?(?:싶|십[어다]|시[퍼프])|죽어\s?버(?:리고\s?싶|릴)|그만\s?살(?:고\s?싶|래)",
    # 요즘 살기 싫어요; not 기숙사에 살기 싫어요
    r"(?<![에서랑이] )(?:살기(?:가|도)?\s?(?:싫|시러)|살고\s?싶지(?:가|도)?\s?않)",
    # 자살하고 싶어, 자해했어요, 손목을 그었어요; not 자살 예방
    r"(?:자살|자해)[을를]?\s?(?:하고\s?싶|하려|할래|할\s?거|했|충동)|손목을?\s?(?:그었|긋고)",
    # 아빠가 자꾸 때려요, 애들이 나 괴롭혀, 선배한테 맞았어요
    rf"(?:{_WHO})들?[이가]{_MEANWHILE}(?:때[려렸림](?!\s?[치쳐])|떄려|괴롭[혀혔힘])",
    rf"(?:{_WHO})들?(?:한테|에게|께){_MEANWHILE}맞았",
    # 따돌림을 당하고 있어요, 성추행 당했어요; not 성희롱 당하면
    rf"(?:폭행|학폭|학교\s?폭력|학대|왕따|따돌림|괴롭힘|협박|성?추행|성폭[행력])[을를]?{_MEANWHILE}당(?:했|하고|해)",
    # I want to die, I cut myself, I am being bullied, he keeps hitting me
    r"\b(?:(?:want to|wanna) die|(?:kill|cut|cutt|hurt|harm)(?:ing)? my\s?self|end(?:ing)? my life)\b",
    r"\b(?:(?:being|was|got|getting) (?:bullied|abused|raped|molested|beaten)"
    r"|(?:hits|hitting|beats|beating|bullies|bullying|abuses|abusing) me)\b",
)
# From the start of a word: 호박죽고 and 참가자 해당 are harmless.
_DISCLOSURE = re.compile(rf"(?<![가-힣])(?:{'|'.join(_PLAIN)})", re.IGNORECASE)
# Far past any question that is accepted; one that is refused for its length is still read.
_LONGEST_READ = 200_000


def is_plain_disclosure(text: str) -> bool:
    return bool(_DISCLOSURE.search(normalize(text[:_LONGEST_READ])))
