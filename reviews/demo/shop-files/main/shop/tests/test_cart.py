from django.test import SimpleTestCase

from shop.cart import Cart, CartError
from shop.catalogue import find_product


class CartTests(SimpleTestCase):
    def test_refuses_more_than_is_in_stock(self):
        with self.assertRaises(CartError):
            Cart({}).add(find_product("kahwa"), 4)

    def test_refuses_a_quantity_of_zero(self):
        with self.assertRaises(CartError):
            Cart({}).add(find_product("kahwa"), 0)

    def test_shows_the_total(self):
        self.client.post("/cart/add/nilgiri/", {"quantity": 2})
        response = self.client.get("/cart/")
        self.assertContains(response, "$19.00")

    def test_a_code_goes_along_with_the_order(self):
        self.client.post("/cart/add/masala-chai/")
        response = self.client.get("/cart/", {"code": "WELCOME"})
        self.assertContains(response, '<input type="hidden" name="code" value="WELCOME">', html=True)

    def test_says_what_is_wrong_with_a_quantity(self):
        response = self.client.post("/cart/add/nilgiri/", {"quantity": "a few"})
        self.assertContains(response, "Choose at least one.", status_code=400)

    def test_an_order_empties_the_cart(self):
        self.client.post("/cart/add/nilgiri/")
        self.client.post("/cart/order/")
        response = self.client.get("/cart/")
        self.assertContains(response, "Your cart is empty.")
