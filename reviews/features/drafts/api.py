from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import caller
from reviews.api.bodies import read_body
from reviews.engine.drafts.records import RESULT_LABELS
from reviews.features.actions.api import ActionSerializer
from reviews.features.drafts import asking, jobs, plans
from reviews.features.drafts.page import DraftsPage
from reviews.lookups import find_run
from reviews.models import DraftJob, ReportPage, StoredDraft


class DraftJobSerializer(serializers.ModelSerializer[DraftJob]):
    state = serializers.CharField(help_text="queued, running, done, failed or cancelled.")

    class Meta:
        model = DraftJob
        fields = ["id", "key", "by", "state", "cause", "cost_usd", "created_at"]


class DraftSerializer(serializers.ModelSerializer[StoredDraft]):
    scenario = serializers.CharField(source="draft.scenario.title")
    path = serializers.CharField(source="draft.path")
    code = serializers.CharField(source="draft.code")
    result = serializers.CharField(source="draft.result", help_text=f"One of {', '.join(RESULT_LABELS)}.")
    reason = serializers.CharField(source="draft.reason")
    output = serializers.CharField(source="draft.output")
    repairs = serializers.IntegerField(source="draft.repairs")
    version = serializers.CharField()

    class Meta:
        model = StoredDraft
        fields = [
            "id",
            "key",
            "scenario",
            "path",
            "code",
            "result",
            "reason",
            "output",
            "repairs",
            "edited_by",
            "version",
        ]


class ReportPageSerializer(serializers.ModelSerializer[ReportPage]):
    kind = serializers.CharField(help_text="test_plan or charter.")

    class Meta:
        model = ReportPage
        fields = ["id", "run", "kind", "text", "version", "updated_by", "updated_at"]


class DraftsSerializer(serializers.Serializer[DraftsPage]):
    job = DraftJobSerializer(allow_null=True)
    drafts = DraftSerializer(many=True)
    pages = ReportPageSerializer(many=True)
    has_model = serializers.BooleanField(help_text="Without one, a draft is a skeleton.")


class DraftRequestSerializer(serializers.Serializer[None]):
    key = serializers.CharField(required=False, help_text="Of one item or gap. Leave it out for all.")


class RequestedSerializer(serializers.Serializer[asking.Requested]):
    job = DraftJobSerializer(allow_null=True)
    actions = ActionSerializer(many=True)


class DraftEditSerializer(serializers.Serializer[None]):
    path = serializers.CharField()
    code = serializers.CharField(trim_whitespace=False)
    version = serializers.CharField(
        required=False, help_text="The one that you read. A stale one is refused."
    )


class ChosenDraftsSerializer(serializers.Serializer[None]):
    keys = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Leave it out for all that ran well."
    )


class DraftPatchSerializer(serializers.Serializer[None]):
    patch = serializers.CharField()


class PageEditSerializer(serializers.Serializer[None]):
    text = serializers.CharField(trim_whitespace=False)
    version = serializers.IntegerField(help_text="The version that you read.")


class Drafts(APIView):
    @extend_schema(responses=DraftsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Read the drafted tests of a run's commit, with their results, its test plan and its charter."""
        return Response(DraftsSerializer(DraftsPage(find_run(pk))).data)

    @extend_schema(request=DraftRequestSerializer, responses={202: RequestedSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Draft one missing test, or all."""
        run, fields = find_run(pk), read_body(request, DraftRequestSerializer)
        requested = asking.request_drafts(run, caller(request).username, **fields)
        return Response(RequestedSerializer(requested).data, 202)


class CancelDrafts(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Stop drafting. The drafts that are finished stay."""
        jobs.cancel_drafts(find_run(pk), caller(request).username)
        return Response(status=204)


class DraftPatch(APIView):
    @extend_schema(responses=DraftPatchSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Get a run's drafts as a patch for git apply."""
        return Response({"patch": asking.patch_for(find_run(pk))})


class DraftPullRequest(APIView):
    @extend_schema(request=ChosenDraftsSerializer, responses={202: ActionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Ask for a pull request with the drafts, under the watch's rule."""
        run, fields = find_run(pk), read_body(request, ChosenDraftsSerializer)
        action = asking.request_pull_request(run, caller(request).username, **fields)
        return Response(ActionSerializer(action).data, 202)


class OneDraft(APIView):
    @extend_schema(request=DraftEditSerializer, responses={202: DraftJobSerializer})
    def put(self, request: Request, pk: int) -> Response:
        """Replace a draft's path and code, and run it."""
        stored, fields = get_object_or_404(StoredDraft, pk=pk), read_body(request, DraftEditSerializer)
        job = asking.edit_draft(stored, by=caller(request).username, **fields)
        return Response(DraftJobSerializer(job).data, 202)


class RunDraft(APIView):
    @extend_schema(request=None, responses={202: DraftJobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Run a draft again, as it is."""
        job = asking.run_again(get_object_or_404(StoredDraft, pk=pk), caller(request).username)
        return Response(DraftJobSerializer(job).data, 202)


class OnePage(APIView):
    @extend_schema(request=PageEditSerializer, responses={202: ActionSerializer})
    def put(self, request: Request, pk: int) -> Response:
        """Ask to replace the text of a test plan or a charter, under the watch's rule."""
        page, fields = get_object_or_404(ReportPage, pk=pk), read_body(request, PageEditSerializer)
        return Response(
            ActionSerializer(plans.edit_page(page, by=caller(request).username, **fields)).data, 202
        )


urlpatterns = [
    path("runs/<int:pk>/drafts/", Drafts.as_view(), name="api-run-drafts"),
    path("runs/<int:pk>/drafts/cancel/", CancelDrafts.as_view(), name="api-run-drafts-cancel"),
    path("runs/<int:pk>/drafts/patch/", DraftPatch.as_view(), name="api-run-drafts-patch"),
    path("runs/<int:pk>/drafts/pull-request/", DraftPullRequest.as_view(), name="api-run-drafts-open"),
    path("drafts/<int:pk>/", OneDraft.as_view(), name="api-draft"),
    path("drafts/<int:pk>/run/", RunDraft.as_view(), name="api-draft-run"),
    path("pages/<int:pk>/", OnePage.as_view(), name="api-report-page"),
]
