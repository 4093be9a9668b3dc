from reviews.engine.index.routes.match import RouteTable
from tests.support.impact import routes_of


def visited(routes, url):
    return [route.label for route in RouteTable(routes.values()).visited(url)]


def test_nuxt_pages_and_endpoints(repo, facts):
    pages = ["index", "users", "users/index", "users/[id]", "(legal)/terms", "docs/[...slug]", "old/_id"]
    files = {f"web/app/pages/{page}.vue": "<template />" for page in pages}
    endpoints = ["api/orders/[id].get.ts", "api/orders/index.post.ts", "routes/feed.xml.ts", "api/a.test.ts"]
    files |= {f"web/server/{name}": "export default 1" for name in endpoints}
    files |= {"web/nuxt.config.ts": "", "web/app/app.vue": "", "other/pages/no.vue": ""}
    routes = routes_of(repo, facts, files)
    assert set(routes) == {
        *("/", "/users", "/users/[id]", "/terms", "/docs/[...slug]", "/old/:id"),
        *("GET /api/orders/[id]", "POST /api/orders", "/feed.xml"),
    }
    assert routes["/users/[id]"].handlers == (
        "web/app/pages/users/[id].vue",
        "web/app/pages/users.vue",
        "web/app/app.vue",
    )
    assert visited(routes, "/docs/a/b") == ["/docs/[...slug]"]


def test_nestjs_controllers_under_a_global_prefix(repo, facts):
    files = {
        "package.json": "{}",
        "src/main.ts": """
            import { NestFactory } from "@nestjs/core";
            const prefix = "api";
            // app.setGlobalPrefix("old");
            app.setGlobalPrefix(prefix);
        """,
        "src/names.ts": 'export const PARCELS = "parcels";',
        "src/orders.controller.ts": """
            import { Controller, Get, Post } from "@nestjs/common";
            import { PARCELS } from "./names";

            @ApiTags("orders")
            @Controller("orders")
            export class Orders {
              @Get()
              list() {}

              // @Get("retired")
              @UseGuards(Owner)
              @Post([":id/pay", ":id/settle"])
              pay(@Param("id") id: string) {}
            }

            @Controller({ path: PARCELS })
            class Parcels {
              @All("/track")
              track() {}
            }
        """,
    }
    routes = routes_of(repo, facts, files)
    assert set(routes) == {
        *("GET /api/orders", "POST /api/orders/:id/pay", "POST /api/orders/:id/settle", "/api/parcels/track")
    }
    listing = routes["GET /api/orders"]
    assert (listing.line, listing.handlers, listing.mounts) == (
        7,
        ("src/orders.controller.ts",),
        ("src/main.ts",),
    )


def test_tanstack_file_routes(repo, facts):
    def page(call):
        return f'import * as all from "@tanstack/react-router";\nexport const Route = {call}({{}});\n'

    identities = {
        "index": "/",
        "_shop": "/_shop",
        "_shop/items": "/_shop/items",
        "_shop/items.index": "/_shop/items/",
        "_shop/items.$sku": "/_shop/items/$sku",
        "_shop/items_.$sku.edit": "/_shop/items_/$sku/edit",
        "files.$": "/files/$",
    }
    files = {f"src/routes/{name}.tsx": page(f'createFileRoute("{to}")') for name, to in identities.items()}
    files["src/routes/__root.tsx"] = page("createRootRouteWithContext<Shop>()")
    routes = routes_of(repo, facts, files)
    assert set(routes) == {"/", "/items", "/items/$sku", "/items/$sku/edit", "/files/$"}
    served_by = [path.removeprefix("src/routes/") for path in routes["/items/$sku"].handlers]
    assert served_by == ["_shop/items.$sku.tsx", "_shop/items.tsx", "_shop.tsx", "__root.tsx"]
    assert "src/routes/_shop/items.tsx" not in routes["/items/$sku/edit"].handlers
    assert visited(routes, "/items/7") == ["/items/$sku"]
    assert visited(routes, "/files/a/b") == ["/files/$"]


def test_tanstack_routes_that_name_their_parent(repo, facts):
    files = {
        "src/item.tsx": "export function Item() {}",
        "src/frame.tsx": "export function Frame() {}",
        "src/tree.tsx": """
            import { createRootRoute, createRoute } from "@tanstack/react-router";
            import { Frame } from "./frame";
            import { Item } from "./item";
            const root = createRootRoute({ component: Frame });
            const items = createRoute({ getParentRoute: () => root, path: "items" });
            const item = createRoute({ getParentRoute: () => items, path: "$sku", component: Item });
        """,
    }
    routes = routes_of(repo, facts, files)
    assert set(routes) == {"/items", "/items/$sku"}
    assert routes["/items/$sku"].handlers == ("src/item.tsx", "src/frame.tsx")


def test_a_nestjs_prefix_that_is_set_at_run_time_matches_any(repo, facts):
    files = {
        "main.ts": 'import "@nestjs/core";\napp.setGlobalPrefix(config.prefix);\napp.enableVersioning();',
        "users.ts": 'import "@nestjs/common";\n@Controller("users")\nclass Users { @Get() list() {} }',
    }
    routes = routes_of(repo, facts, files)
    assert visited(routes, "/api/v1/users") == visited(routes, "/users") == ["GET /:prefix?/:version?/users"]
