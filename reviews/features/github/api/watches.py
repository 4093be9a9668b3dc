"""What GitHub adds to watches and runs. PyGithub is slow to import, so each view loads it itself."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import IsAdmin, caller
from reviews.api.bodies import read_body
from reviews.features.github.setup import LISTS, MAX_LIST_LENGTH, SETTINGS
from reviews.features.publishing.requests import request_publication
from reviews.features.runs.api import RunSerializer, run_answer
from reviews.lookups import find_run
from watches.models import GitHubLink, KnownPull

TAG = extend_schema(tags=["github"])


class GitHubSettingsSerializer(serializers.ModelSerializer[GitHubLink]):
    class Meta:
        model = GitHubLink
        read_only_fields = ["connection", "full_name", "missing_permissions"]
        fields = [*read_only_fields, *SETTINGS]
        extra_kwargs = {
            name: {"max_length": MAX_LIST_LENGTH, "help_text": "One pattern a line."} for name in LISTS
        }


class PullSerializer(serializers.ModelSerializer[KnownPull]):
    class Meta:
        model = KnownPull
        fields = ["id", "number", "title", "author", "head_commit", "skipped_because"]


@TAG
class Settings(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(responses=GitHubSettingsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Read what a GitHub watch publishes and skips."""
        return Response(GitHubSettingsSerializer(get_object_or_404(GitHubLink, pk=pk)).data)

    @extend_schema(request=GitHubSettingsSerializer, responses=GitHubSettingsSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change what it publishes and skips."""
        from reviews.features.github.upkeep import save_settings

        link, sent = (
            get_object_or_404(GitHubLink, pk=pk),
            read_body(request, GitHubSettingsSerializer, partial=True),
        )
        save_settings(link, {name: value for name, value in sent.items() if getattr(link, name) != value})
        return Response(GitHubSettingsSerializer(link).data)


@TAG
class Check(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(request=None, responses=GitHubSettingsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Test the connection, and find the permissions that it lacks."""
        from reviews.features.github.upkeep import recheck

        link = get_object_or_404(GitHubLink, pk=pk)
        recheck(link)
        return Response(GitHubSettingsSerializer(link).data)


@TAG
class Pulls(ListAPIView[KnownPull]):
    """List the open pull requests, as last seen."""

    queryset = KnownPull.objects.none()
    serializer_class = PullSerializer

    def get_queryset(self) -> QuerySet[KnownPull]:
        return get_object_or_404(GitHubLink, pk=self.kwargs["pk"]).pulls.all()


@TAG
class ReviewPull(APIView):
    @extend_schema(request=None, responses={202: RunSerializer})
    def post(self, request: Request, pk: int, number: int) -> Response:
        """Review a pull request now, even one that is skipped."""
        from reviews.features.github.pulls import review_now
        from watches.connections import repository_of

        link = get_object_or_404(GitHubLink, pk=pk)
        return run_answer(review_now(link, repository_of(link), number, caller(request)), 202)


@TAG
class Publish(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, pk: int) -> Response:
        """Try again to publish a run's comment and check."""
        request_publication(find_run(pk))
        return Response(status=202)


urlpatterns = [
    path("watches/<int:pk>/github/", Settings.as_view(), name="api-github-settings"),
    path("watches/<int:pk>/github/check/", Check.as_view(), name="api-github-check"),
    path("watches/<int:pk>/pulls/", Pulls.as_view(), name="api-pulls"),
    path("watches/<int:pk>/pulls/<int:number>/review/", ReviewPull.as_view(), name="api-pull-review"),
    path("runs/<int:pk>/publish/", Publish.as_view(), name="api-run-publish"),
]
