from datetime import timedelta

from apps.jobs.running import Handler
from apps.partners import delivering

HANDLERS = {
    "partners.deliver": Handler(delivering.deliver, delivering.give_up),
    "partners.forget": Handler(
        delivering.forget_old_deliveries, every=timedelta(days=1), offset=timedelta(hours=4)
    ),
}
