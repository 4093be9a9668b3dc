from reviews.engine.languages.language import SuiteFile

SUITE_FILES = (
    SuiteFile(r"conftest\.py", is_loaded=True),
    SuiteFile(r"[^/]*requirements[^/]*\.(?:txt|in)", is_loaded=True, is_for_project=True),
    SuiteFile(r"pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini|manage\.py|\.python-version"),
    SuiteFile(r"(?:uv|poetry|pdm)\.lock|pylock\.toml|Pipfile(?:\.lock)?|[^/]*constraints[^/]*\.(?:txt|in)"),
    SuiteFile(r"requirements/[^/]+\.(?:txt|in)", is_for_project=True),
)
