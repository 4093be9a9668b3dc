"""A backup is a zip of every table as JSON lines, with the files that nothing could make again."""
