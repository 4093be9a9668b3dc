from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from localdost.accounts.access import Request, admin_required
from localdost.ui.responses import refused_by_message
from reviews.engine.limits import MAX_MEMORY_LENGTH
from reviews.lookups import find_watch
from reviews.services.memory import remember, reword
from watches.models import Memory, Watch

MEMORIES_PER_PAGE = 50


class MemoryForm(forms.Form):
    text = forms.CharField(
        label="What should the reviewer know?",
        max_length=MAX_MEMORY_LENGTH,
        widget=forms.Textarea({"rows": 2, "placeholder": "Prices are whole cents, never floats."}),
    )
    kind = forms.ChoiceField(choices=Memory.Kind.choices)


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
    with refused_by_message(request, "Not saved."):
        reword(memory, request.POST.get("text", "").replace("\r\n", "\n"), request.user)
    return redirect("watch-memory", pk)


def _page(request: Request, watch: Watch, form: MemoryForm) -> HttpResponse:
    newest_first = watch.memories.select_related("author").order_by("-id")
    memories = Paginator(newest_first, MEMORIES_PER_PAGE).get_page(request.GET.get("page"))
    context = {"watch": watch, "form": form, "memories": memories, "most": MAX_MEMORY_LENGTH}
    return render(request, "watches/memory.html", context)


urlpatterns = [
    path("watches/<int:pk>/memory/", show, name="watch-memory"),
    path("watches/<int:pk>/memory/add/", add, name="watch-memory-add"),
    path("watches/<int:pk>/memory/<int:memory_pk>/", change, name="watch-memory-change"),
]
