from django.http import Http404
from django.shortcuts import render

from shop.catalogue import PRODUCTS, find_product


def product_or_404(slug):
    product = find_product(slug)
    if product is None:
        raise Http404("We do not sell that.")
    return product


def product_list(request):
    return render(request, "shop/product_list.html", {"products": PRODUCTS})


def product_detail(request, slug):
    return render(request, "shop/product.html", {"product": product_or_404(slug)})
