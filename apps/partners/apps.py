from django.apps import AppConfig


class PartnersConfig(AppConfig):
    name = "apps.partners"

    def ready(self) -> None:
        from apps.partners.outbox import announce
        from apps.tenants.audit import recorded

        recorded.connect(announce)
