"""How much one file may ask of any reader. Each is far above what a school's largest file needs."""

MOST_CHARACTERS = 30_000_000
MOST_CELLS = 2_000_000
MOST_UNPACKED_BYTES = 1024**3
# Parts of one HWPX or Office file.
MOST_PARTS = 20_000
