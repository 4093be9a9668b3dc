from reviews.models.evidence import Evidence
from reviews.models.publication import Publication, StickyComment
from reviews.models.review import StoredFile, StoredReview
from reviews.models.run import Run
from reviews.models.stage import Stage
from reviews.models.subject import Subject

__all__ = [
    "Evidence",
    "Publication",
    "Run",
    "Stage",
    "StickyComment",
    "StoredFile",
    "StoredReview",
    "Subject",
]
