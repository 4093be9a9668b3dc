from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")
DISCOUNT_CODES = {"WELCOME": 10, "FRIEND": 15}


def discount_percent(code):
    return DISCOUNT_CODES.get(code.strip().upper(), 0)


def discounted(amount, percent):
    reduced = amount * (100 - percent) / 100
    return reduced.quantize(CENT, rounding=ROUND_HALF_UP)


def order_total(lines, code=""):
    subtotal = sum((product.price * quantity for product, quantity in lines), Decimal(0))
    return discounted(subtotal, discount_percent(code))
