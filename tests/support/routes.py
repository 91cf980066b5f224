"""How an app declares its routes to the walk in tests/tenants/test_every_route.py.

tests/<app>/routes.py has a list `ROUTES`. Where its routes take ids it also has `plant(school)`,
which stores something that only the school's owner or staff may read, with `SECRET` in its text,
and returns the ids by their names in the URL.
"""

from dataclasses import dataclass, field

SECRET = "대외비암호문"


@dataclass(frozen=True)
class Route:
    name: str
    students: tuple[str, ...] = ()
    """The methods that a student may use. They must still get no secret."""
    data: dict = field(default_factory=dict)
    """A valid body or query, so that the request gets as far as the access check."""
    ids: dict[str, str] = field(default_factory=dict)
    """URL parameters whose planted id has another name."""
    public: bool = False
    """Needs no sign-in or key. It must still give no secret."""
