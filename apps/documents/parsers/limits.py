"""How much one file may ask of a parser. Each is far above what a school's largest file needs."""

MOST_PAGES = 5000
MOST_CHARACTERS = 30_000_000
MOST_UNPACKED_BYTES = 1024**3
# Parts of one HWPX or Office file, or files of one archive with those of the archives inside it.
MOST_PARTS = 20_000
MOST_FILES = 2000
DEEPEST_ARCHIVE = 3
MOST_CELLS = 2_000_000
MOST_PIXELS = 150_000_000
MEMORY_BYTES = 4 * 1024**3
SECONDS = 60 * 60
# OCR stops early enough for the pages that were read to be kept. The rest are listed as unread.
OCR_SECONDS = 45 * 60
