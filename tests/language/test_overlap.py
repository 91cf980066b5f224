from apps.language.overlap import overlap

COPIED = "촉매는 반응에 필요한 활성화 에너지를 낮춘다"
OWN = "어제 우리 반은 운동장에서 줄다리기를 하며 놀았다"


def test_a_copied_sentence_is_found_whatever_its_spacing():
    text = f"{OWN}. {COPIED}."
    found = overlap(text, [("다른 글", OWN[:5]), ("교과서", COPIED.replace(" ", ", "))])
    assert [(match.source, match.text) for match in found.matches] == [("교과서", COPIED)]
    assert found.share == 19 / 40


def test_shared_terms_are_no_overlap():
    assert overlap(COPIED, [("교과서", "활성화 에너지를 높이는 물질도 있다")]).share == 0


def test_two_sources_of_one_sentence_count_once():
    assert overlap(COPIED, [("가", COPIED), ("나", COPIED)]).share == 1
    assert overlap("", [("가", COPIED)]).share == 0
