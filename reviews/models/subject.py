from django.db import models


class Subject(models.Model):
    """A branch, a pull request, a merge or a range: what groups pushes, and holds their marks."""

    watch = models.ForeignKey("watches.Watch", models.CASCADE, related_name="subjects")
    key = models.TextField()  # see Trigger.key
    label = models.TextField()
    url = models.URLField(max_length=1000, blank=True)
    is_fork = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True, blank=True)
    is_merged = models.BooleanField(default=False)  # closed by a merge, which may have had no review
    # The merge that took it in. The two are one change, with one set of marks.
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="merged")
    # Run ids grow with time, so this column's index also gives lists their order.
    latest_run = models.OneToOneField("reviews.Run", models.SET_NULL, null=True, related_name="+")
    verdict = models.CharField(max_length=20, blank=True)  # the latest run's, so that lists filter by index
    has_failure = models.BooleanField(default=False)  # marked by a person, whatever became of the latest run

    class Meta:
        constraints = [models.UniqueConstraint(fields=["watch", "key"], name="one_subject_per_key")]
        indexes = [
            models.Index(fields=["watch", "-latest_run"]),
            models.Index(fields=["verdict", "-latest_run"]),
            models.Index(fields=["watch", "verdict", "-latest_run"]),
            models.Index(fields=["verdict", "closed_at", "-latest_run"]),
            models.Index(fields=["-latest_run"], condition=models.Q(has_failure=True), name="failed_by_hand"),
        ]

    def __str__(self) -> str:
        return self.label

    @classmethod
    def open_changes(cls) -> "models.QuerySet[Subject]":
        """Branches and pull requests. A merge or a range is never closed, and so does not count."""
        can_close = models.Q(key__startswith="branch:") | models.Q(key__startswith="pr:")
        return cls.objects.filter(can_close, closed_at=None)

    def of_same_change(self) -> list[int]:
        """The ids of the subjects that share its marks. The first is the merge, where there is one."""
        subjects = Subject.objects.order_by("pk")
        last = subjects.values_list("merged_into", flat=True).get(pk=self.pk) or self.pk
        return [last, *subjects.filter(merged_into=last).values_list("pk", flat=True)]

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]
