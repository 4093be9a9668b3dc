from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import AdminWrites, IsAdmin, caller
from reviews.api.bodies import read_body
from reviews.features.watches.memory import remember, reword
from reviews.lookups import find_watch
from watches.models import Memory


class MemorySerializer(serializers.ModelSerializer[Memory]):
    class Meta:
        model = Memory
        fields = ["id", "kind", "text", "author", "created_at"]


class MemoryTextSerializer(serializers.Serializer[None]):
    text = serializers.CharField()


class NewMemorySerializer(MemoryTextSerializer):
    kind = serializers.ChoiceField(Memory.Kind.choices)


class Memories(ListAPIView[Memory]):
    """List what the watch tells its reviewer."""

    permission_classes = [AdminWrites]
    queryset = Memory.objects.none()
    serializer_class = MemorySerializer
    filterset_fields = ["kind"]

    def get_queryset(self) -> QuerySet[Memory]:
        return find_watch(self.kwargs["pk"]).memories.all()

    @extend_schema(request=NewMemorySerializer, responses={201: MemorySerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add to the watch's memory."""
        memory = remember(find_watch(pk), user=caller(request), **read_body(request, NewMemorySerializer))
        return Response(MemorySerializer(memory).data, 201)


class OneMemory(APIView):
    permission_classes = [IsAdmin]

    @extend_schema(request=MemoryTextSerializer, responses=MemorySerializer)
    def put(self, request: Request, pk: int, memory_id: int) -> Response:
        """Reword an entry."""
        memory = get_object_or_404(Memory, watch=pk, pk=memory_id)
        reword(memory, user=caller(request), **read_body(request, MemoryTextSerializer))
        return Response(MemorySerializer(memory).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, memory_id: int) -> Response:
        """Forget an entry."""
        get_object_or_404(Memory, watch=pk, pk=memory_id).delete()
        return Response(status=204)


urlpatterns = [
    path("watches/<int:pk>/memory/", Memories.as_view(), name="api-memories"),
    path("watches/<int:pk>/memory/<int:memory_id>/", OneMemory.as_view(), name="api-memory"),
]
