"""Reporters for the tools that are not Python's. They write the lines of frameworks/line_report.py."""
