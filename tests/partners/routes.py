from apps.partners.actions import create_webhook
from apps.partners.models import Delivery
from tests.support.routes import SECRET, Route

# No route has a body, and the planted webhook is switched off, so the walk sends nothing anywhere.
ROUTES = [
    Route(name)
    for page in ("webhooks", "webhook", "webhook-rotate", "webhook-ping", "delivery-resend")
    for name in (page, f"api-{page}")
] + [Route("webhook-delete"), Route("api-deliveries")]


def plant(school):
    with school.scope():
        url = f"{school.site}/{SECRET}"
        webhook = create_webhook(school.operator, url, ["document.ready"], is_active=False)
        delivery = Delivery.objects.create(webhook=webhook, event=SECRET, payload={})
    return {"webhook_id": webhook.id, "delivery_id": delivery.id}
