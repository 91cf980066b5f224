"""Django's own Korean formats put 오후 after the time, where no Korean writes it."""

DATETIME_FORMAT = "Y년 n월 j일 H:i"
TIME_FORMAT = "H:i"
