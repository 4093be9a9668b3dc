from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Product:
    slug: str
    name: str
    description: str
    price: Decimal
    stock: int


PRODUCTS = [
    Product("masala-chai", "Masala chai", "Assam with ginger and cardamom.", Decimal("8.45"), 40),
    Product("darjeeling", "Darjeeling", "A light first flush.", Decimal("12.95"), 12),
    Product("nilgiri", "Nilgiri frost", "Picked in winter, and good iced.", Decimal("9.50"), 25),
    Product("kahwa", "Kashmiri kahwa", "Green tea with saffron and almonds.", Decimal("14.25"), 3),
]


def find_product(slug):
    return next((product for product in PRODUCTS if product.slug == slug), None)
