"""`Idempotency-Key`: a POST that is sent again gets its first reply, and creates nothing more.

The request first claims its key with a row. Its first audited write marks that row in the same
transaction, and fails if the row is gone. So an unmarked claim can always be handed to a retry, and
a marked one never is, wherever the first process died.
"""

import base64
import hashlib
import json
import re
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.core.files import File
from django.db.models import Q, QuerySet, UUIDField, Value
from django.db.models.functions import Coalesce
from django.dispatch import receiver
from django.http import HttpResponseBase, QueryDict
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from apps.tenants import audit
from apps.tenants.models import ApiKey, AuditEntry, IdempotentRequest
from apps.tenants.refusals import Refusal

HEADER = "Idempotency-Key"
PATTERN = r"^[!-~]([ -~]{0,253}[!-~])?$"
KEPT = timedelta(hours=24)
# Longer than a request may wait for its job.
ABANDONED = timedelta(minutes=3)

_current: ContextVar["Claim | None"] = ContextVar("idempotent_request", default=None)


class Replay(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


class _InProgress(Refusal):
    def __init__(self) -> None:
        message = _("같은 Idempotency-Key의 요청을 아직 처리하고 있습니다.")
        super().__init__("idempotency_in_progress", message, 409)
        self.headers["Retry-After"] = "1"


class Claim:
    """Entering raises Replay or a Refusal unless this request is the one to do the work."""

    def __init__(self, key: ApiKey, request: Request) -> None:
        given = request.headers[HEADER]
        if not re.fullmatch(PATTERN, given):
            raise Refusal(
                "invalid", _("Idempotency-Key는 1자에서 255자 사이의 ASCII 문자여야 합니다.")
            )

        def derived(use: str, text: str = "") -> bytes:
            return salted_hmac(use, f"{key.id}:{given}:{text}", algorithm="sha256").digest()

        self._lookup = {"key": key, "digest": derived("idempotency.lookup").hex()}
        self._fingerprint = derived("idempotency.request", _described(request)).hex()
        self._cipher = Fernet(base64.urlsafe_b64encode(derived("idempotency.reply")))

    def __enter__(self) -> "Claim":
        now, rows = timezone.now(), IdempotentRequest.objects
        abandoned = Q(created_at__lt=now - ABANDONED, subject_id=None, status=None)
        rows.filter(Q(created_at__lt=now - KEPT) | (abandoned & Q(**self._lookup))).delete()
        row, ours = rows.get_or_create(**self._lookup, defaults={"fingerprint": self._fingerprint})
        if not ours:
            raise self._instead_of_work(row)
        self.row: QuerySet[IdempotentRequest] = rows.filter(id=row.id)
        self._token = _current.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        _current.reset(self._token)
        self.row.filter(subject_id=None, status=None).delete()

    def keep(self, response: HttpResponseBase) -> None:
        """A refusal that changed nothing is not kept, so that the same key can be tried again."""
        if isinstance(response, Response):
            row = self.row if response.status_code < 400 else self.row.exclude(subject_id=None)
            reply = self._cipher.encrypt(json.dumps(response.data, cls=JSONEncoder).encode())
            row.update(status=response.status_code, reply=reply.decode())

    def _instead_of_work(self, row: IdempotentRequest) -> Exception:
        if row.fingerprint != self._fingerprint:
            message = _("이 Idempotency-Key는 내용이 다른 요청에 이미 쓰였습니다.")
            return Refusal("idempotency_key_reused", message, 422)
        if row.status:
            body = json.loads(self._cipher.decrypt(row.reply))
            return Replay(Response(body, row.status, headers={"Idempotent-Replayed": "true"}))
        if row.created_at > timezone.now() - ABANDONED:
            return _InProgress()
        message = _("이 요청은 처리되었지만 응답이 남지 않았습니다. 대상의 ID: %(id)s")
        return Refusal("idempotency_reply_lost", message % {"id": row.subject_id}, 409)


@receiver(audit.recorded)
def _mark_written(entry: AuditEntry, **signal: Any) -> None:
    if claim := _current.get():
        subject = Value(entry.subject_id or entry.id, UUIDField())
        if not claim.row.update(subject_id=Coalesce("subject_id", subject)):
            raise _InProgress


def _described(request: Request) -> str:
    """The same for the same request, whatever its multipart boundary or order of fields."""
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    return json.dumps([request.get_full_path(), data], sort_keys=True, default=_described_file)


def _described_file(file: File[Any]) -> list[str | None]:
    digest = hashlib.sha256()
    for part in file.chunks():
        digest.update(part)
    file.seek(0)
    return [file.name, digest.hexdigest()]
