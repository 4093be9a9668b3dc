from reviews.engine.config.suites import Suite


class DetectedSuite(Suite):
    """A suite that no review.yml declares. Its steps are our reading of the project, not its owner's word."""

    sources: tuple[str, ...] = ()  # the files that its settings were read from
    left_out: tuple[str, ...] = ()  # a sentence for each thing in them that it does not use
