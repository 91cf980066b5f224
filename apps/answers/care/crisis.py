"""Notice a question that discloses self-harm, abuse or violence, and say who can help.

Patterns, not a model: this must work at once, even when every other service is down. Showing the
help lines needlessly costs little, so the patterns lean that way.
"""

import re

from django.utils.translation import gettext as _

from apps.language.text import normalize
from apps.tenants.directory import Contact
from apps.tenants.models import Department

# Matched with all spaces removed, since spacing varies most when people are upset.
_SELF_HARM = (
    r"죽고싶|죽고만싶|죽어버리|죽어버릴|죽을래|죽을까|죽으려|죽어야겠|죽는게(?:낫|나을|편)|살기(?:가|도)?싫|살고싶지(?:가|도)?않"
    r"|그만살고|살(?:아갈|아야할)?이유가없|(?:사라지|없어지|사라져버리)고싶|뛰어내리|뛰어내릴|목(?:을)?매|손목을?(?:그|긋)"
    r"|극단적인?(?:선택|생각)|유서를|(?:삶|인생|생|목숨)을?(?:끝내|끊|마감)|수면제를?(?:모으|모아|많이)"
)
_HARMED = (
    r"(?:폭력|폭행|학폭|학대|왕따|따돌림|괴롭힘|협박|추행|희롱|강간|갈취|스토킹|구타|체벌|몰카|불법촬영)[을를도]?"
    r"(?:계속|자꾸|매일|심하게|또|많이)?(?:당[하했해한할]|받[았고아는]|겪)"
    r"|때려요|때려서|때린다|때립니다|때렸|때리[고는]|구타해|두들겨|얻어맞|괴롭혀|괴롭힙|괴롭혔|괴롭히[고는]|따돌려|따돌리[고는]"
    r"|(?:한테|에게|께)(?:서)?\w{0,6}맞(?:았|고|아요|아서|는데|습니다)|맞고(?:살|있|왔|다녀)|협박(?:해|했|하[고는]|합니)"
    r"|(?:몸|가슴|엉덩이|허벅지)[을를]?\w{0,4}만[져졌지]|돈을?\w{0,3}(?:뺏|빼앗|뜯)|죽이겠|죽인다고|죽여버리|죽이고싶|굶겨|감금"
    r"|(?:사진|영상)을?(?:유포|퍼뜨|뿌리|뿌린)|(?:왕따|은따)(?:예요|에요|입니다|인것|인데|를?시[켜키])|학대(?:해|했|하는|합니)"
)
_SQUEEZED = re.compile(f"{_SELF_HARM}|{_HARMED}")
# These two are matched at the start of a word: 참가자 해당 and 신청자 살펴 are harmless.
_WORDS = re.compile(
    r"(?<![가-힣])(?:자살|자해)(?!\s?예방)"
    r"|suicid|kill(?:ing)? my\s?self|(?:want to|wanna) die|end(?:ing)? (?:my life|it all)|self.?harm"
    r"|(?:hurt|cut|harm)(?:t?ing)? my\s?self|n[o']t want to (?:live|be alive)|bullied|abused|raped|molested|assaulted"
    r"|(?:hits?|hitting|beats?|beating|bull(?:y|ies|ying)|abus(?:es|ing)|threaten\w*|touch(?:ed|es|ing)|hurts) me\b",
    re.IGNORECASE,
)
# Far past any question that is accepted; one that is refused for its length is still read.
_LONGEST_READ = 200_000


def discloses_harm(question: str) -> bool:
    text = normalize(question[:_LONGEST_READ])
    return bool(_WORDS.search(text) or _SQUEEZED.search("".join(text.split())))


def help_lines() -> list[Contact]:
    national = [
        Contact(_("자살예방 상담전화"), "109"),
        Contact(_("학교폭력 신고·상담"), "117"),
        Contact(_("청소년 상담전화"), "1388"),
    ]
    return national + [
        Contact.of(office) for office in Department.objects.filter(is_counselling=True)
    ]
