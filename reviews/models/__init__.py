from reviews.models.evidence import Evidence
from reviews.models.review import StoredFile, StoredReview
from reviews.models.run import Run
from reviews.models.stage import Stage
from reviews.models.subject import Subject

__all__ = ["Evidence", "Run", "Stage", "StoredFile", "StoredReview", "Subject"]
