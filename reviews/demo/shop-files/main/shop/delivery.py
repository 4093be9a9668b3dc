from decimal import Decimal

ZONES = {
    "Local": {"price": Decimal("2.50"), "days": 1},
    "National": {"price": Decimal("4.90"), "days": 3},
    "Abroad": {"price": Decimal("12.00"), "days": 8},
}
