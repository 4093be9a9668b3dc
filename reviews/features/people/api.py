from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from localdost.accounts import people
from localdost.accounts.models import GRANTED_ROLES, ApiToken, Invite, User
from reviews.api.access import IsOwner, caller
from reviews.api.bodies import read_body


class PersonSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "username", "role", "created_at", "last_login"]


class RoleSerializer(serializers.Serializer[None]):
    role = serializers.ChoiceField(GRANTED_ROLES)


class InviteSerializer(serializers.ModelSerializer[Invite]):
    class Meta:
        model = Invite
        fields = ["id", "note", "role", "expires_at"]
        read_only_fields = ["expires_at"]


class InviteLinkSerializer(InviteSerializer):
    link = serializers.CharField(help_text="Shown only here.")

    class Meta(InviteSerializer.Meta):
        fields = [*InviteSerializer.Meta.fields, "link"]


class People(ListAPIView[User]):
    """List the people with an account."""

    permission_classes = [IsOwner]
    queryset = User.objects.all()
    serializer_class = PersonSerializer
    filterset_fields = ["role"]


class Person(APIView):
    permission_classes = [IsOwner]

    @extend_schema(request=RoleSerializer, responses=PersonSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Change somebody's role."""
        person = get_object_or_404(User, pk=pk)
        people.change_role(person, **read_body(request, RoleSerializer))
        return Response(PersonSerializer(person).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Remove somebody. Their ticks and notes stay."""
        people.remove_person(get_object_or_404(User, pk=pk))
        return Response(status=204)


class Invites(ListAPIView[Invite]):
    """List the invites that can still be used."""

    permission_classes = [IsOwner]
    serializer_class = InviteSerializer

    def get_queryset(self) -> QuerySet[Invite]:
        return people.open_invites()

    @extend_schema(responses={201: InviteLinkSerializer})
    def post(self, request: Request) -> Response:
        """Make a link that creates one account."""
        invite, link = people.invite(**read_body(request, InviteSerializer))
        return Response({**InviteSerializer(invite).data, "link": link}, 201)


class OneInvite(APIView):
    permission_classes = [IsOwner]

    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw an invite."""
        get_object_or_404(Invite, pk=pk).delete()
        return Response(status=204)


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "ending", "read_only", "created_at", "last_used_at"]


@extend_schema(tags=["account"])
class Me(APIView):
    @extend_schema(responses=PersonSerializer)
    def get(self, request: Request) -> Response:
        """See whom the token acts as."""
        return Response(PersonSerializer(caller(request)).data)


@extend_schema(tags=["account"])
class Tokens(ListAPIView[ApiToken]):
    """List your tokens. Only the dashboard makes one, so a stolen token cannot outlive its revocation."""

    queryset = ApiToken.objects.none()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return caller(self.request).tokens.all()


@extend_schema(tags=["account"])
class OneToken(APIView):
    def delete(self, request: Request, pk: int) -> Response:
        """Revoke a token of yours."""
        get_object_or_404(caller(request).tokens, pk=pk).delete()
        return Response(status=204)


urlpatterns = [
    path("people/", People.as_view(), name="api-people"),
    path("people/<int:pk>/", Person.as_view(), name="api-person"),
    path("invites/", Invites.as_view(), name="api-invites"),
    path("invites/<int:pk>/", OneInvite.as_view(), name="api-invite"),
    path("account/", Me.as_view(), name="api-account"),
    path("account/tokens/", Tokens.as_view(), name="api-tokens"),
    path("account/tokens/<int:pk>/", OneToken.as_view(), name="api-token"),
]
