"""Python imports this at start-up, which reaches Django's runner under any command that an owner gives."""

import os

if os.environ.get("LOCALDOST_FRAMEWORK") == "django":
    from localdost_unittest import install  # type: ignore[import-not-found]

    install()
