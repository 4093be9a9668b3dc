from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request, admin_required
from localdost.ui.forms import EditForm
from reviews.engine.limits import MAX_MEMORY_LENGTH
from reviews.features.watches.memory import remember, reword
from reviews.lookups import find_watch
from reviews.refusals import refused_on_form
from watches.models import Memory, Watch

MEMORIES_PER_PAGE = 50


class MemoryForm(forms.Form):
    text = forms.CharField(
        label="What should the reviewer know?",
        max_length=MAX_MEMORY_LENGTH,
        widget=forms.Textarea({"rows": 2, "placeholder": "Prices are whole cents, never floats."}),
    )
    kind = forms.ChoiceField(choices=Memory.Kind.choices)


class WordingForm(EditForm):
    text = forms.CharField(label="Wording", max_length=MAX_MEMORY_LENGTH, widget=forms.Textarea({"rows": 2}))

    def __init__(self, memory: Memory, data: Any = None) -> None:
        super().__init__(data, initial={"text": memory.text}, auto_id=f"memory-{memory.pk}-%s")
        self.memory = memory
        if memory.kind == Memory.Kind.DECISION and memory.key:
            self.fields["text"].help_text = "To bring the risk back, choose Undo on its run."


@require_safe
def show(request: Request, pk: int) -> HttpResponse:
    return _page(request, find_watch(pk), MemoryForm())


@require_POST
@admin_required
def add(request: Request, pk: int) -> HttpResponse:
    watch, form = find_watch(pk), MemoryForm(request.POST)
    if not form.is_valid():
        return _page(request, watch, form)
    remember(watch, form.cleaned_data["kind"], form.cleaned_data["text"], request.user)
    return redirect("watch-memory", pk)


@require_POST
@admin_required
def change(request: Request, pk: int, memory_pk: int) -> HttpResponse:
    memory = get_object_or_404(Memory, watch=pk, pk=memory_pk)
    if "forget" in request.POST:
        memory.delete()
        messages.info(request, f"Forgotten: {memory.text}")
        return redirect("watch-memory", pk)
    wording = WordingForm(memory, request.POST)
    if wording.is_valid():
        with refused_on_form(wording, "text"):
            if wording.changes:
                reword(memory, wording.changes["text"], request.user)
            return redirect("watch-memory", pk)
    return _page(request, memory.watch, MemoryForm(), refused=wording)


def _page(
    request: Request, watch: Watch, form: MemoryForm, refused: WordingForm | None = None
) -> HttpResponse:
    newest_first = watch.memories.select_related("author").order_by("-id")
    memories = Paginator(newest_first, MEMORIES_PER_PAGE).get_page(request.GET.get("page"))
    entries = [WordingForm(memory) for memory in memories if not refused or memory != refused.memory]
    if refused:
        entries.insert(0, refused)
    context = {"watch": watch, "form": form, "memories": memories, "entries": entries, "refused": refused}
    return render(request, "watches/memory.html", context)


urlpatterns = [
    path("watches/<int:pk>/memory/", show, name="watch-memory"),
    path("watches/<int:pk>/memory/add/", add, name="watch-memory-add"),
    path("watches/<int:pk>/memory/<int:memory_pk>/", change, name="watch-memory-change"),
]
