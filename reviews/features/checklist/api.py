from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import caller
from reviews.api.bodies import read_body
from reviews.engine.schema import PRIORITIES
from reviews.features.checklist.not_a_risk import dismiss_risk, restore_risk
from reviews.features.checklist.service import add_item, mark_tested, note_item, remove_item
from reviews.features.checklist.views import export
from reviews.features.runs.api import RunSerializer, run_answer
from reviews.lookups import find_run

RESULTS = ["passed", "failed", "skipped"]


class KeySerializer(serializers.Serializer[None]):
    key = serializers.CharField(help_text="As in the review.")


class TickSerializer(KeySerializer):
    result = serializers.ChoiceField(
        [*RESULTS, "note"], allow_null=True, help_text='null takes the mark back. "note" only adds the note.'
    )
    note = serializers.CharField(default="", allow_blank=True)
    seen = serializers.ChoiceField(
        RESULTS, required=False, help_text='"failed" replaces another person\'s failure.'
    )


class NewItemSerializer(serializers.Serializer[None]):
    scenario = serializers.CharField()
    priority = serializers.ChoiceField(PRIORITIES, default="should")
    steps = serializers.ListField(child=serializers.CharField(), required=False)
    expected = serializers.CharField(default="", allow_blank=True)


class DismissalSerializer(KeySerializer):
    reason = serializers.CharField(allow_null=True, help_text="null brings the risk back.")


class Ticks(APIView):
    @extend_schema(request=TickSerializer, responses=RunSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Mark an item as tested, or add a note. An automated test can only be skipped, with a note."""
        run, sent = find_run(pk), read_body(request, TickSerializer)
        if sent["result"] == "note":
            note_item(run, sent["key"], caller(request), sent["note"])
        else:
            mark_tested(run, user=caller(request), **sent)
        return run_answer(run)


class Items(APIView):
    @extend_schema(request=NewItemSerializer, responses={201: KeySerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add an item to the checklist."""
        key = add_item(find_run(pk), user=caller(request), **read_body(request, NewItemSerializer))
        return Response({"key": key}, 201)


class RemoveItem(APIView):
    @extend_schema(request=KeySerializer, responses=RunSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Remove an item that a person added, from this push and later ones."""
        run = find_run(pk)
        remove_item(run, user=caller(request), **read_body(request, KeySerializer))
        return run_answer(run)


class NotARisk(APIView):
    @extend_schema(request=DismissalSerializer, responses=RunSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Dismiss a risk, on this push and later ones."""
        run, sent = find_run(pk), read_body(request, DismissalSerializer)
        if sent["reason"] is None:
            restore_risk(run, sent["key"], caller(request))
        else:
            dismiss_risk(run, sent["key"], sent["reason"], caller(request))
        return run_answer(run)


class Csv(APIView):
    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Any, pk: int) -> HttpResponse:
        """Export the checklist as CSV."""
        return export(request, pk, "csv")


class Markdown(APIView):
    @extend_schema(responses={(200, "text/markdown"): str})
    def get(self, request: Any, pk: int) -> HttpResponse:
        """Export the checklist as Markdown."""
        return export(request, pk, "md")


urlpatterns = [
    path("runs/<int:pk>/ticks/", Ticks.as_view(), name="api-ticks"),
    path("runs/<int:pk>/items/", Items.as_view(), name="api-items"),
    path("runs/<int:pk>/items/remove/", RemoveItem.as_view(), name="api-remove-item"),
    path("runs/<int:pk>/not-a-risk/", NotARisk.as_view(), name="api-not-a-risk"),
    path("runs/<int:pk>/checklist.csv", Csv.as_view(), name="api-checklist-csv"),
    path("runs/<int:pk>/checklist.md", Markdown.as_view(), name="api-checklist-markdown"),
]
