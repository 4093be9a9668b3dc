from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import AdminWrites, IsAdmin, caller
from reviews.api.bodies import document_answer, read_body
from reviews.engine.setup.trial import Trial as TrialResult
from reviews.features.tests import service, setup, trials
from reviews.lookups import find_run, find_watch
from reviews.models import TestJob
from watches.models import Watch

NO_TRIAL = "No trial has results. The run's test jobs say how far it is."


class TestJobSerializer(serializers.ModelSerializer[TestJob]):
    class Meta:
        model = TestJob
        fields = [
            "id",
            "run",
            "kind",
            "by",
            "paths",
            "title",
            "state",
            "cause",
            "status",
            "log",
            "created_at",
            "started_at",
            "finished_at",
        ]


class TestChoiceSerializer(serializers.Serializer[None]):
    key = serializers.CharField(required=False, help_text="An item that names an existing test.")
    path = serializers.CharField(required=False, help_text="A test file that ran before.")
    title = serializers.CharField(required=False, trim_whitespace=False, help_text="One test in that file.")


class TrialSerializer(serializers.Serializer[None]):
    config = serializers.CharField(trim_whitespace=False, help_text="The text of a review.yml.")


class WatchTrialRequestSerializer(serializers.Serializer[None]):
    config = serializers.CharField(
        required=False, trim_whitespace=False, help_text="A review.yml to try in place of the repository's."
    )
    repair = serializers.BooleanField(
        required=False, help_text="Ask the watch's model to mend what the last trial showed."
    )


class WatchTrialSerializer(serializers.ModelSerializer[TestJob]):
    log = serializers.SerializerMethodField()

    class Meta:
        model = TestJob
        fields = ["id", "watch", "by", "repairs", "state", "cause", "status", "log", "cost_usd"]
        fields += ["created_at", "started_at", "finished_at"]

    def get_log(self, job: TestJob) -> str:
        return job.log if caller(self.context["request"]).is_admin else ""


class TestSettingsSerializer(serializers.Serializer[Watch]):
    run_tests = serializers.BooleanField()
    only_reached = serializers.BooleanField(help_text="Leaves out the tests that a change does not reach.")
    test_network = serializers.BooleanField()
    compare_pages = serializers.BooleanField(
        help_text="Compares before and after with each review: what the tests see, and the started app."
    )
    probe = serializers.BooleanField()
    trusted = serializers.BooleanField(
        help_text="Runs its code without the sandbox. Only the owner changes it."
    )
    allowed_hosts = serializers.CharField(
        allow_blank=True, max_length=setup.MAX_HOSTS_LENGTH, help_text="One a line."
    )
    suite_modes = serializers.DictField(
        child=serializers.ChoiceField(setup.MODES), help_text="By suite name."
    )
    variables = serializers.DictField(
        child=serializers.CharField(allow_null=True, allow_blank=True, trim_whitespace=False),
        write_only=True,
        help_text="Values by name. null removes one; those not named stay.",
    )
    variable_names = serializers.SerializerMethodField()

    def get_variable_names(self, watch: Watch) -> list[str]:
        return sorted(watch.variables)

    def validate_allowed_hosts(self, text: str) -> str:
        return "\n".join(setup.parse_hosts(text))

    def validate_variables(self, variables: dict[str, str | None]) -> dict[str, str | None]:
        if not all(name.isascii() and name.isidentifier() for name in variables):
            raise serializers.ValidationError("A name is letters, digits and _, and starts with no digit.")
        return variables


def job_answer(job: TestJob) -> Response:
    return Response(TestJobSerializer(job).data, 202)


class Jobs(ListAPIView[TestJob]):
    """List the run's test jobs, each with the end of its log. Results are in the review."""

    queryset = TestJob.objects.none()
    serializer_class = TestJobSerializer

    def get_queryset(self) -> QuerySet[TestJob]:
        jobs = find_run(self.kwargs["pk"]).test_jobs.defer("document")
        return jobs if caller(self.request).is_admin else jobs.exclude(kind=TestJob.Kind.TRIAL)

    @extend_schema(request=TestChoiceSerializer, responses={202: TestJobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Run the change's tests, or one item's test, or one file."""
        run, sent, by = find_run(pk), read_body(request, TestChoiceSerializer), caller(request).username
        return job_answer(service.request_named(run, by, sent))


class Approve(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(request=None, responses={202: TestJobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Let this commit of a fork run, and start its tests."""
        return job_answer(service.approve(find_run(pk), caller(request).username))


class Cancel(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Stop the run's tests."""
        service.cancel_tests(find_run(pk), caller(request).username)
        return Response(status=204)


class Trial(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(responses=TrialResult)
    def get(self, request: Request, pk: int) -> Response:
        """Read the results of the latest trial."""
        job = find_run(pk).test_jobs.filter(kind=TestJob.Kind.TRIAL).last()
        return document_answer(job.trial_result if job else None, NO_TRIAL)

    @extend_schema(request=TrialSerializer, responses={202: TestJobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Try a review.yml that is not merged yet. Its results are never evidence."""
        sent = read_body(request, TrialSerializer)
        return job_answer(service.request_trial(find_run(pk), sent["config"], caller(request).username))

    def delete(self, request: Request, pk: int) -> Response:
        """Stop the trial."""
        service.cancel_tests(find_run(pk), caller(request).username, trial=True)
        return Response(status=204)


class WatchTrial(APIView):
    permission_classes = [AdminWrites]

    @extend_schema(responses=WatchTrialSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Read how far the latest trial of the watch's set-up is, and what it found wrong."""
        if not (job := trials.latest(find_watch(pk))):
            raise NotFound("This watch's set-up has not been tried.")
        return Response(WatchTrialSerializer(job, context={"request": request}).data)

    @extend_schema(request=WatchTrialRequestSerializer, responses={202: WatchTrialSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Try the set-up on the default branch: its review.yml, or else the proposal."""
        watch, sent = find_watch(pk), read_body(request, WatchTrialRequestSerializer)
        job = trials.request(watch, caller(request).username, **sent)
        return Response(WatchTrialSerializer(job, context={"request": request}).data, 202)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Stop the trial."""
        trials.cancel(find_watch(pk), caller(request).username)
        return Response(status=204)


class WatchTrialResult(APIView):
    @extend_schema(responses=TrialResult)
    def get(self, request: Request, pk: int) -> Response:
        """Read the latest trial's results. Only an admin gets its settings, logs and repair."""
        job = trials.latest(find_watch(pk))
        trial = trials.result_for(job, caller(request))
        return document_answer(trial, "No trial has results. The watch's trial says how far it is.")


class Settings(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(responses=TestSettingsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Read a watch's test settings. Variables are named, never shown."""
        return Response(TestSettingsSerializer(find_watch(pk)).data)

    @extend_schema(request=TestSettingsSerializer, responses=TestSettingsSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change some test settings."""
        watch, sent = find_watch(pk), read_body(request, TestSettingsSerializer, partial=True)
        if sent.get("trusted", watch.trusted) != watch.trusted and not caller(request).is_owner:
            raise PermissionDenied("Only the owner may change whether a repository is trusted.")
        variables = sent.pop("variables", {})
        setup.save_settings(watch, sent, variables)
        return Response(TestSettingsSerializer(watch).data)


urlpatterns = [
    path("runs/<int:pk>/tests/", Jobs.as_view(), name="api-tests"),
    path("runs/<int:pk>/tests/approve/", Approve.as_view(), name="api-tests-approve"),
    path("runs/<int:pk>/tests/cancel/", Cancel.as_view(), name="api-tests-cancel"),
    path("runs/<int:pk>/tests/trial/", Trial.as_view(), name="api-tests-trial"),
    path("watches/<int:pk>/tests/", Settings.as_view(), name="api-test-settings"),
    path("watches/<int:pk>/tests/trial/", WatchTrial.as_view(), name="api-watch-trial"),
    path("watches/<int:pk>/tests/trial/result/", WatchTrialResult.as_view(), name="api-watch-trial-result"),
]
