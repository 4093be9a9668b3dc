"""This folder goes on a Python suite's import path, so it holds only what that suite must import."""
