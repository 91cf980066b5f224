"""Tell a Korean person's name from other short words, by its syllables."""

import re

# The hundred or so commonest, which over 99% of people bear.
_SURNAMES = (
    "남궁|황보|제갈|선우|독고|[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구"
    "민진나지엄변채원천방공현함염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예봉경사부태]"
)
_GIVEN = (
    "[가강건결경관광교구국권규균근금기길나난남노누늘다단달담대덕도동두라람랑래려련렬령례로록롬루룡류률리린림"
    "만명모무문미민바백범별병보복봄봉빈빛사산상새샘서석선설섭성세소솔송수숙순슬승시식신아안애양언엘여연열엽영"
    "예오옥온완요용우욱운웅원월유윤율은을음의이익인일임자재전정제조종주준중지진찬창채천철청초춘충치탁태택표필"
    "하학한해향헌혁현형혜호홍화환황회효후훈휘흥희겸]"
)
_MASK = "[○◯OＯ0*＊xX△□]"
# 김민준, 남궁서연, 김○○, 이*연. A name of two syllables is too like any other word.
# 도봉구 and 장애인 are spelt like names.
NAME = re.compile(
    rf"(?!장애)(?:{_SURNAMES})(?:{_GIVEN}{{2}}(?<![구동])|{_MASK}(?:{_MASK}|{_GIVEN}))"
)
# Also 김솔, 학생가 and Minjun Kim; not 교무실, 도서관, 방송부 or 잡곡밥.
_POSSIBLE_NAME = re.compile(
    rf"(?:{_SURNAMES}|학생)\w{{1,3}}(?<![실부과팀처반관터국밥])|[A-Z][a-z-]+(?: [A-Z][a-z-]+){{0,2}}"
)
# 김민준(남), 김민준 학생
_REMARK = re.compile(r"\(.*|\s(?:학생|군|양|님)$")


def is_name(text: str) -> bool:
    return bool(NAME.fullmatch(_bare(text).replace(" ", "")))


def could_be_name(text: str) -> bool:
    """For a cell whose column already says that it holds names."""
    return is_name(text) or bool(_POSSIBLE_NAME.fullmatch(_bare(text)))


def _bare(text: str) -> str:
    return _REMARK.sub("", text).strip()
