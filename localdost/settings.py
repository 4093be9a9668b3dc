"""Django's settings. Everything that an operator may change comes from the environment."""

import re
from typing import Any

from localdost.base import environment
from localdost.base.keys import key
from localdost.base.paths import asset, home
from localdost.base.queue import cluster_settings
from reviews.engine import limits
from reviews.engine.redact import redact

DEBUG = False
SECRET_KEY = key("django")

_public = environment.public_url()
LOCALDOST_URL: str = _public.geturl()
ALLOWED_HOSTS = [
    re.sub(r":\d+$", "", host)  # Django compares names without their ports
    for host in (
        "localhost",
        "127.0.0.1",
        "[::1]",
        _public.netloc,
        *environment.hosts("LOCALDOST_ALLOWED_HOSTS"),
    )
]
CSRF_TRUSTED_ORIGINS = [LOCALDOST_URL]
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
    "localdost.ui.ids.ImpossibleIdMiddleware",
    "reviews.refusals.RefusalMiddleware",
    "localdost.accounts.throttle.PageWriteMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "localdost.urls"
FORM_RENDERER = "localdost.ui.forms.Renderer"
_WITH_TAGS = (
    "checklist",
    "diff",
    "drafts",
    "github",
    "observations",
    "runs",
    "tests",
    "walkthroughs",
    "watches",
)
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [asset("templates")],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["localdost.ui.tags", "reviews.filters"],
            "libraries": {feature: f"reviews.features.{feature}.tags" for feature in _WITH_TAGS},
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
    "default": environment.database()
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": home("localdost.sqlite3")}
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

Q_CLUSTER = cluster_settings()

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

DATA_UPLOAD_MAX_MEMORY_SIZE = limits.MAX_BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.MAX_FORM_FIELDS
DATA_UPLOAD_MAX_NUMBER_FILES = 0  # or anybody could fill the disk through the sign-in form
MAX_WRONG_PASSWORDS = limits.MAX_WRONG_PASSWORDS
MAX_WRONG_PASSWORDS_FROM_ADDRESS = limits.MAX_WRONG_PASSWORDS_FROM_ADDRESS
MAX_TOKENS = limits.MAX_TOKENS

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "reviews.api.access.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["localdost.accounts.throttle.Throttle"],
    "DEFAULT_THROTTLE_RATES": {
        "read": f"{environment.number('LOCALDOST_API_READS', limits.READS_PER_MINUTE, 1, 100_000)}/minute",
        "write": f"{environment.number('LOCALDOST_API_WRITES', limits.WRITES_PER_MINUTE, 1, 100_000)}/minute",
    },
    "DEFAULT_PARSER_CLASSES": ["reviews.api.bodies.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "reviews.api.bodies.IgnoreAcceptHeader",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "reviews.api.paging.IdPagination",
    "DEFAULT_SCHEMA_CLASS": "reviews.api.openapi.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "reviews.api.errors.handle_exception",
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
    "POSTPROCESSING_HOOKS": ["reviews.api.openapi.add_error_shape"],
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
LOCALDOST_PUSH_HOSTS = environment.hosts("LOCALDOST_PUSH_HOSTS")
LOCALDOST_DIGEST_HOUR = environment.number("LOCALDOST_DIGEST_HOUR", 8, 0, 23)
LOCALDOST_METRICS_TOKEN = environment.text("LOCALDOST_METRICS_TOKEN")
LOCALDOST_KEEP_DAYS = environment.number("LOCALDOST_KEEP_DAYS", 90, 0, 99_999)
LOCALDOST_ARTIFACTS = environment.artifact_store()

TIME_ZONE = environment.time_zone()
USE_I18N = False

_log_level = environment.choice("LOCALDOST_LOG_LEVEL", "warning", ("info", "warning", "error")).upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacted": {"()": "localdost.base.logs.RedactingFormatter", "redact": redact}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacted"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        **{package: {"level": _log_level} for package in ("localdost", "reviews", "watches")},
    },
}
