"""Lists are cut by id, newest first, and never counted: any page costs what the first does."""

from typing import Any

from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from localdost.ui.ids import MAX_ID
from reviews.api.bodies import read_query

PAGE_SIZE = 50
MAX_PAGE_SIZE = 200


class PageQuery(serializers.Serializer[None]):
    before = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_ID, help_text="Only rows with a lower id."
    )
    limit = serializers.IntegerField(
        default=PAGE_SIZE,
        min_value=1,
        max_value=MAX_PAGE_SIZE,
        help_text=f"Rows a page. Default: {PAGE_SIZE}.",
    )


class IdPagination(BasePagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        asked = read_query(request, PageQuery)
        before, limit = asked.get("before"), asked["limit"]
        rows = queryset.filter(pk__lt=before) if before else queryset
        page = list(rows.order_by("-pk")[: limit + 1])
        self.next = None
        if len(page) > limit:
            self.next = replace_query_param(request.build_absolute_uri(), "before", page[limit - 1].pk)
        return page[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        following = {"type": ["string", "null"], "description": "The next page's address."}
        return {
            "type": "object",
            "required": ["next", "results"],
            "properties": {"next": following, "results": schema},
        }

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "in": "query",
                "description": field.help_text,
                "schema": {"type": "integer", "minimum": 1, "maximum": getattr(field, "max_value", MAX_ID)},
            }
            for name, field in PageQuery().fields.items()
        ]
