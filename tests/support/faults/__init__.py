"""Real processes for the tests in tests/faults/, and the ways to hold, kill and watch them from outside."""

import pytest

pytest.register_assert_rewrite(f"{__name__}.team")
