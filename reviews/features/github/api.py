"""Connections, and what GitHub adds to watches and runs."""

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

from reviews.api.access import IsAdmin, caller
from reviews.api.bodies import read_body
from reviews.features.github.maintenance import (
    recheck,
    remove_connection,
    save_settings,
    use_new_token,
    use_webhook_secret,
)
from reviews.features.github.pulls import review_now
from reviews.features.github.setup import LISTS, MAX_LIST_LENGTH, SETTINGS, webhook_url
from reviews.features.publishing.requests import request_publication
from reviews.features.runs.api import RunSerializer, run_answer
from reviews.features.watches.api import WatchSerializer
from reviews.jobs.polls import queue_poll
from reviews.lookups import find_run
from watches.connections import connect_with_token, repositories_of, watch_repository
from watches.forges.github.addresses import FULL_NAME, GITHUB_COM
from watches.models import GitHubConnection, GitHubLink, KnownPull

MAX_SECRET_LENGTH = 1000


class ConnectionSerializer(serializers.ModelSerializer[GitHubConnection]):
    is_app = serializers.BooleanField()
    webhook_url = serializers.SerializerMethodField(
        help_text="Empty while GitHub could not reach this server."
    )

    class Meta:
        model = GitHubConnection
        fields = ["id", "site", "login", "is_app", "webhook_url", "last_webhook_at"]

    def get_webhook_url(self, connection: GitHubConnection) -> str:
        return webhook_url(connection.hook_id)


class NewConnectionSerializer(serializers.Serializer[None]):
    token = serializers.RegexField(r"^[!-~]+$", max_length=MAX_SECRET_LENGTH)
    site = serializers.CharField(default=GITHUB_COM, max_length=200, help_text="For an Enterprise Server.")


class SecretsSerializer(serializers.Serializer[None]):
    token = serializers.RegexField(r"^[!-~]+$", max_length=MAX_SECRET_LENGTH)
    webhook_secret = serializers.CharField(max_length=MAX_SECRET_LENGTH)


class RepositorySerializer(serializers.Serializer[Any]):
    full_name = serializers.RegexField(f"^{FULL_NAME}$", max_length=300, help_text="owner/name")


class PickSerializer(RepositorySerializer):
    publish = serializers.BooleanField(
        required=False,
        help_text="false reviews here, and posts nothing. Default: true, or as it is watched now.",
    )


class Connections(ListAPIView[GitHubConnection]):
    """List the tokens and Apps through which GitHub is reached."""

    permission_classes = [IsAdmin]
    queryset = GitHubConnection.objects.defer("token", "private_key", "webhook_secret")
    serializer_class = ConnectionSerializer

    @extend_schema(request=NewConnectionSerializer, responses={201: ConnectionSerializer})
    def post(self, request: Request) -> Response:
        """Connect with a token. An App is made in a browser, as GitHub requires."""
        sent = read_body(request, NewConnectionSerializer)
        return Response(ConnectionSerializer(connect_with_token(sent["site"], sent["token"])).data, 201)


class OneConnection(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(request=SecretsSerializer, responses=ConnectionSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Replace the token, or set the webhook secret."""
        connection = get_object_or_404(GitHubConnection, pk=pk, app_id=None)
        sent = read_body(request, SecretsSerializer, partial=True)
        if "token" in sent:
            use_new_token(connection, sent["token"])
        if "webhook_secret" in sent:
            use_webhook_secret(connection, sent["webhook_secret"])
        return Response(ConnectionSerializer(connection).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Forget a connection that no watch uses."""
        remove_connection(get_object_or_404(GitHubConnection, pk=pk))
        return Response(status=204)


class Repositories(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(responses=RepositorySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Ask GitHub which repositories the connection reaches."""
        found = repositories_of(get_object_or_404(GitHubConnection, pk=pk))
        return Response(RepositorySerializer(found, many=True).data)

    @extend_schema(request=PickSerializer, responses={201: WatchSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Watch one of them. One that is watched through another connection moves to this one."""
        watch = watch_repository(
            get_object_or_404(GitHubConnection, pk=pk), **read_body(request, PickSerializer)
        )
        queue_poll(watch.pk)
        return Response(WatchSerializer(watch).data, 201)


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


class Settings(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(responses=GitHubSettingsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Read what a GitHub watch publishes and skips."""
        return Response(GitHubSettingsSerializer(get_object_or_404(GitHubLink, pk=pk)).data)

    @extend_schema(request=GitHubSettingsSerializer, responses=GitHubSettingsSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change what it publishes and skips."""
        link = get_object_or_404(GitHubLink, pk=pk)
        sent = read_body(request, GitHubSettingsSerializer, partial=True)
        save_settings(link, {name: value for name, value in sent.items() if getattr(link, name) != value})
        return Response(GitHubSettingsSerializer(link).data)


class CheckConnection(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(request=None, responses=GitHubSettingsSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Test the connection, and find the permissions that it lacks."""
        link = get_object_or_404(GitHubLink, pk=pk)
        recheck(link)
        return Response(GitHubSettingsSerializer(link).data)


class Pulls(ListAPIView[KnownPull]):
    """List the open pull requests, as last seen."""

    queryset = KnownPull.objects.none()
    serializer_class = PullSerializer

    def get_queryset(self) -> QuerySet[KnownPull]:
        return get_object_or_404(GitHubLink, pk=self.kwargs["pk"]).pulls.all()


class ReviewPull(APIView):
    @extend_schema(request=None, responses={202: RunSerializer})
    def post(self, request: Request, pk: int, number: int) -> Response:
        """Review a pull request now, even one that is skipped."""
        return run_answer(review_now(get_object_or_404(GitHubLink, pk=pk), number, caller(request)), 202)


class Publish(APIView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, pk: int) -> Response:
        """Try again to publish a run's comment and check."""
        request_publication(find_run(pk))
        return Response(status=202)


urlpatterns = [
    path("github/", Connections.as_view(), name="api-connections"),
    path("github/<int:pk>/", OneConnection.as_view(), name="api-connection"),
    path("github/<int:pk>/repositories/", Repositories.as_view(), name="api-repositories"),
    path("watches/<int:pk>/github/", Settings.as_view(), name="api-github-settings"),
    path("watches/<int:pk>/github/check/", CheckConnection.as_view(), name="api-github-check"),
    path("watches/<int:pk>/pulls/", Pulls.as_view(), name="api-pulls"),
    path("watches/<int:pk>/pulls/<int:number>/review/", ReviewPull.as_view(), name="api-pull-review"),
    path("runs/<int:pk>/publish/", Publish.as_view(), name="api-run-publish"),
]
