"""What a document may ask for, besides what `apps.files.limits` allows any file."""

MOST_PAGES = 5000
# Files of one archive with those of the archives inside it.
MOST_FILES = 2000
DEEPEST_ARCHIVE = 3
MOST_PIXELS = 150_000_000
MEMORY_BYTES = 4 * 1024**3
SECONDS = 60 * 60
# OCR stops early enough for the pages that were read to be kept. The rest are listed as unread.
OCR_SECONDS = 45 * 60
