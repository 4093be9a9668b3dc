from reviews.models.action import OutwardAction
from reviews.models.artifact import StoredArtifact
from reviews.models.draft import DraftJob, ReportPage, StoredDraft
from reviews.models.eval_candidate import EvalCandidate
from reviews.models.evidence import Evidence
from reviews.models.note import Note
from reviews.models.outbox import OutboxMessage
from reviews.models.publication import Publication, StickyComment
from reviews.models.push import Device, DigestEntry, Notification
from reviews.models.queue import LastServed, WorkerHeartbeat
from reviews.models.review import StoredFile, StoredReview
from reviews.models.run import Run
from reviews.models.stage import Stage
from reviews.models.subject import Subject
from reviews.models.test_job import ForkApproval, TestJob
from reviews.models.walkthrough import StoredChapter, Walkthrough

__all__ = [
    "Device",
    "DigestEntry",
    "DraftJob",
    "EvalCandidate",
    "Evidence",
    "ForkApproval",
    "LastServed",
    "Note",
    "Notification",
    "OutboxMessage",
    "OutwardAction",
    "Publication",
    "ReportPage",
    "Run",
    "Stage",
    "StickyComment",
    "StoredArtifact",
    "StoredChapter",
    "StoredDraft",
    "StoredFile",
    "StoredReview",
    "Subject",
    "TestJob",
    "Walkthrough",
    "WorkerHeartbeat",
]
