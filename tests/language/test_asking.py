import pytest

from apps.language import asking


@pytest.mark.parametrize("wanted", [asking.DAY, asking.CLOCK], ids=lambda wanted: wanted.name)
def test_a_number_of_times_is_no_time(wanted):
    assert not wanted.is_given("등록금을 4회까지 나누어 낼 수 있다.")
    assert wanted.is_given("오후 4시까지 낸다.")
