from django.apps import AppConfig


class DocumentsConfig(AppConfig):
    name = "apps.documents"

    def ready(self) -> None:
        from apps.documents import late_enrichment
        from apps.tenants import audit

        audit.recorded.connect(late_enrichment.queue_when_allowed)
