areas:
  - name: Checkout
    paths: [shop/pricing.py, shop/cart.py, shop/views/cart.py, shop/templates/shop/cart.html]
    flows: [Fill a cart, Use a discount code, Place an order]
    specs: [shop/tests/test_cart.py, shop/tests/test_pricing.py]
  - name: Catalogue
    paths: [shop/catalogue.py, shop/views/catalogue.py, shop/templates/shop/product*.html]
    flows: [Browse the teas, Open a product]
    specs: [shop/tests/test_catalogue.py]
  - name: Delivery
    paths: [shop/delivery.py, shop/views/delivery.py, shop/templates/shop/delivery.html]
    flows: [Look up delivery prices]
