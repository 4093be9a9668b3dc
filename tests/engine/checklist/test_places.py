"""One small application of each kind, and where a tester meets each of its lines."""

import pytest

from reviews.engine.checklist.place import Place
from reviews.engine.checklist.reading import Reading
from reviews.engine.options import ReviewOptions
from reviews.pipeline.review import analyse
from tests.support.at_risk import NEXT_APP

USER = "a signed-in user"
PAGE = '{%% extends "base.html" %%}\n{%% block main %%}\n%s\n{%% endblock %%}\n'
SHOP = {
    "shop/urls.py": """
from django.urls import include, path
from rest_framework.routers import SimpleRouter
from shop import api, views
from shop.admin import shop_site
router = SimpleRouter()
router.register("tags", api.TagViewSet, basename="tag")
urlpatterns = [
    path("", views.start),
    path("cart/", views.cart_page, name="cart"),
    path("cart/empty/", views.empty, name="empty"),
    path("products/<int:pk>/", views.product, name="product"),
    path("products/<int:pk>/buy/", views.buy, name="buy"),
    path("api/", include(router.urls)),
    path("admin/", shop_site.urls),
]
""",
    "shop/views.py": """
from shop.cart import Cart
def start(request):
    return redirect("cart")
@login_required
def cart_page(request):
    cart = Cart(request)
    return render(request, "cart.html", {"total": cart.total()})
def product(request, pk):
    seen.add(pk)
    return render(request, "product.html")
@require_POST
def buy(request, pk):
    cart = Cart(request)
    cart.add(pk)
    return redirect("cart")
@require_POST
def empty(request):
    request.session.flush()
""",
    "shop/cart.py": """
class Cart:
    def add(self, pk):
        self.items.append(pk)
    def total(self):
        return sum(self.items)
def unused():
    return 404
""",
    "shop/api.py": """
class TagViewSet(
    ListModelMixin,
    DestroyModelMixin,
):
    permission_classes = [IsAdminUser]
""",
    "shop/admin.py": """
def queue(request):
    return render(request, "queue.html", {"waiting": 3})
class ShopSite(AdminSite):
    def get_urls(self):
        return [path("queue/", self.admin_view(queue))] + super().get_urls()
shop_site = ShopSite()
@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ["total"]
""",
    "shop/static/shop.css": ".price {\n  color: red;\n}\n",
    "shop/templates/base.html": """<html><link href="{% static 'shop.css' %}">
<a href="{% url 'cart' %}">{% trans "Your cart" %}</a>{% block main %}{% endblock %}""",
    "shop/templates/cart.html": PAGE
    % '<button data-bs-target="#emptying">Empty&hellip;</button>\n{% include "emptying.html" %}',
    "shop/templates/emptying.html": """<div id="emptying" class="modal">
  <form action="{% url 'empty' %}" method="post">
    <button type="button">Cancel</button>
    <button type="submit">Yes, empty it</button>
  </form>
</div>""",
    "shop/templates/product.html": PAGE
    % """<b class="big price">9</b>\n<form action="{% url 'buy' 1 %}"><button>Buy</button></form>""",
}
TEAMS = NEXT_APP | {
    "locales/en.json": '{\n  "invite": "Invite someone",\n  "hint": "Six digits"\n}\n',
    "ui/index.ts": 'export * from "./forms";\n',
    "ui/forms.tsx": """
export const Input = () => <input name="plain" />;
export function CodeInput() {
  return <input maxLength={6} placeholder={t("hint")} />;
}
""",
    "app/[locale]/(auth)/verify/page.tsx": """
import { CodeInput } from "../../../../ui";
export default function Page() { return <CodeInput />; }
""",
    "app/[locale]/teams/layout.tsx": """
export default async function Layout({ children }) {
  await requireUser();
  return <main className="wide">{children}</main>;
}
""",
    "app/[locale]/teams/page.tsx": """
export default function Page() {
  const remove = (id) => fetch(`/api/teams/${id}`, { method: "DELETE" });
  return <h1>Teams</h1>;
}
""",
    "app/[locale]/teams/[teamId]/members/page.tsx": """
export { Members as default } from "../../../../../members";
""",
    "members.tsx": """
import { Input } from "./ui";
import { trpc } from "./trpc/client";
export function Members() {
  const invite = trpc.team.member.invite.useMutation();
  return (
    <Dialog>
      <DialogTrigger><Button>{t("invite")}</Button></DialogTrigger>
      <DialogContent>
        <Input />
        <Button type="submit">Send</Button>
      </DialogContent>
    </Dialog>
  );
}
""",
    "app/api/teams/[id]/route.ts": "export async function DELETE() {\n  return removed(204);\n}\n",
    "trpc/client.ts": """
import { createTRPCReact } from "@trpc/react-query";
export const trpc = createTRPCReact();
""",
    "trpc/root.ts": """
import { initTRPC } from "@trpc/server";
import { teams } from "./teams";
export const appRouter = router({
  team: teams,
});
""",
    "trpc/teams.ts": """
export const teams = router({
  member: {
    invite: procedure.mutation(() => {
      return sendInvitation();
    }),
    ban: procedure.mutation(() => banForGood()),
  },
});
""",
}


@pytest.fixture
def places_in(repo, facts):
    def open_places(files, edits=None):
        """Gives the `Places`, and a way to ask for the line that holds some text."""
        change = repo.change(files, edits or {"README.md": "A shop.\n"})
        places = Reading(analyse(change, facts, ReviewOptions())).places

        def at(text):
            ((path, line),) = [
                (path, number)
                for path, content in files.items()
                for number, line in enumerate(content.lstrip("\n").split("\n"), 1)
                if text in line
            ]
            return places.of(path, [line])

        return places, at

    return open_places


def test_a_django_application(places_in):
    places, at = places_in(SHOP)
    cart = Place("/cart/", name="Your cart", who=USER)

    assert at("sum(self.items)") == [cart]
    assert at("items.append") == [
        Place("/products/<product>/", way=('Press "Buy"',)),
        Place("/products/<product>/buy/", "POST"),
    ]
    assert at("session.flush")[0] == cart._replace(way=('Press "Empty…"', 'Press "Yes, empty it"'))
    assert at("def start") == [cart]
    assert at("color: red") == [Place("/products/<product>/")]
    assert at("DestroyModelMixin") == [Place("/api/tags/<tag>/", "DELETE", who="an admin")]
    assert at('"waiting"') == [Place("/admin/queue/", who="an admin")]
    assert at("list_display") == [Place("/admin/shop/order/", who="an admin")]
    assert at("return 404") == []
    assert places.of_address("/products/7/buy/") == Place("/products/<product>/buy/", "POST")
    assert places.of_address("/nowhere/") is None
    assert places.of("gone.py", [1]) == places.of_change() == []


def test_a_next_application(places_in):
    _, at = places_in(TEAMS)
    members = Place("/teams/<team>/members", who=USER, way=('Press "Invite someone"',))
    teams = Place("/teams", name="Teams", who=USER)

    assert at("maxLength") == at("Six digits") == [Place("/verify")]
    assert at('name="plain"') == [members]
    assert at("sendInvitation") == [members._replace(way=('Press "Invite someone"', 'Press "Send"'))]
    assert at("banForGood") == []
    assert at("removed(204)") == [teams, Place("/api/teams/<team>", "DELETE")]
    assert at('className="wide"') == [teams]


def test_the_weightier_edit_comes_first(places_in):
    product = SHOP["shop/templates/product.html"].replace("<b ", "<p>New</p>\n" * 5 + "<b ")
    edits = {
        "shop/templates/product.html": product,
        "shop/cart.py": SHOP["shop/cart.py"].replace("sum", "max"),
    }
    places, _ = places_in(SHOP, edits)

    assert [place.address for place in places.of_change()] == ["/products/<product>/", "/cart/"]
    assert [place.address for place in places.of("shop/cart.py")] == ["/cart/"]


def test_code_on_every_page_gets_one_ordinary_page(places_in):
    names = ["admin", "home", *(f"report{letter}" for letter in "abcdefghijkl")]
    page = 'import { Logo } from "../../logo";\nexport default () => <Logo />;\n'
    logo = {"logo.tsx": "export const Logo = () => <b>Acme</b>;\n"}
    _, at = places_in(NEXT_APP | logo | {f"app/{name}/page.tsx": page for name in names})

    assert at("Acme") == [Place("/home")]


def test_a_flask_application(places_in):
    _, at = places_in(
        {
            "app.py": """
from flask import Flask
from flask_restful import Api, Resource
app = Flask(__name__)
@app.route("/bills/new")
def new_bill():
    return render_template("bill.html")
@app.route("/sign-in")
def sign_in():
    return render_template("sign_in.html")
class Bills(Resource):
    def post(self):
        return create(201)
api = Api(app, prefix="/api")
api.add_resource(Bills, "/bills")
""",
            "templates/forms.html": """
{% macro bill() %}
Amount
{% endmacro %}
{% macro door() %}{% endmacro %}
""",
            "templates/bill.html": PAGE % '{% import "forms.html" as forms %}\n{{ forms.bill() }}',
            "templates/sign_in.html": PAGE % '{% import "forms.html" as forms %}\n{{ forms.door() }}',
        }
    )

    assert at("Amount") == [Place("/bills/new")]
    assert at("create(201)") == [Place("/api/bills", "POST")]
