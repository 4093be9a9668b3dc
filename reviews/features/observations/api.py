from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import caller
from reviews.api.bodies import document_answer
from reviews.engine.schema import PageComparison, Probe
from reviews.features.runs.evidence import assessed
from reviews.features.tests import service as testruns
from reviews.features.tests.api import TestJobSerializer, job_answer
from reviews.lookups import find_run
from reviews.models import TestJob

NO_RESULT = "There is no result yet. POST here to ask for one; the run's test jobs say how far it is."


def _cancel(request: Request, pk: int, kind: TestJob.Kind) -> Response:
    for job in find_run(pk).test_jobs.filter(kind=kind, state__in=TestJob.OPEN):
        testruns.cancel_job(job, caller(request).username)
    return Response(status=204)


class Pages(APIView):
    @extend_schema(responses=PageComparison)
    def get(self, request: Request, pk: int) -> Response:
        """Read the latest differences, with what was compared. Pictures are among the run's artifacts."""
        review = assessed(find_run(pk))
        return document_answer(review.page_comparison if review else None, NO_RESULT)

    @extend_schema(request=None, responses={202: TestJobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Compare before and after: what the tests see of the app, and the app itself if it can start."""
        return job_answer(testruns.request_pages(find_run(pk), caller(request).username))

    def delete(self, request: Request, pk: int) -> Response:
        """Stop the comparison that is under way."""
        return _cancel(request, pk, TestJob.Kind.PAGES)


class Hunks(APIView):
    @extend_schema(responses=Probe)
    def get(self, request: Request, pk: int) -> Response:
        """Read the latest probe. The gaps that it proved are in the review."""
        review = assessed(find_run(pk))
        return document_answer(review.probe if review else None, NO_RESULT)

    @extend_schema(request=None, responses={202: TestJobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Undo the riskiest hunks one at a time, and run the tests that reach each."""
        return job_answer(testruns.request_probe(find_run(pk), caller(request).username))

    def delete(self, request: Request, pk: int) -> Response:
        """Stop the probe that is under way."""
        return _cancel(request, pk, TestJob.Kind.PROBE)


urlpatterns = [
    path("runs/<int:pk>/pages/", Pages.as_view(), name="api-pages"),
    path("runs/<int:pk>/probe/", Hunks.as_view(), name="api-probe"),
]
