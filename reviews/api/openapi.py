"""What drf-spectacular cannot work out by itself: the token, each operation's role, and refusals."""

from types import SimpleNamespace
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

from localdost.accounts.models import Role, User

REFUSALS = {
    "400": "Bad input",
    "401": "No valid token",
    "403": "Not allowed",
    "404": "Not found",
    "413": "The body is too large",
    "429": "Too many requests; see Retry-After",
}
# An operation is listed under its feature's name, except for these features.
TAGS = {"diff": "notes", "inbox": "runs", "notifications": "account", "observations": "tests"}
ERROR = {
    "type": "object",
    "required": ["detail"],
    "properties": {
        "detail": {"type": "string"},
        "fields": {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}},
    },
}


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "reviews.api.access.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            operation["x-role"] = next(role.value for role in reversed(Role) if self._allows(role))
            content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
            for status, meaning in REFUSALS.items():
                operation["responses"].setdefault(status, {"description": meaning, "content": content})
        return operation

    def get_tags(self) -> list[str]:
        feature = self.view.__module__.split(".")[-2]
        return [TAGS.get(feature, feature)]

    def get_response_serializers(self) -> Any:
        return {204: None} if self.method == "DELETE" else super().get_response_serializers()

    def _allows(self, role: Role) -> bool:
        request: Any = SimpleNamespace(user=User(role=role), method=self.method, auth=None)
        return all(rule.has_permission(request, self.view) for rule in self.view.get_permissions())


def add_error_shape(result: dict[str, Any], **context: object) -> dict[str, Any]:
    result["components"].setdefault("schemas", {})["Error"] = ERROR
    return result
