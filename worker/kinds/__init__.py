"""Which function does each kind of job, in one module for each app.

Kinds are stored in job rows, so they never change.
"""

import pkgutil
from importlib import import_module

from apps.jobs.running import Handler

HANDLERS: dict[str, Handler] = {
    kind: handler
    for module in pkgutil.iter_modules(__path__)
    for kind, handler in import_module(f"{__name__}.{module.name}").HANDLERS.items()
}
