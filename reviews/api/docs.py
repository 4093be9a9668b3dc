from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api import reference


@extend_schema(exclude=True)
class OpenApi(APIView):
    def get(self, request: Request) -> Response:
        return Response(reference.document())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    context = {"groups": reference.operations(), "shapes": reference.shapes(), "site": settings.LOCALDOST_URL}
    return render(request, "api/docs.html", context)


urlpatterns = [path("schema/", OpenApi.as_view(), name="api-schema"), path("docs/", docs, name="api-docs")]
