import pytest

from tests.support.impact import routes_of


def test_express_mounts_and_controllers(repo, facts):
    files = {
        "server.js": """
            const app = require("express")();
            app.use("/api", cors(), require("./api"));
            app.get("env");
        """,
        "api.js": """
            const { Router } = require("express");
            const users = require("./users");
            const router = Router();
            // router.get("/old", users.list);
            router.get("/users/", auth, wrap(users.list));
            router.route("/users/:id").put(users.save).delete((req, res) => axios.delete("/remote", options));
            module.exports = router;
        """,
        "users.js": "exports.list = () => {};\nexports.save = () => {};\n",
    }
    routes = routes_of(repo, facts, files)
    assert set(routes) == {"GET /api/users", "PUT /api/users/:id", "DELETE /api/users/:id"}
    assert (routes["GET /api/users"].handlers[0], routes["GET /api/users"].symbol) == ("users.js", "list")
    assert routes["DELETE /api/users/:id"].handlers == ("api.js",)


@pytest.mark.parametrize(
    ("main", "part"),
    [
        (
            'import Fastify from "fastify";\nconst app = Fastify();\napp.register(part, { prefix: "/v1" });',
            'export default async function (fastify) { fastify.get("/cart", show); }',
        ),
        (
            'import { Hono } from "hono";\nconst app = new Hono().basePath("/v1");\napp.route("/", part);',
            'import { Hono } from "hono";\nexport default new Hono<Env>().get("/cart", (c) => c.text(""));',
        ),
        (
            'import Koa from "koa";\nconst app = new Koa();\napp.use(part.routes());',
            'import Router from "@koa/router";\nconst r = new Router({ prefix: "/v1" });\n'
            'r.get("/cart", show);\nexport default r;',
        ),
        (
            'import express from "express";\nconst app = express();\napp.use(`/v1`, part());',
            'import express from "express";\nexport default function make() {\n'
            '  const r = express.Router();\n  r.get("/cart", show);\n  return r;\n}',
        ),
    ],
    ids=["fastify", "hono", "koa", "factory"],
)
def test_other_servers(repo, facts, main, part):
    files = {"main.ts": f'import part from "./part";\n{main}\n', "part.ts": part}
    assert set(routes_of(repo, facts, files)) == {"GET /v1/cart"}


def test_clients_tests_and_strings_declare_nothing(repo, facts):
    files = {
        "src/routes/client.ts": """
            const api = axios.create();
            api.post("/orders", body);
            export const load = (instance) => instance.get("/orders", config).then(read);
            const help = `app.get("/example", handler)`;
        """,
        "app.test.ts": 'import express from "express";\nconst app = express();\napp.get("/fake", show);\n',
    }
    assert routes_of(repo, facts, files) == {}


def test_react_router_objects_nest_across_files(repo, facts):
    files = {
        "src/main.tsx": """
            import { createBrowserRouter } from "react-router-dom";
            import Shell from "./Shell";
            import { admin as adminRoutes } from "./admin/routes";
            const Cart = lazy(() => import("./Cart"));
            const menu = [{ path: "/menu", label: "Menu", children: [{ path: "/sub", label: "Sub" }] }];
            createBrowserRouter([
              { path: "/", element: <Shell />, children: [
                { path: "cart/:id", element: <Suspense><Cart /></Suspense> },
                { path: "admin", children: [...adminRoutes] },
              ] },
            ]);
        """,
        "src/admin/routes.tsx": 'export const admin = [{ path: "users", lazy: () => import("../Cart") }];',
        "src/Shell.tsx": "export default () => null;\n",
        "src/Cart.tsx": "export default () => null;\n",
    }
    routes = routes_of(repo, facts, files)
    assert set(routes) == {"/", "/cart/:id", "/admin/users"}
    assert routes["/admin/users"].handlers == ("src/Cart.tsx", "src/Shell.tsx")
    assert routes["/cart/:id"].handlers[0] == "src/Cart.tsx"


def test_react_router_elements(repo, facts):
    files = {
        "src/Pages.jsx": """
            import { Route, Routes } from "react-router";
            import Orders from "./Orders";
            export const Pages = () => (
              <Routes>
                {/* <Route path="/old" element={<Orders />} /> */}
                <Route path="account">
                  <Route index element={<Orders />} />
                  <Route element={<Orders />} path="orders/:id" />
                </Route>
              </Routes>
            );
        """,
        "src/Orders.jsx": "export default () => null;\n",
    }
    handlers = {label: route.handlers for label, route in routes_of(repo, facts, files).items()}
    assert handlers == dict.fromkeys(("/account", "/account/orders/:id"), ("src/Orders.jsx",))


def test_react_router_config_helpers(repo, facts):
    files = {
        "app/routes.ts": """
            import { index, layout, prefix, route } from "@react-router/dev/routes";
            export default [
              index("routes/home.tsx"),
              layout("./shell.tsx", [...prefix("shop", [route(":id", "routes/item.tsx")])]),
            ];
        """,
        **dict.fromkeys(("app/routes/home.tsx", "app/routes/item.tsx", "app/shell.tsx"), ""),
    }
    routes = routes_of(repo, facts, files)
    assert set(routes) == {"/", "/shop/:id"}
    assert routes["/shop/:id"].handlers == ("app/routes/item.tsx", "app/shell.tsx")


def test_express_mounts_in_a_loop_over_a_table(repo, facts):
    files = {
        "app.js": """
            const express = require("express");
            const users = require("./users");
            const app = express();
            const mounts = [{ path: "/users", route: users }];
            mounts.forEach((each) => app.use(each.path, each.route));
        """,
        "users.js": """
            const router = require("express").Router();
            router.get("/:id", show);
            module.exports = router;
        """,
    }
    assert list(routes_of(repo, facts, files)) == ["GET /users/:id"]
