from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import caller
from reviews.api.bodies import document_answer
from reviews.engine.schema import QaReview
from reviews.features.runs import service as runs
from reviews.features.runs.evidence import assessed
from reviews.features.runs.page import RunPage
from reviews.features.runs.views import show_artifact
from reviews.lookups import find_run
from reviews.models import Run, Stage, StoredArtifact, StoredFile, Subject
from reviews.render.words import VERDICTS


class SubjectSerializer(serializers.ModelSerializer[Subject]):
    class Meta:
        model = Subject
        fields = ["id", "key", "label", "url", "is_fork", "closed_at", "latest_run"]


class RunSerializer(serializers.ModelSerializer[Run]):
    subject = SubjectSerializer()
    status = serializers.CharField(
        help_text='The verdict once it is settled; until then the state, or "testing".'
    )

    class Meta:
        model = Run
        exclude = ["body", "claims", "heartbeat_at", "requested_by"]


class StageSerializer(serializers.ModelSerializer[Stage]):
    class Meta:
        model = Stage
        fields = ["name", "state", "started_at", "finished_at", "log"]


class RunDetailSerializer(RunSerializer):
    stages = StageSerializer(many=True)

    class Meta:
        model = Run
        exclude = ["claims", "heartbeat_at"]


class ProblemSerializer(serializers.Serializer[None]):
    text = serializers.CharField(source="label")


class SinceSerializer(serializers.Serializer[Any]):
    new = ProblemSerializer(many=True)
    still_open = ProblemSerializer(many=True)
    fixed = ProblemSerializer(many=True)
    unknown = ProblemSerializer(many=True, help_text="No longer listed, but not shown to be gone.")


class FileSerializer(serializers.ModelSerializer[StoredFile]):
    class Meta:
        model = StoredFile
        fields = ["id", "path", "old_path", "status", "additions", "deletions", "note"]


class FileDiffSerializer(FileSerializer):
    lines = serializers.JSONField(help_text="Each is [sign, old line, new line, text, place in the diff].")

    class Meta(FileSerializer.Meta):
        fields = [*FileSerializer.Meta.fields, "lines"]


class StoredArtifactSerializer(serializers.ModelSerializer[StoredArtifact]):
    class Meta:
        model = StoredArtifact
        fields = ["id", "name", "size"]


class RunFilter(filters.FilterSet):  # type: ignore[misc]
    verdict = filters.ChoiceFilter(choices=list(VERDICTS.items()))

    class Meta:
        model = Run
        fields = ["watch", "subject", "head_commit", "verdict"]


def run_answer(run: Run, status: int = 200) -> Response:
    """The run as it is now."""
    return Response(RunSerializer(find_run(run.pk)).data, status)


class Runs(ListAPIView[Run]):
    """List runs: every push, and every attempt."""

    queryset = Run.objects.select_related("subject").defer("body")
    serializer_class = RunSerializer
    filterset_class = RunFilter


class OneRun(RetrieveAPIView[Run]):
    """Read a run, with its stages and their logs."""

    queryset = Run.objects.select_related("subject")
    serializer_class = RunDetailSerializer


class Review(APIView):
    @extend_schema(responses=QaReview)
    def get(self, request: Request, pk: int) -> Response:
        """Read the review with its ticks, test results and verdict."""
        run = find_run(pk)
        return document_answer(assessed(run), f"This run has no review. It is {run.state}.")


class SinceLastPush(APIView):
    @extend_schema(responses=SinceSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """See what is new, fixed and still open since the push before."""
        if not (since := RunPage(find_run(pk)).since):
            raise NotFound("This run has no review, or no earlier push to compare with.")
        return Response(SinceSerializer(since).data)


class Cancel(APIView):
    @extend_schema(request=None, responses=RunSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Stop a run that is queued or running."""
        run = find_run(pk)
        runs.cancel(run)
        return run_answer(run)


class Rerun(APIView):
    @extend_schema(request=None, responses={202: RunSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Review the latest push again."""
        return run_answer(runs.rerun(find_run(pk).subject, caller(request)), 202)


class Files(ListAPIView[StoredFile]):
    """List the changed and cited files."""

    queryset = StoredFile.objects.none()
    serializer_class = FileSerializer
    filterset_fields = ["path"]

    def get_queryset(self) -> QuerySet[StoredFile]:
        return find_run(self.kwargs["pk"]).files.defer("lines")


class OneFile(APIView):
    @extend_schema(responses=FileDiffSerializer)
    def get(self, request: Request, pk: int, file_id: int) -> Response:
        """Read one file's stored diff, with secrets hidden."""
        return Response(FileDiffSerializer(get_object_or_404(StoredFile, run=pk, pk=file_id)).data)


class Artifacts(ListAPIView[StoredArtifact]):
    """List the logs, screenshots and traces that the run left."""

    queryset = StoredArtifact.objects.none()
    serializer_class = StoredArtifactSerializer

    def get_queryset(self) -> QuerySet[StoredArtifact]:
        return find_run(self.kwargs["pk"]).kept_artifacts


class OneArtifact(APIView):
    @extend_schema(responses={(200, "*/*"): bytes})
    def get(self, request: Any, pk: int, name: str) -> Any:
        """Download an artifact."""
        return show_artifact(request, pk, name)


urlpatterns = [
    path("runs/", Runs.as_view(), name="api-runs"),
    path("runs/<int:pk>/", OneRun.as_view(), name="api-run"),
    path("runs/<int:pk>/review/", Review.as_view(), name="api-review"),
    path("runs/<int:pk>/since/", SinceLastPush.as_view(), name="api-run-since"),
    path("runs/<int:pk>/cancel/", Cancel.as_view(), name="api-run-cancel"),
    path("runs/<int:pk>/rerun/", Rerun.as_view(), name="api-run-rerun"),
    path("runs/<int:pk>/files/", Files.as_view(), name="api-files"),
    path("runs/<int:pk>/files/<int:file_id>/", OneFile.as_view(), name="api-file"),
    path("runs/<int:pk>/artifacts/", Artifacts.as_view(), name="api-artifacts"),
    path("runs/<int:pk>/artifacts/<str:name>", OneArtifact.as_view(), name="api-artifact"),
]
