"""The jobs that sign and send a delivery, and that forget old ones."""

import json
import time
from datetime import timedelta
from http import HTTPStatus

import standardwebhooks
from django.utils import timezone

from apps.jobs.running import Run
from apps.partners import outbox, sending
from apps.partners.models import Attempt, Delivery, Problem, Webhook
from apps.tenants import audit

# About three days in all, which outlasts a receiver that is down over a weekend.
RETRY_PAUSES = (
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (1, 5, 30)),
    *(timedelta(hours=hours) for hours in (2, 6, 12, 24, 24)),
)
BOTH_SECRETS_SIGN_FOR = timedelta(days=1)
LOG_KEPT_FOR = timedelta(days=30)


def deliver(run: Run) -> None:
    deliveries = Delivery.objects.filter(id=run.subject_id)
    delivery = deliveries.select_related("webhook").filter(webhook__is_active=True).first()
    if not delivery:
        with run.finishing():
            give_up(run)
        return
    body, started = json.dumps(delivery.payload, separators=(",", ":")), time.monotonic()
    outcome = sending.post(delivery.webhook.url, _headers(delivery, body), body.encode())
    with run.finishing():
        Attempt.objects.create(
            delivery=delivery,
            status_code=outcome.status_code,
            problem=outcome.problem,
            milliseconds=round(1000 * (time.monotonic() - started)),
        )
        failures = run.job.payload["failures"]
        if not outcome.problem:
            deliveries.update(status=Delivery.Status.DELIVERED, next_try_at=None)
        elif outcome.status_code == HTTPStatus.GONE:
            Webhook.objects.filter(id=delivery.webhook_id).update(is_active=False)
            audit.record(None, "webhook.switched_off", delivery.webhook_id)
            give_up(run)
        elif outcome.problem == Problem.REFUSED_ADDRESS:
            # We refused it ourselves, and would at every later try.
            give_up(run)
        elif failures < len(RETRY_PAUSES):
            outbox.schedule(delivery, failures + 1, RETRY_PAUSES[failures])
        else:
            give_up(run)


def give_up(run: Run) -> None:
    deliveries = Delivery.objects.filter(id=run.subject_id)
    deliveries.update(status=Delivery.Status.FAILED, next_try_at=None)


def _headers(delivery: Delivery, body: str) -> dict[str, str]:
    webhook, now = delivery.webhook, timezone.now()
    secrets = [webhook.secret]
    if webhook.rotated_at and now < webhook.rotated_at + BOTH_SECRETS_SIGN_FOR:
        secrets.append(webhook.previous_secret)
    signatures = (standardwebhooks.Webhook(s).sign(str(delivery.id), now, body) for s in secrets)
    return {
        "Content-Type": "application/json",
        "User-Agent": "Gyojeong",
        "webhook-id": str(delivery.id),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }


def forget_old_deliveries(run: Run) -> None:
    old = Delivery.objects.filter(created_at__lt=timezone.now() - LOG_KEPT_FOR)
    with run.finishing():
        old.exclude(status=Delivery.Status.PENDING).delete()
