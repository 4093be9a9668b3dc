from django.test import SimpleTestCase


class CatalogueTests(SimpleTestCase):
    def test_lists_the_teas(self):
        response = self.client.get("/")
        self.assertContains(response, "Masala chai")

    def test_a_product_can_be_bought(self):
        response = self.client.get("/teas/darjeeling/")
        self.assertContains(response, "Add to cart")

    def test_an_unknown_product_is_not_found(self):
        response = self.client.get("/teas/coffee/")
        self.assertEqual(response.status_code, 404)
