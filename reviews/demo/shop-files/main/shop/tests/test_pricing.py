from decimal import Decimal

from django.test import SimpleTestCase

from shop.catalogue import find_product
from shop.pricing import order_total


class PricingTests(SimpleTestCase):
    def test_adds_up_the_lines(self):
        lines = [(find_product("nilgiri"), 2), (find_product("kahwa"), 1)]
        self.assertEqual(order_total(lines), Decimal("33.25"))

    def test_a_code_takes_off_its_share(self):
        self.assertEqual(order_total([(find_product("nilgiri"), 2)], "welcome"), Decimal("17.10"))
