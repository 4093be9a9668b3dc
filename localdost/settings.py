"""Django's settings. Everything that an operator may change comes from the environment."""

from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ

from localdost.keys import key
from localdost.paths import asset, home
from reviews.engine.errors import InputError

env = environ.Env()

DEBUG = False
SECRET_KEY = key("django")

# The address at which people reach this server. `serve` fills in its own when none is given.
LOCALDOST_URL: str = (env.str("LOCALDOST_URL", "") or "http://127.0.0.1:8000").rstrip("/")
_public = urlsplit(LOCALDOST_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("LOCALDOST_ALLOWED_HOSTS", default=[])]
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^(health|health/worker|metrics)$"]  # monitors ask the server's own port
    # HSTS for subdomains, and its preloading, bind the whole domain: that is its owner's choice.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_filters",
    "django_htmx",
    "django_q",
    "localdost.accounts",
    "localdost.ui",
    "watches",
    "reviews",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "localdost.ui.middleware.page_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "localdost.accounts.access.SignInRequiredMiddleware",
    "localdost.ids.ImpossibleIdMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "localdost.urls"
FORM_RENDERER = "localdost.ui.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [asset("templates")],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["localdost.ui.templatetags.ui"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [asset("static")]
WHITENOISE_USE_FINDERS = True  # so there is no collectstatic step

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": home("localdost.sqlite3")}
}
DATABASES["default"].update(CONN_MAX_AGE=60, CONN_HEALTH_CHECKS=True)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, a transaction that reads and then writes fails at once when another is writing.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;",
    }
    # A file, because threads cannot share an in-memory database while they write.
    DATABASES["default"]["TEST"] = {"NAME": home("test.sqlite3")}


def _queue(workers: int, minutes: int) -> dict[str, int]:
    # A task's lease starts while it still waits behind two others, and is never renewed.
    return {"workers": workers, "timeout": minutes * 60, "retry": minutes * 60 * 4}


Q_CLUSTER: dict[str, Any] = {
    "name": "reviews",
    **_queue(env.int("LOCALDOST_WORKERS", 2), minutes=45),
    "ALT_CLUSTERS": {
        "tests": _queue(env.int("LOCALDOST_TEST_WORKERS", 1), minutes=180),
        "chores": _queue(3, minutes=45),  # polls, GitHub and notifications, which must not wait for a model
    },
    "queue_limit": 1,
    "max_attempts": 1,
    "ack_failures": True,
    "catch_up": False,
    "daemonize_workers": False,
    "save_limit": -1,
    **({"redis": env.str("REDIS_URL")} if env.str("REDIS_URL", "") else {"orm": "default"}),
}

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "runs"
# Cookies ignore ports, so the usual names would clash with any other Django site on this host.
SESSION_COOKIE_NAME = "localdost_session"
CSRF_COOKIE_NAME = "localdost_csrf"
SESSION_COOKIE_AGE = 30 * 24 * 3600
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "reviews.api.frame.access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["reviews.api.frame.access.Throttle"],
    "DEFAULT_THROTTLE_RATES": {
        "read": f"{env.int('LOCALDOST_API_READS', 600)}/minute",
        "write": f"{env.int('LOCALDOST_API_WRITES', 120)}/minute",
    },
    "DEFAULT_PARSER_CLASSES": ["reviews.api.frame.bodies.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "reviews.api.frame.bodies.OneFormat",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "reviews.api.frame.paging.ById",
    "DEFAULT_SCHEMA_CLASS": "reviews.api.frame.openapi.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "reviews.api.frame.errors.explain",
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "localdost",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["reviews.api.frame.openapi.add_error_shape"],
}
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    # In files, so that the web processes count together and a read never waits for the database's writer.
    "throttles": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": home("throttles"),
    },
}

# Hosts on a private network that may receive notifications, each as host or host:port.
LOCALDOST_PUSH_HOSTS: list[str] = env.list("LOCALDOST_PUSH_HOSTS", default=[])
LOCALDOST_DIGEST_HOUR: int = env.int("LOCALDOST_DIGEST_HOUR", 8)
if LOCALDOST_DIGEST_HOUR not in range(24):
    raise InputError("LOCALDOST_DIGEST_HOUR must be an hour from 0 to 23.")

LOCALDOST_METRICS_TOKEN: str = env.str("LOCALDOST_METRICS_TOKEN", "").strip()
_keep_days = env.str("LOCALDOST_KEEP_DAYS", "").strip() or "90"
if not (_keep_days.isdecimal() and len(_keep_days) <= 5):
    raise InputError("LOCALDOST_KEEP_DAYS must be a number of days up to 99999, or 0 to keep everything.")
LOCALDOST_KEEP_DAYS = int(_keep_days)

TIME_ZONE = env.str("LOCALDOST_TIME_ZONE", "") or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (LookupError, ValueError, OSError):
    raise InputError("LOCALDOST_TIME_ZONE must name a time zone, such as Europe/Berlin.") from None
USE_I18N = False

_log_level = env.str("LOCALDOST_LOG_LEVEL", "").upper() or "WARNING"
if _log_level not in ("INFO", "WARNING", "ERROR"):
    raise InputError("LOCALDOST_LOG_LEVEL must be info, warning or error.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacted": {"()": "localdost.logs.RedactingFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacted"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        **{package: {"level": _log_level} for package in ("localdost", "reviews", "watches")},
    },
}
