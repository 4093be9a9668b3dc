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
from reviews.features.diff import notes
from reviews.features.diff.note_posting import post_notes
from reviews.lookups import find_run
from reviews.models import Note


class NoteTextSerializer(serializers.Serializer[None]):
    text = serializers.CharField()


class NewNoteSerializer(NoteTextSerializer):
    path = serializers.CharField(trim_whitespace=False)
    side = serializers.ChoiceField(Note.Side.choices, default="new", help_text='"old" for removed lines.')
    line = serializers.IntegerField(min_value=1)
    line_end = serializers.IntegerField(min_value=1, required=False)


class NoteSerializer(serializers.ModelSerializer[Note]):
    author = serializers.CharField()

    class Meta:
        model = Note
        fields = [
            "id",
            "run",
            "author",
            "created_at",
            "path",
            "side",
            "line",
            "line_end",
            "code",
            "text",
            "item_key",
            "review_url",
        ]


class ExportedNotesSerializer(serializers.Serializer[None]):
    markdown = serializers.CharField()


class PostedNotesSerializer(serializers.Serializer[None]):
    review_url = serializers.CharField()


class Notes(ListAPIView[Note]):
    """List the notes on every push of a run's branch or pull request."""

    queryset = Note.objects.none()
    serializer_class = NoteSerializer

    def get_queryset(self) -> QuerySet[Note]:
        return notes.notes_on_change(find_run(self.kwargs["pk"]))

    @extend_schema(request=NewNoteSerializer, responses={201: NoteSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Leave a note on a line or a range."""
        run, fields = find_run(pk), read_body(request, NewNoteSerializer)
        fields.setdefault("line_end", fields["line"])
        return Response(NoteSerializer(notes.add_note(run, caller(request), **fields)).data, 201)


class OneNote(APIView):
    @extend_schema(request=NoteTextSerializer, responses=NoteSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Change the text of a note of yours."""
        note = get_object_or_404(Note, pk=pk)
        notes.edit_note(note, caller(request), **read_body(request, NoteTextSerializer))
        return Response(NoteSerializer(note).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Delete a note of yours. An admin may delete any."""
        notes.delete_note(get_object_or_404(Note, pk=pk), caller(request))
        return Response(status=204)


class ToChecklist(APIView):
    @extend_schema(request=None, responses=NoteSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Make a note into a checklist item, once."""
        note = get_object_or_404(Note, pk=pk)
        notes.add_to_checklist(note, caller(request))
        return Response(NoteSerializer(note).data)


class Export(APIView):
    @extend_schema(responses=ExportedNotesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Export the notes as Markdown, for the author or a coding agent."""
        return Response({"markdown": notes.export_notes(find_run(pk))})


class Post(APIView):
    @extend_schema(request=None, responses=PostedNotesSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Post your unposted notes as one review of the pull request."""
        return Response({"review_url": post_notes(find_run(pk), caller(request))})


urlpatterns = [
    path("runs/<int:pk>/notes/", Notes.as_view(), name="api-notes"),
    path("runs/<int:pk>/notes/export/", Export.as_view(), name="api-notes-export"),
    path("runs/<int:pk>/notes/post/", Post.as_view(), name="api-notes-post"),
    path("notes/<int:pk>/", OneNote.as_view(), name="api-note"),
    path("notes/<int:pk>/checklist/", ToChecklist.as_view(), name="api-note-checklist"),
]
