import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews.engine.redact import MASK, redact

RANDOM = "q7Xk2LmP9vR4tY8wZ1aB5cD3eF6gH0jN4sU2"


@pytest.mark.parametrize(
    "template",
    [
        "use ghp_{} here",
        "auth%3Dghp_{}",
        "line\\nsk-ant-api03-{}",
        "sk-ant-api03-{}",
        "stripe(sk_live_{})",
        "postgres://app:{}@db/app",
        "redis://:{}@cache",
        "Authorization: Bearer {}",
        'API_KEY = "{}"',
        'const clientSecret: string = "{}";',
        '"password": "{}",',
        'os.environ.get("SECRET_KEY", "{}")',
        "AWS_SECRET_ACCESS_KEY={}",
        "  db_password: {}  # live",
        "https://example.test/hook?token={}&x=1",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
        '"key": "-----BEGIN PRIVATE KEY-----\\n{}\\n"',
        "+ 12 | {0}{0:.28}",
    ],
)
def test_secrets_are_hidden(template):
    redacted = redact(template.format(RANDOM))

    assert MASK in redacted
    assert RANDOM[:12] not in redacted


@pytest.mark.parametrize("line", ['password = "correcthorse"', "DB_PASSWORD=letmein", "pwd = 'hunter2!'"])
def test_weak_passwords_are_hidden_too(line):
    assert MASK in redact(line)


@pytest.mark.parametrize(
    "line",
    [
        'token = request.headers["X-Token"]',
        "password = form.password",
        '"password": "Password",',
        '"forgotPassword": "Forgot your password?"',
        'resetPassword: "/reset-password"',
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "API_KEY=${API_KEY}",
        "token: string;",
        'fields = ["password", "username"]',
        "postgres://${USER}:${PASSWORD}@db",
        "https://example.test:8000/users/@me",
        "task-management-dashboard-sk-settings-overview-page",
        "commit 3804640574f015684b7fe1d4f25829dc6dbfd503",
    ],
)
def test_ordinary_code_stays(line):
    assert redact(line) == line


PIECES = [
    "token",
    "=",
    '"',
    ": ",
    "\n",
    "\r\n",
    RANDOM,
    "://",
    "@",
    ":",
    "-----BEGIN PRIVATE KEY-----",
    "ghp_",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_line_numbers_never_shift(text):
    assert redact(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "line",
    [
        'apiKey: process.env.K || "{}"',
        'const k = process.env.API_KEY ?? "{}"',
        'k = os.getenv("TOKEN") or "{}"',
        "export DB_PASS={}",
    ],
)
def test_a_default_or_a_short_name_is_hidden_too(line):
    assert redact(line.format("ZZQQ13aB3dE5gH7jK9")) == line.format(MASK)


def test_our_own_api_token_is_hidden():
    assert redact(f"sent ldt_{'0a' * 24} twice") == f"sent {MASK} twice"
