from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from localdost.accounts.models import ApiToken
from reviews.api.access import caller
from reviews.api.bodies import read_body
from reviews.features.notifications import devices
from reviews.features.people.api.people import PersonSerializer
from reviews.models import Device


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "ending", "read_only", "created_at", "last_used_at"]


class DeviceSerializer(serializers.ModelSerializer[Device]):
    class Meta:
        model = Device
        fields = ["id", "kind", "name", "wants_digest", "created_at", "sent_at", "error"]


class TopicSerializer(serializers.Serializer[None]):
    address = serializers.CharField(help_text="An ntfy server and topic.")
    token = serializers.CharField(default="", allow_blank=True, max_length=200)


class DigestChoiceSerializer(serializers.Serializer[None]):
    wants_digest = serializers.BooleanField()


class Me(APIView):
    @extend_schema(responses=PersonSerializer)
    def get(self, request: Request) -> Response:
        """See whom the token acts as."""
        return Response(PersonSerializer(caller(request)).data)


class Tokens(ListAPIView[ApiToken]):
    """List your tokens. Only the dashboard makes one, so a stolen token cannot outlive its revocation."""

    queryset = ApiToken.objects.none()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return caller(self.request).tokens.all()


class OneToken(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Revoke a token of yours."""
        get_object_or_404(caller(request).tokens, pk=pk).delete()
        return Response(status=204)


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

    @extend_schema(responses={204: None})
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
    path("account/", Me.as_view(), name="api-account"),
    path("account/tokens/", Tokens.as_view(), name="api-tokens"),
    path("account/tokens/<int:pk>/", OneToken.as_view(), name="api-token"),
    path("account/devices/", Devices.as_view(), name="api-devices"),
    path("account/devices/<int:pk>/", OneDevice.as_view(), name="api-device"),
    path("account/devices/<int:pk>/test/", TryDevice.as_view(), name="api-device-test"),
]
