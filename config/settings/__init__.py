"""Django settings. The launcher supplies the environment; docs/configuration.md lists it."""

import hashlib
import os
from pathlib import Path

import dj_database_url
import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from config.settings import api, people
from config.settings.api import *  # noqa: F403
from config.settings.people import *  # noqa: F403

django_stubs_ext.monkeypatch()


def _required(name: str) -> str:
    if value := os.environ.get(name):
        return value
    raise ImproperlyConfigured(f"{name} is not set. ./run and ./run manage set it for you.")


def _list(name: str) -> list[str]:
    return [item.strip() for item in os.environ.get(name, "").split(",") if item.strip()]


ROOT = Path(__file__).resolve().parents[2]
HOME = Path(_required("GYOJEONG_HOME"))
PRODUCTION = os.environ.get("GYOJEONG_ENV") == "production"
SECRET_KEY = _required("GYOJEONG_SECRET_KEY")
REDIS_URL = _required("REDIS_URL")
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *_list("GYOJEONG_ALLOWED_HOSTS")]

INSTALLED_APPS = [
    *(f"apps.{found.parent.name}" for found in sorted(ROOT.glob("apps/*/urls.py"))),
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.postgres",
    *people.PEOPLE_APPS,
    *api.API_APPS,
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "config.middleware.choose_language",
    "config.middleware.harden",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    *people.PEOPLE_MIDDLEWARE,
]

ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "apps.tenants.pages.page_context",
            ],
        },
    }
]

# Data

DATABASES = {"default": dj_database_url.parse(_required("DATABASE_URL"), conn_health_checks=True)}
DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
# Set only for the owner's connection: the role that `migrate` then grants the tables to.
APP_ROLE = os.environ.get("GYOJEONG_APP_ROLE", "")
if os.environ.get("GYOJEONG_POOL"):
    # Servers set this. Their threads come and go, so connections are borrowed rather than opened.
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "min_size": 1,
        "max_size": 32,
        "timeout": 20,
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}
}
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        # The layer blocks for 5 s, which is also redis-py's default timeout.
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 15}]},
    }
}

MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
MAX_UPLOAD_BYTES = 200 * 1024 * 1024
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024

STATIC_URL = "/static/"
STATICFILES_DIRS = [ROOT / "static"]
SERVESTATIC_USE_FINDERS = True

# Mail and cookies

# The start of every link that leaves the site, as in a mail. It has no trailing slash.
BASE_URL = (
    os.environ.get("GYOJEONG_BASE_URL")
    or f"http://127.0.0.1:{os.environ.get('GYOJEONG_PORT') or 8000}"
).rstrip("/")
EMAIL_HOST = os.environ.get("GYOJEONG_SMTP_HOST", "")
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if EMAIL_HOST else 'filebased'}.EmailBackend"
EMAIL_FILE_PATH = HOME / "mail"
EMAIL_PORT = int(os.environ.get("GYOJEONG_SMTP_PORT") or 587)
EMAIL_HOST_USER = os.environ.get("GYOJEONG_SMTP_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("GYOJEONG_SMTP_PASSWORD", "")
_SMTP_SECURITY = os.environ.get("GYOJEONG_SMTP_SECURITY") or "starttls"
if _SMTP_SECURITY not in ("starttls", "tls", "none"):
    raise ImproperlyConfigured("GYOJEONG_SMTP_SECURITY must be starttls, tls or none.")
EMAIL_USE_TLS, EMAIL_USE_SSL = _SMTP_SECURITY == "starttls", _SMTP_SECURITY == "tls"
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = os.environ.get("GYOJEONG_MAIL_FROM") or "Gyojeong <no-reply@localhost>"

# Browsers share cookies between ports, so instances on one machine need names of their own.
_INSTANCE = hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"session_{_INSTANCE}"
CSRF_COOKIE_NAME = f"csrf_{_INSTANCE}"
CSRF_COOKIE_HTTPONLY = True
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PRODUCTION

# Language. Messages are written in Korean and translated in locale/.

LANGUAGE_CODE = "ko"
LANGUAGES = [("ko", "한국어"), ("en", "English")]
LOCALE_PATHS = [HOME / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "Asia/Seoul"
USE_TZ = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
