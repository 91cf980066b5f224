from apps.checks import checking
from apps.jobs.running import Handler

HANDLERS = {"checks.verify": Handler(checking.verify_text, checking.give_up)}
