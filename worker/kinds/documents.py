from apps.documents import reading
from apps.jobs.running import Handler

HANDLERS = {"documents.read": Handler(reading.read_version, reading.give_up)}
