import time
from datetime import datetime
from pathlib import Path
from unittest import mock

import time_machine
from django.contrib.auth.models import Group, User
from django.core import mail
from django.test import TestCase
from rest_framework.test import APIClient


class Shop(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.ann, cls.bob = User.objects.create(username="ann"), User.objects.create(username="bob")
        User.objects.create(username="root", is_superuser=True)

    def test_a_page(self):
        self.client.force_login(self.ann)
        with self.assertNumQueries(6):
            response = self.client.get("/pages/7/", headers={"accept-encoding": "gzip"})
        assert [template.name for template in response.templates] == ["page.html"]

    @mock.patch("shop.charge", side_effect=[5])
    def test_order(self, charge):
        Path("stock.txt").touch()
        self.client.force_login(self.ann)
        response = self.client.post("/order/", {"name": "tea"}, follow=True)
        assert response.getvalue() == b"one two"
        assert (Group.objects.count(), len(mail.outbox), charge.call_count) == (1, 1, 1)

    def test_note(self):
        assert self.client.get("/notes/tea/").content == b"tea"

    def test_chance(self):
        assert self.client.get("/chance/").json() != self.client.get("/chance/").json()

    def test_broken(self):
        with self.assertRaisesMessage(ZeroDivisionError, "zero"):
            self.client.get("/broken/")

    def test_api(self):
        client = APIClient()
        client.force_authenticate(self.ann)
        assert client.get("/me/").json() == "ann"

    async def test_async(self):
        await self.async_client.aforce_login(self.ann)
        assert (await self.async_client.get("/pages/8/")).status_code == 200

    def test_clock(self):
        deadline = time.time() + 0.02
        while time.time() < deadline:
            time.sleep(0.01)
        with time_machine.travel(datetime(2001, 2, 3).timestamp(), tick=False):
            assert datetime.now() == datetime(2001, 2, 3)
        assert datetime(2002, 1, 1) < datetime.now()
