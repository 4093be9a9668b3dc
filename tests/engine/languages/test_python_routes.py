from tests.support.impact import routes_of


def test_django_includes_namespaces_and_views(repo, facts):
    files = {
        "site/urls.py": """
            from django.urls import include, path
            urlpatterns = [path("shop/", include("shop.urls"))]
            if PREFIX:
                urlpatterns = [path(PREFIX, include(urlpatterns))]
        """,
        "shop/__init__.py": "",
        "shop/urls.py": r"""
            from . import views
            app_name = "shop"
            order = [path("pay/", login_required(views.Pay.as_view()), name="pay")]
            urlpatterns = [
                # path("old/", views.old),
                path("orders/<int:pk>/", include(order)),
            ]
            urlpatterns += [re_path(r"^feed/(?P<key>[^/]+)\.xml$", views.feed)]
        """,
        "shop/views/__init__.py": "from .pay import Pay\ndef feed(request): ...\n",
        "shop/views/pay.py": "class Pay: ...\n",
        "shop/tests/urls.py": 'urlpatterns = [path("only-in-tests/", view)]\n',
    }
    routes = routes_of(repo, facts, files)
    assert set(routes) == {"/shop/orders/<int:pk>/pay/", "/shop/feed/(?P<key>[^/]+).xml"}
    pay = routes["/shop/orders/<int:pk>/pay/"]
    assert (pay.name, pay.handlers[0], pay.symbol) == ("shop:pay", "shop/views/pay.py", "Pay")
    assert (pay.file, pay.line, pay.mounts) == ("shop/urls.py", 3, ("site/urls.py",))


def test_django_urlconfs_that_include_each_other_end(repo, facts):
    files = {
        "urls.py": 'urlpatterns = [path("a/", include("a.urls"))]\n',
        "a/urls.py": 'urlpatterns = [path("x/", view), path("again/", include("a.urls"))]\n',
    }
    assert set(routes_of(repo, facts, files)) == {"/a/x/"}


def test_rest_framework_routers(repo, facts):
    files = {
        "api/urls.py": """
            from api.views import Orders
            v1 = routers.SimpleRouter()
            v1.register(r"orders", Orders)
            urlpatterns = [path("api/", include((v1.urls, "api")))]
        """,
        "api/views.py": """
            class Orders(mixins.ListModelMixin, viewsets.GenericViewSet):
                queryset = Order.objects.all()

                @action(detail=True, methods=["post"])
                def mark_paid(self, request, pk): ...
        """,
    }
    names = {label: route.name for label, route in routes_of(repo, facts, files).items()}
    assert names == {"/api/orders/": "api:order-list", "/api/orders/<pk>/mark_paid/": "api:order-mark-paid"}


def test_fastapi_prefixes_add_up_across_files(repo, facts):
    files = {
        "app/config.py": 'class Settings:\n    API: str = "/api/v1"\nsettings = Settings()\n',
        "app/main.py": """
            from fastapi import FastAPI
            from app import items
            from app.config import settings
            app = FastAPI()
            app.include_router(items.router, prefix=settings.API)
        """,
        "app/items.py": '''
            from fastapi import APIRouter
            router = APIRouter(prefix="/items")

            @router.get("/{item_id}")
            @mock.patch("/not/a/route")
            async def read_item(item_id):
                """@router.get("/documented")"""
                return client.get("/elsewhere")
        ''',
    }
    routes = routes_of(repo, facts, files)
    assert set(routes) == {"GET /api/v1/items/{item_id}"}
    assert routes["GET /api/v1/items/{item_id}"].symbol == "read_item"


def test_flask_registration_replaces_a_blueprints_own_prefix(repo, facts):
    files = {
        "app/__init__.py": """
            from flask import Flask
            def create_app():
                app = Flask(__name__)
                from app.auth import bp
                app.register_blueprint(bp, url_prefix="/account")
                app.add_url_rule("/ping", "ping", lambda: "")
        """,
        "app/auth/__init__.py": 'import flask\nbp = flask.Blueprint("auth", "", url_prefix="/a")\n',
        "app/auth/views.py": """
            from app.auth import bp
            @bp.route("/login", methods=["GET", "POST"])
            def login(): ...
        """,
    }
    names = {label: route.name for label, route in routes_of(repo, facts, files).items()}
    assert names == {"GET /account/login": "auth.login", "POST /account/login": "auth.login", "/ping": "ping"}


def test_a_blueprint_that_a_function_makes_keeps_its_prefix(repo, facts):
    files = {
        "app.py": """
            from flask import Flask
            import tags
            app = Flask("shop")
            app.register_blueprint(tags.make(store), url_prefix="/tags")
        """,
        "tags.py": """
            from flask import Blueprint
            def make(store):
                pages = Blueprint("tags", __name__)
                @pages.route("/list")
                def overview(): pass
                return pages
        """,
    }
    routes = routes_of(repo, facts, files)
    assert {label: route.name for label, route in routes.items()} == {"GET /tags/list": "tags.overview"}


def test_a_segment_that_is_set_at_run_time_is_a_parameter(repo, facts):
    urls = 'urlpatterns = [path(f"{settings.PREFIX}api/{settings.VERSION}/items/", items)]'
    assert set(routes_of(repo, facts, {"urls.py": urls})) == {"/api/{VERSION}/items/"}
