from datetime import timedelta

from apps.jobs.running import Handler
from apps.operations import deleting, exports, housekeeping

HANDLERS = {
    "operations.export": Handler(exports.make_export, exports.give_up),
    "operations.delete": Handler(deleting.delete_organization),
    "operations.tidy": Handler(
        housekeeping.tidy, every=timedelta(days=1), offset=timedelta(hours=4)
    ),
}
