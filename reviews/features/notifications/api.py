from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from reviews.api.access import caller
from reviews.api.bodies import read_body
from reviews.features.notifications import devices
from reviews.models import Device


class DeviceSerializer(serializers.ModelSerializer[Device]):
    class Meta:
        model = Device
        fields = ["id", "kind", "name", "wants_digest", "created_at", "sent_at", "error"]


class TopicSerializer(serializers.Serializer[None]):
    address = serializers.CharField(help_text="An ntfy server and topic.")
    token = serializers.CharField(default="", allow_blank=True, max_length=200)


class DigestChoiceSerializer(serializers.Serializer[None]):
    wants_digest = serializers.BooleanField()


class Devices(ListAPIView[Device]):
    """List where your notifications go."""

    queryset = Device.objects.none()
    serializer_class = DeviceSerializer

    def get_queryset(self) -> QuerySet[Device]:
        return caller(self.request).devices.defer("address", "secret")

    @extend_schema(request=TopicSerializer, responses={201: DeviceSerializer})
    def post(self, request: Request) -> Response:
        """Add an ntfy topic. A browser subscribes on the Notifications page."""
        device = devices.add_topic(caller(request), **read_body(request, TopicSerializer))
        return Response(DeviceSerializer(device).data, 201)


class OneDevice(APIView):
    @extend_schema(request=DigestChoiceSerializer, responses=DeviceSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Choose whether a device gets the daily digest."""
        device = get_object_or_404(caller(request).devices, pk=pk)
        devices.set_digest(device, read_body(request, DigestChoiceSerializer)["wants_digest"])
        return Response(DeviceSerializer(device).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Stop notifying a device."""
        get_object_or_404(caller(request).devices, pk=pk).delete()
        return Response(status=204)


class TryDevice(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Send a test notification, and wait for its service to take it."""
        devices.send_test(get_object_or_404(caller(request).devices, pk=pk))
        return Response(status=204)


urlpatterns = [
    path("account/devices/", Devices.as_view(), name="api-devices"),
    path("account/devices/<int:pk>/", OneDevice.as_view(), name="api-device"),
    path("account/devices/<int:pk>/test/", TryDevice.as_view(), name="api-device-test"),
]
