from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "apps.search"

    def ready(self) -> None:
        from apps.search.amendments import linking
        from apps.tenants import audit

        audit.recorded.connect(linking.notice_change)
