from typing import Any

from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from localdost.ui.ids import MAX_ID
from reviews.api.access import caller
from reviews.api.bodies import read_body, read_query
from reviews.features.inbox import ask_box
from reviews.features.notifications.digest import Digest
from reviews.features.runs.api import RunSerializer
from reviews.features.runs.listing import awaiting_approval, inbox, latest_runs
from reviews.models import DigestEntry
from reviews.render.words import VERDICTS


class InboxSerializer(serializers.Serializer[Any]):
    runs = RunSerializer(many=True, help_text="Most urgent first.")
    cut_short = serializers.ListField(
        child=serializers.CharField(), help_text="Verdicts with more open changes."
    )
    approvals = RunSerializer(many=True, help_text="Forks whose tests wait for an admin.")


class ChangeQuery(serializers.Serializer[None]):
    q = serializers.CharField(
        default="", allow_blank=True, help_text="Words of a title, branch, author or commit."
    )
    verdict = serializers.ChoiceField(list(VERDICTS), required=False)
    watch = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    open = serializers.BooleanField(default=False, help_text="Leave out what is merged or closed.")
    before = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)


class ChangesSerializer(serializers.Serializer[Any]):
    next = serializers.CharField(allow_null=True, help_text="A search may have one after an empty page.")
    results = RunSerializer(many=True)


class DayQuery(serializers.Serializer[None]):
    day = serializers.DateField(default=timezone.localdate, help_text="Default: today.")


class OpenRiskSerializer(serializers.Serializer[None]):
    id = serializers.CharField()
    title = serializers.CharField()
    severity = serializers.CharField()
    confirmed = serializers.BooleanField()


class DigestEntrySerializer(serializers.ModelSerializer[DigestEntry]):
    run = RunSerializer()
    open_risks = OpenRiskSerializer(many=True)

    class Meta:
        model = DigestEntry
        fields = ["run", "is_merge", "release_note", "is_breaking", "open_risks"]


class DigestSerializer(serializers.Serializer[Digest]):
    day = serializers.DateField()
    summary = serializers.CharField()
    entries = DigestEntrySerializer(many=True)
    is_cut = serializers.BooleanField(help_text="The day had more changes than a digest holds.")


class AskSerializer(serializers.Serializer[None]):
    text = serializers.CharField(help_text='Such as "write tests for PR #58".')


class AnswerSerializer(serializers.Serializer[ask_box.AskResult]):
    run = serializers.IntegerField(source="run.pk")
    url = serializers.CharField()


class Inbox(APIView):
    @extend_schema(responses=InboxSerializer)
    def get(self, request: Request) -> Response:
        """See what waits for a person."""
        return Response(InboxSerializer({**inbox()._asdict(), "approvals": awaiting_approval()}).data)


class Changes(APIView):
    @extend_schema(parameters=[ChangeQuery], responses=ChangesSerializer)
    def get(self, request: Request) -> Response:
        """List or search the latest run of each pull request, branch and merge."""
        runs, before = latest_runs(**read_query(request, ChangeQuery))
        following = replace_query_param(request.build_absolute_uri(), "before", before) if before else None
        return Response(ChangesSerializer({"next": following, "results": runs}).data)


class DailyDigest(APIView):
    @extend_schema(parameters=[DayQuery], responses=DigestSerializer)
    def get(self, request: Request) -> Response:
        """Read a day's merges, release-note lines and open risks."""
        return Response(DigestSerializer(Digest(**read_query(request, DayQuery))).data)


class Ask(APIView):
    @extend_schema(tags=["drafts"], request=AskSerializer, responses={202: AnswerSerializer})
    def post(self, request: Request) -> Response:
        """Say what the dashboard's ask box understands."""
        answer = ask_box.ask(read_body(request, AskSerializer)["text"], caller(request))
        return Response(AnswerSerializer(answer).data, 202)


urlpatterns = [
    path("ask/", Ask.as_view(), name="api-ask"),
    path("inbox/", Inbox.as_view(), name="api-inbox"),
    path("changes/", Changes.as_view(), name="api-changes"),
    path("digest/", DailyDigest.as_view(), name="api-digest"),
]
