"""Something of every app in one school, from what each declares in tests/<app>/routes.py."""

from importlib import import_module
from pathlib import Path

MODULES = [
    import_module(f"tests.{path.parent.name}.routes")
    for path in sorted(Path(__file__).parents[1].glob("*/routes.py"))
    if path.parent.name != "support"
]
DECLARED = {route.name: route for module in MODULES for route in module.ROUTES}


def furnish(school):
    """Returns the planted ids, by their names in the URLs."""
    ids = {}
    for module in MODULES:
        planted = module.plant(school) if hasattr(module, "plant") else {}
        assert not planted.keys() & ids.keys()
        ids |= planted
    school.settle()
    return ids
