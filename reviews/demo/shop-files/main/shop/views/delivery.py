from django.shortcuts import render

from shop.delivery import ZONES


def delivery_prices(request):
    rows = [(name, zone["price"], zone["days"]) for name, zone in ZONES.items()]
    return render(request, "shop/delivery.html", {"rows": rows})
