"""Keep a reply of the writing model as a step of its own, so that no later try pays for it again."""

import hashlib
from collections.abc import Callable

from apps.jobs.running import Run
from apps.language.llm.messages import Request


def kept_reply(run: Run, place: str, request: Request, ask: Callable[[], str]) -> str:
    """`place` tells apart the points of a job at which it may send the very same request."""
    # Named for the request too: if the library changed between two tries, the reply is not reused.
    asked = hashlib.sha256(f"{place}\n{request.prompt_version}\n{request.user}".encode())
    return str(run.step(f"reply {asked.hexdigest()[:32]}", ask))
