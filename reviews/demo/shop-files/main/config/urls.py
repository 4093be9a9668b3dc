from django.urls import path

from shop.views import cart, catalogue, delivery

urlpatterns = [
    path("", catalogue.product_list, name="products"),
    path("teas/<slug:slug>/", catalogue.product_detail, name="product"),
    path("cart/", cart.show_cart, name="cart"),
    path("cart/add/<slug:slug>/", cart.add_to_cart, name="add-to-cart"),
    path("cart/order/", cart.place_order, name="place-order"),
    path("delivery/", delivery.delivery_prices, name="delivery"),
]
