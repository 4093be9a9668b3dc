import os
import random
import secrets
import time
import uuid
from datetime import datetime

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import Group, User
from django.core.mail import send_mail
from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAuthenticated
from rest_framework.response import Response

dice = random.Random()


def charge():
    raise NotImplementedError


@login_required
def page(request, code):
    return render(
        request, "page.html", {"notes": [User.objects.get(pk=each.pk) for each in User.objects.all()]}
    )


def order(request):
    Group.objects.create(name=request.POST["name"])
    os.remove("stock.txt")
    send_mail("Ordered", f"For {charge()}", None, ["ann@example.com"], html_message="<b>Thanks</b>")
    return redirect("/stream/")


def chance(request):
    values = uuid.uuid4(), secrets.token_hex(), random.random(), dice.random(), datetime.now(), time.time()
    return JsonResponse(dict(enumerate(values)))


@api_view()
@permission_classes([IsAuthenticated])
def me(request):
    return Response(request.user.username)


urlpatterns = [
    path("pages/<int:code>/", page),
    path("notes/<slug:name>/", lambda request, name: HttpResponse(name)),
    path("notes/<slug:name>/edit/", lambda request, name: HttpResponse(status=200 if name == "tea" else 404)),
    path("order/", order),
    path("stream/", lambda request: StreamingHttpResponse(iter(["one ", "two"]))),
    path("chance/", chance),
    path("broken/", lambda request: 1 / 0),
    path("me/", me),
    path("logout/", lambda request: HttpResponse()),
    re_path(
        r"^years/(?P<year>(19|20)[0-9]{2})\.txt$", login_required(lambda request, year: HttpResponse(year))
    ),
]
