from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from shop.cart import Cart, CartError
from shop.pricing import order_total
from shop.views.catalogue import product_or_404


def show_cart(request):
    lines = Cart(request.session).lines()
    code = request.GET.get("code", "")
    return render(request, "shop/cart.html", {"lines": lines, "code": code, "total": order_total(lines, code)})


@require_POST
def add_to_cart(request, slug):
    product = product_or_404(slug)
    typed = request.POST.get("quantity", "1")
    try:
        Cart(request.session).add(product, int(typed) if typed.isdecimal() else 0)
    except CartError as error:
        return render(request, "shop/product.html", {"product": product, "error": error}, status=400)
    return redirect("cart")


@require_POST
def place_order(request):
    cart = Cart(request.session)
    if not cart.lines():
        return redirect("cart")
    total = order_total(cart.lines(), request.POST.get("code", ""))
    cart.empty()
    return render(request, "shop/thanks.html", {"total": total})
