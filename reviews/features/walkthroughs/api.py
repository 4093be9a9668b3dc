from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import caller
from reviews.api.bodies import read_body
from reviews.engine.walkthrough.schema import Guide, Tour
from reviews.features.walkthroughs import jobs
from reviews.features.walkthroughs.page import WalkthroughPage, set_reviewed
from reviews.lookups import find_run
from reviews.models import Walkthrough


class OrderSerializer(serializers.Serializer[None]):
    kind = serializers.CharField(help_text='"tour" or "guide".')
    backend = serializers.CharField(default="", allow_blank=True, help_text="Default: the watch's own.")
    model = serializers.CharField(default="", allow_blank=True)
    effort = serializers.CharField(default="", allow_blank=True, help_text="From low to max.")


class WalkthroughSerializer(serializers.ModelSerializer[Walkthrough]):
    kind = serializers.CharField(help_text='"tour" or "guide".')
    state = serializers.CharField(help_text="queued, running, done, failed or cancelled.")

    class Meta:
        model = Walkthrough
        fields = [
            "id",
            "run",
            "kind",
            "backend",
            "model",
            "effort",
            "state",
            "log",
            "error",
            "cost_usd",
            "created_at",
            "finished_at",
        ]


class OfferedBackendsSerializer(serializers.Serializer[None]):
    backends = serializers.ListField(child=serializers.CharField())


class ReviewedSerializer(serializers.Serializer[None]):
    reviewed = serializers.BooleanField()


class ReadingSerializer(serializers.Serializer[None]):
    chapters = serializers.IntegerField()
    reviewed = serializers.ListField(child=serializers.IntegerField(), help_text="By you. The first is 1.")
    outdated = serializers.BooleanField(help_text="There has been a push since.")


def _finished(pk: int, **filters: str) -> Walkthrough:
    return get_object_or_404(Walkthrough, pk=pk, state=Walkthrough.State.DONE, **filters)


def _progress(walkthrough: Walkthrough, request: Request) -> Response:
    reading = WalkthroughPage(walkthrough, caller(request))
    chapters, outdated = len(reading.chapters), bool(reading.newer_run)
    return Response({"chapters": chapters, "reviewed": sorted(reading.reviewed), "outdated": outdated})


class Walkthroughs(ListAPIView[Walkthrough]):
    """List the jobs that write a run's Tours and Guides."""

    queryset = Walkthrough.objects.none()
    serializer_class = WalkthroughSerializer

    def get_queryset(self) -> QuerySet[Walkthrough]:
        return find_run(self.kwargs["pk"]).walkthroughs.defer("document")

    @extend_schema(request=OrderSerializer, responses={202: WalkthroughSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start a Tour or a Guide. While one of its kind is under way, that one is the answer."""
        run, order = find_run(pk), jobs.Order(**read_body(request, OrderSerializer))
        return Response(WalkthroughSerializer(jobs.start(run, caller(request), order)).data, 202)


class Backends(APIView):
    @extend_schema(responses=OfferedBackendsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Name the backends that are set up, and that you may choose for this run."""
        return Response({"backends": jobs.offered_backends(find_run(pk).watch, caller(request))})


class Job(APIView):
    @extend_schema(responses=WalkthroughSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Read a job's state and its log."""
        return Response(WalkthroughSerializer(get_object_or_404(Walkthrough, pk=pk)).data)


class Cancel(APIView):
    @extend_schema(request=None, responses=WalkthroughSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Cancel a job. One that has ended stays as it is."""
        job = get_object_or_404(Walkthrough, pk=pk)
        jobs.cancel(job)
        return Response(WalkthroughSerializer(job).data)


class GuideResult(APIView):
    @extend_schema(responses=Guide)
    def get(self, request: Request, pk: int) -> Response:
        """Read a finished Guide."""
        return Response(_finished(pk, kind="guide").result.model_dump(mode="json"))


class TourResult(APIView):
    @extend_schema(responses=Tour)
    def get(self, request: Request, pk: int) -> Response:
        """Read a finished Tour. Its checklist is the run's."""
        return Response(_finished(pk, kind="tour").result.model_dump(mode="json"))


class Progress(APIView):
    @extend_schema(responses=ReadingSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Say which chapters you have reviewed, and whether the walkthrough is outdated."""
        return _progress(_finished(pk), request)


class ChapterTick(APIView):
    @extend_schema(request=ReviewedSerializer, responses=ReadingSerializer)
    def put(self, request: Request, pk: int, number: int) -> Response:
        """Tick a chapter as reviewed by you, or take the tick back."""
        walkthrough = _finished(pk)
        set_reviewed(walkthrough, number, caller(request), **read_body(request, ReviewedSerializer))
        return _progress(walkthrough, request)


urlpatterns = [
    path("runs/<int:pk>/walkthroughs/", Walkthroughs.as_view(), name="api-walkthroughs"),
    path("runs/<int:pk>/walkthroughs/backends/", Backends.as_view(), name="api-walkthrough-backends"),
    path("walkthroughs/<int:pk>/", Job.as_view(), name="api-walkthrough"),
    path("walkthroughs/<int:pk>/cancel/", Cancel.as_view(), name="api-walkthrough-cancel"),
    path("walkthroughs/<int:pk>/guide/", GuideResult.as_view(), name="api-guide"),
    path("walkthroughs/<int:pk>/tour/", TourResult.as_view(), name="api-tour"),
    path("walkthroughs/<int:pk>/progress/", Progress.as_view(), name="api-walkthrough-progress"),
    path("walkthroughs/<int:pk>/chapters/<int:number>/", ChapterTick.as_view(), name="api-chapter"),
]
