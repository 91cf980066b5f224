"""One JSON object for each line of the log, with nothing that a person typed."""

import json
import logging
import os
import traceback
from datetime import UTC, datetime
from typing import Any

from apps.jobs import tracing
from apps.tenants.scope import current_organization_id


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        trace, request = tracing.current(), getattr(record, "request", None)
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            # Django puts the path in these, and a path can be a private link.
            "message": record.getMessage() if request is None else "The request failed",
            "request_id": trace.request_id or getattr(request, "request_id", ""),
            "job_id": trace.job_id,
            "organization_id": _organization_in_scope(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line |= {"error": type(error).__name__, "traceback": _frames(error)}
            # An error's own text can quote a question, a document or a password.
            if os.environ.get("GYOJEONG_LOG_ERROR_TEXT"):
                line["error_text"] = str(error)
        return json.dumps({name: value for name, value in line.items() if value != ""}, default=str)


def _frames(error: BaseException) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)
    return [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]


def _organization_in_scope() -> str:
    try:
        return str(current_organization_id())
    except LookupError:
        return ""
