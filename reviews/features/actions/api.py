from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import IsAdmin, caller
from reviews.api.bodies import read_body
from reviews.features.actions import gate
from reviews.lookups import find_watch
from reviews.models import OutwardAction


class ActionSerializer(serializers.ModelSerializer[OutwardAction]):
    kind = serializers.CharField(help_text="open_pr or report_edit.")
    state = serializers.CharField(help_text=f"One of {', '.join(OutwardAction.State.values)}.")
    files = serializers.DictField(child=serializers.CharField())

    class Meta:
        model = OutwardAction
        fields = [
            *("id", "run", "kind", "summary", "files", "rule", "state", "reason", "url"),
            *("asked_by", "created_at", "decided_by", "decided_at", "updated_at"),
        ]


class DecisionSerializer(serializers.Serializer[None]):
    approve = serializers.BooleanField()


class Actions(ListAPIView[OutwardAction]):
    """List the audit records of a watch's outward actions."""

    queryset = OutwardAction.objects.none()
    serializer_class = ActionSerializer

    def get_queryset(self) -> QuerySet[OutwardAction]:
        return OutwardAction.objects.filter(run__watch=find_watch(self.kwargs["pk"]))


class OneAction(RetrieveAPIView[OutwardAction]):
    """Read an outward action."""

    queryset = OutwardAction.objects.all()
    serializer_class = ActionSerializer


class Decide(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(request=DecisionSerializer, responses=ActionSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Approve or decline an action that waits."""
        action = get_object_or_404(OutwardAction, pk=pk)
        gate.decide(action, read_body(request, DecisionSerializer)["approve"], caller(request).username)
        return Response(ActionSerializer(action).data)


urlpatterns = [
    path("watches/<int:pk>/actions/", Actions.as_view(), name="api-watch-actions"),
    path("actions/<int:pk>/", OneAction.as_view(), name="api-action"),
    path("actions/<int:pk>/decide/", Decide.as_view(), name="api-action-decide"),
]
