"""Where data and bundled files live. `affected` imports this, so it does without pathlib."""

import os


def home(*parts: str) -> str:
    """A path under LOCALDOST_HOME. The folder itself is made, private to its user."""
    folder = os.environ.get("LOCALDOST_HOME")
    if not folder:
        from platformdirs import user_data_dir

        folder = user_data_dir("localdost", appauthor=False)
    folder = os.path.abspath(os.path.expanduser(folder))
    os.makedirs(folder, mode=0o700, exist_ok=True)
    return os.path.join(folder, *parts)


def asset(name: str) -> str:
    """The folder `lenses`, `templates` or `static`: inside the package in a wheel, beside it in a clone."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    bundled = os.path.join(package, "assets", name)
    return bundled if os.path.isdir(bundled) else os.path.join(os.path.dirname(package), name)
