import pytest

from reviews.engine.options import ReviewOptions
from reviews.pipeline.review import analyse
from reviews.runner.selection import first_batch

PROJECT = {
    "manage.py": "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'conf.settings.dev')\n",
    "conf/__init__.py": "",
    "conf/settings/__init__.py": "",
    "conf/settings/base.py": "INSTALLED_APPS = ['shop']\n",
    "conf/settings/dev.py": "from .base import *\nUSE_TZ = True\n",
    "conf/settings/ci.py": "from .dev import *\nUSE_TZ = True\n",
    "backup.py": "from conf.settings import base\nDAYS = 1\n",
    "export.py": "import conf.settings.base\nDAYS = 1\n",
    "shop/tests.py": "def test_it(): pass\n",
}


@pytest.mark.parametrize(
    ("path", "is_removed", "expected"),
    [
        ("conf/settings/dev.py", False, ["shop/tests.py"]),
        ("conf/settings/ci.py", False, ["shop/tests.py"]),
        ("conf/settings/base.py", True, ["shop/tests.py"]),
        ("backup.py", False, []),
        ("export.py", False, []),
    ],
)
def test_every_part_of_djangos_settings_selects_the_suite(repo, facts, path, is_removed, expected):
    change = repo.change(PROJECT, {path: None if is_removed else PROJECT[path] + "USE_TZ = False\n"})
    assert [target.path for target in first_batch(analyse(change, facts, ReviewOptions()))] == expected
