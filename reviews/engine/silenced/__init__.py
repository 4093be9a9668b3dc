"""Tests that pass on the base, and that a change removes, skips or leaves with nothing to check."""
