from shop.catalogue import find_product


class CartError(Exception):
    pass


class Cart:
    def __init__(self, session):
        self.session = session
        self.quantities = session.get("cart", {})

    def add(self, product, quantity):
        if quantity < 1:
            raise CartError("Choose at least one.")
        wanted = self.quantities.get(product.slug, 0) + quantity
        if wanted > product.stock:
            raise CartError(f"Only {product.stock} left in stock.")
        self.quantities[product.slug] = wanted
        self.session["cart"] = self.quantities

    def lines(self):
        return [(find_product(slug), quantity) for slug, quantity in self.quantities.items()]

    def empty(self):
        self.session["cart"] = self.quantities = {}
