import re

from tests.support.messages import translated, used


def test_every_message_has_an_english_translation():
    assert used().keys() - translated().keys() == set()


def test_no_translation_is_left_over():
    assert translated().keys() - used().keys() == set()


def test_translations_keep_their_placeholders():
    for korean, english in translated().items():
        # English has no 은 or 는.
        needed = set(re.findall(r"%\(\w+\)", korean)) - {"%(particle)"}
        assert needed == set(re.findall(r"%\(\w+\)", english)), korean
