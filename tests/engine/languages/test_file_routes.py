import pytest

from tests.support.impact import routes_of

PAGE = "export default function Page() { return null }\n"


def pages(*paths):
    return dict.fromkeys(paths, PAGE)


def test_next_groups_and_slots_add_no_segment_and_private_folders_no_route(repo, facts):
    files = pages("app/(store)/items/[sku]/page.tsx", "app/@side/help/page.tsx", "app/_drafts/page.tsx")
    assert set(routes_of(repo, facts, files)) == {"/items/[sku]", "/help"}


def test_next_layouts_serve_pages_and_not_endpoints(repo, facts):
    root = "apps/web/src/app/"
    names = ("layout.tsx", "[locale]/layout.tsx", "[locale]/cart/page.tsx", "api/cart/route.ts")
    routes = routes_of(repo, facts, pages(*(root + name for name in names)))
    assert routes["/[locale]/cart"].handlers == tuple(root + name for name in names[2::-1])
    assert routes["/api/cart"].handlers == (root + "api/cart/route.ts",)


def test_next_intercepting_routes_and_segments_named_like_folders(repo, facts):
    files = pages("app/feed/@modal/(..)photo/[id]/page.tsx", "app/app/test/page.tsx")
    assert set(routes_of(repo, facts, files)) == {"/photo/[id]", "/app/test"}


def test_next_pages_router(repo, facts):
    names = ("index.tsx", "_app.tsx", "_document.tsx", "blog/[slug].tsx", "api/users/index.ts", "a.test.tsx")
    routes = routes_of(repo, facts, pages(*(f"pages/{name}" for name in names)))
    assert set(routes) == {"/", "/blog/[slug]", "/api/users"}
    assert "pages/_app.tsx" in routes["/"].handlers


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": '{"devDependencies": {"vite": "5"}}', **pages("src/pages/Cart.tsx")},
        {"package.json": '{"dependencies": {"next": "15"}}', **pages("e2e/pages/cart.js", "ui/pages/a.tsx")},
    ],
)
def test_other_folders_called_pages_hold_no_routes(repo, facts, files):
    assert routes_of(repo, facts, files) == {}


def test_remix_names_and_folders(repo, facts):
    names = (
        *("_index.tsx", "_auth.tsx", "_auth.login.tsx", "shop.$id_.edit.tsx", "($lang).about.tsx"),
        *("files.$.tsx", "sitemap[.]xml.ts", "cart/route.tsx", "cart/total.tsx", "db.server.ts"),
        *("_team+/t.$team+/_layout.tsx", "_team+/t.$team+/settings._index.tsx"),
    )
    routes = routes_of(repo, facts, pages(*(f"app/routes/{name}" for name in names)))
    assert set(routes) == {
        *("/", "/login", "/shop/:id/edit", "/:lang?/about", "/files/*", "/sitemap.xml", "/cart"),
        *("/t/:team", "/t/:team/settings"),
    }
    assert routes["/login"].handlers[1] == "app/routes/_auth.tsx"
    assert routes["/t/:team/settings"].handlers[1] == "app/routes/_team+/t.$team+/_layout.tsx"


def test_sveltekit(repo, facts):
    names = (
        "+layout.svelte",
        "(shop)/i/[id]/+page.server.ts",
        "(shop)/i/[id]/+page.svelte",
        "api/+server.ts",
    )
    routes = routes_of(repo, facts, {f"src/routes/{name}": "" for name in names})
    assert set(routes) == {"/i/[id]", "/api"}
    assert routes["/i/[id]"].handlers == tuple(f"src/routes/{name}" for name in names[2::-1])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("openapi.yml", "paths:\r\n  # /old:\r\n  /a/{id}:\r\n    get: {}\r\n  '/b':\r\nx:\r\n  /c: 1\r\n"),
        ("openapi.json", '{\n "paths": {\n  "/a/{id}": {\n  },\n  "/b": {}\n }\n}'),
        ("openapi.json", '{\n\t"info": "\\ud83d\\ude00",\n\t"paths": {"/a/{id}": {"/c": 1}, "/b": {}}\n}'),
        ("openapi.yaml", "paths:\n  /a/{id}: {}\n  /b:\n    get: `broken`\n  /c: {}\n"),
        ("api/openapi.json", '{"paths":{"/a/{id}":{},"/b":{}}}'),
    ],
)
def test_openapi(repo, facts, name, text):
    assert set(routes_of(repo, facts, {name: text.encode()})) == {"/a/{id}", "/b"}


def test_rails(repo, facts):
    table = """
        Rails.application.routes.draw do
          root "home#index"
          # get "/old" => "home#old"
          namespace :admin do
            resources :categories, only: %i[index show] do
              member do
                post :publish
              end
              get "search", on: :collection
              resource :cover, only: [:update]
            end
          end
          if Rails.env.development?
            match "/ping",
              to: "home#ping", via: :all
          end
          get "about" => "home#about"
        end
    """
    controller, view = "app/controllers/admin/categories_controller.rb", "app/views/admin/categories/show.erb"
    routes = routes_of(repo, facts, {"config/routes.rb": table, controller: "", view: ""})
    assert set(routes) == {
        *("GET /", "/ping", "GET /about", "GET /admin/categories", "GET /admin/categories/:id"),
        *("POST /admin/categories/:id/publish", "GET /admin/categories/search"),
        *("PATCH /admin/categories/:category_id/cover", "PUT /admin/categories/:category_id/cover"),
    }
    assert routes["GET /admin/categories/:id"].handlers == (controller, view)
