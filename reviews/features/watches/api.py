from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import AdminWrites, IsAdmin, caller
from reviews.api.bodies import read_body
from reviews.features.runs.api import RunSerializer, run_answer
from reviews.features.watches import service as watching
from reviews.features.watches import sources
from reviews.features.watches.memory import remember, reword
from reviews.features.watches.settings import SETTINGS, SettingsForm, change_settings
from reviews.features.watches.trends import trends_of
from reviews.jobs.polls import queue_poll
from reviews.lookups import find_watch
from watches.models import Branch, Memory, Watch
from watches.models.watch import NotifyWhen


class WatchSerializer(serializers.ModelSerializer[Watch]):
    health = serializers.ChoiceField(["watching", "fetching", "paused", "error"])

    class Meta:
        model = Watch
        fields = [
            "id",
            "name",
            "source",
            "location",
            "base_branch",
            "default_branch",
            "is_demo",
            "paused",
            "health",
            "polled_at",
            "error",
            "error_at",
            "created_at",
        ]


class SourceSerializer(serializers.Serializer[None]):
    location = serializers.CharField(
        max_length=sources.MAX_LOCATION_LENGTH, help_text="A folder on the server, or a git URL."
    )
    token = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=sources.MAX_TOKEN_LENGTH,
        help_text="For an https URL: a token, or user:token. Empty removes it.",
    )
    base_branch = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=sources.MAX_BRANCH_LENGTH,
        help_text="Empty takes the repository's default branch.",
    )


class NewWatchSerializer(SourceSerializer):
    name = serializers.CharField(default="", allow_blank=True, max_length=watching.MAX_NAME_LENGTH)


class WatchChangeSerializer(SourceSerializer):
    paused = serializers.BooleanField()


class RemovalSerializer(serializers.Serializer[None]):
    warning = serializers.CharField()


class WatchSettingsSerializer(serializers.ModelSerializer[Watch]):
    notify_when = serializers.ListField(child=serializers.ChoiceField(NotifyWhen.choices))

    class Meta:
        model = Watch
        fields = SETTINGS
        extra_kwargs = {name: {"help_text": SettingsForm.base_fields[name].label} for name in SETTINGS}


class BranchSerializer(serializers.ModelSerializer[Branch]):
    class Meta:
        model = Branch
        exclude = ["watch"]


class RangeSerializer(serializers.Serializer[None]):
    head = serializers.CharField(max_length=300, help_text="A branch, a tag or a commit.")
    base = serializers.CharField(max_length=300, required=False, help_text="Default: the default branch.")


class PointSerializer(serializers.Serializer[Any]):
    verdict = serializers.CharField()
    risks = serializers.IntegerField()
    risks_dismissed = serializers.IntegerField()
    tests_flaky = serializers.IntegerField()
    cost_usd = serializers.FloatField()
    breaks_in_first_group = serializers.IntegerField(
        help_text="Tests that the change broke, among those that a map ran first."
    )
    breaks_outside_first_group = serializers.IntegerField(
        help_text="Tests that it broke, which the map left for later."
    )


class Watches(ListAPIView[Watch]):
    """List the watches."""

    permission_classes = [AdminWrites]
    queryset = Watch.objects.defer("credentials", "test_variables")
    serializer_class = WatchSerializer
    filterset_fields = ["source", "paused", "name"]

    @extend_schema(request=NewWatchSerializer, responses={201: WatchSerializer})
    def post(self, request: Request) -> Response:
        """Watch a folder or a git URL, and try its tests on the default branch."""
        sent = read_body(request, NewWatchSerializer)
        return Response(WatchSerializer(watching.add_and_try(**sent)).data, 201)


class OneWatch(APIView):
    permission_classes = [AdminWrites]

    @extend_schema(responses=WatchSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Read a watch and its health."""
        return Response(WatchSerializer(find_watch(pk)).data)

    @extend_schema(request=WatchChangeSerializer, responses=WatchSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Pause or resume a watch, or change its address, token or base branch. Its runs stay."""
        watch, sent = find_watch(pk), read_body(request, WatchChangeSerializer, partial=True)
        paused = sent.pop("paused", None)
        if sent:
            sources.change_source(watch, sent, caller(request))
        if paused is not None:
            watching.set_paused(watch, paused)
        return Response(WatchSerializer(watch).data)

    @extend_schema(responses={200: RemovalSerializer, 204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove a watch with its runs, for good. The answer is 200 if something stays undone on GitHub."""
        if warning := watching.remove_watch(find_watch(pk)):
            return Response({"warning": warning})
        return Response(status=204)


class Settings(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(responses=WatchSettingsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Read a watch's settings."""
        return Response(WatchSettingsSerializer(find_watch(pk)).data)

    @extend_schema(request=WatchSettingsSerializer, responses=WatchSettingsSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change some settings: all that are sent, or none."""
        watch = find_watch(pk)
        change_settings(watch, read_body(request, WatchSettingsSerializer, partial=True))
        return Response(WatchSettingsSerializer(watch).data)


class Branches(ListAPIView[Branch]):
    """List the branches, as the last poll saw them."""

    queryset = Branch.objects.none()
    serializer_class = BranchSerializer
    filterset_fields = ["is_ahead"]

    def get_queryset(self) -> QuerySet[Branch]:
        return find_watch(self.kwargs["pk"]).branches.all()


class ReviewRange(APIView):
    @extend_schema(request=RangeSerializer, responses={202: RunSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Review a branch or a range. Asking twice gives the same run."""
        watch, sent = find_watch(pk), read_body(request, RangeSerializer)
        base = sent.get("base", watch.default_branch)
        return run_answer(watching.review_range(watch, base, sent["head"], caller(request)), 202)


class CheckNow(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, pk: int) -> Response:
        """Look for new commits now. A paused watch looks when it resumes."""
        queue_poll(find_watch(pk).pk)
        return Response(status=202)


class Trends(APIView):
    @extend_schema(responses=PointSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Read the figures behind the charts, one point a run, oldest first."""
        return Response(PointSerializer(trends_of(find_watch(pk)).points, many=True).data)


class MemorySerializer(serializers.ModelSerializer[Memory]):
    class Meta:
        model = Memory
        fields = ["id", "kind", "text", "author", "created_at"]


class MemoryTextSerializer(serializers.Serializer[None]):
    text = serializers.CharField()


class NewMemorySerializer(MemoryTextSerializer):
    kind = serializers.ChoiceField(Memory.Kind.choices)


class Memories(ListAPIView[Memory]):
    """List what the watch tells its reviewer."""

    permission_classes = [AdminWrites]
    queryset = Memory.objects.none()
    serializer_class = MemorySerializer
    filterset_fields = ["kind"]

    def get_queryset(self) -> QuerySet[Memory]:
        return find_watch(self.kwargs["pk"]).memories.all()

    @extend_schema(request=NewMemorySerializer, responses={201: MemorySerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add to the watch's memory."""
        memory = remember(find_watch(pk), user=caller(request), **read_body(request, NewMemorySerializer))
        return Response(MemorySerializer(memory).data, 201)


class OneMemory(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(request=MemoryTextSerializer, responses=MemorySerializer)
    def put(self, request: Request, pk: int, memory_id: int) -> Response:
        """Reword an entry."""
        memory = get_object_or_404(Memory, watch=pk, pk=memory_id)
        reword(memory, user=caller(request), **read_body(request, MemoryTextSerializer))
        return Response(MemorySerializer(memory).data)

    def delete(self, request: Request, pk: int, memory_id: int) -> Response:
        """Forget an entry."""
        get_object_or_404(Memory, watch=pk, pk=memory_id).delete()
        return Response(status=204)


urlpatterns = [
    path("watches/", Watches.as_view(), name="api-watches"),
    path("watches/<int:pk>/", OneWatch.as_view(), name="api-watch"),
    path("watches/<int:pk>/settings/", Settings.as_view(), name="api-watch-settings"),
    path("watches/<int:pk>/branches/", Branches.as_view(), name="api-branches"),
    path("watches/<int:pk>/review/", ReviewRange.as_view(), name="api-watch-review"),
    path("watches/<int:pk>/check/", CheckNow.as_view(), name="api-watch-check"),
    path("watches/<int:pk>/trends/", Trends.as_view(), name="api-watch-trends"),
    path("watches/<int:pk>/memory/", Memories.as_view(), name="api-memories"),
    path("watches/<int:pk>/memory/<int:memory_id>/", OneMemory.as_view(), name="api-memory"),
]
