"""What the Node hooks capture of a test's requests, through the sandbox and the real tools."""

import json
import random
import subprocess
from html import escape
from pathlib import Path

import pytest

from reviews.engine.config.suites import Suite
from reviews.runner import inside
from reviews.runner.capture.running import capture
from reviews.runner.context import Capturing, Tracing
from reviews.runner.prepared import PreparedSuite
from reviews.runner.results import Target
from tests.support.captures import NOW
from tests.support.repos import Repo
from tests.support.runner import _runner, project

APP = """const crypto = require("crypto");
module.exports = (express) => {
  const [app, shop, admin] = [express(), express.Router({ mergeParams: true }), express()];
  const mailer = require("nodemailer").createTransport({ jsonTransport: true });
  app.set("view engine", "ejs").enable("view cache");
  app.use(require("compression")({ threshold: 0 }), express.static("public"));
  app.get("/", (request, response) => response.render("home", { host: request.headers.host }));
  app.get("/luck", (_, response) => response.json([new Date(), Math.random(), crypto.randomUUID(),
    crypto.randomBytes(4).toString("hex"), crypto.webcrypto.getRandomValues(new Uint16Array(1))[0]]));
  app.get("/logout", (_, response) => response.redirect("/"));
  app.get("/broken", () => { throw new TypeError("no price"); });
  app.post("/invite", async (request, response) => {
    await mailer.sendMail({ to: "Bo <bo@example.com>", subject: "Join", text: "Hi", html: "<b>Hi</b>" });
    response.writeHead(303, { Location: `http://${request.headers.host}/sent` }).end();
  });
  shop.use((request, _, next) => { request.user = request.headers.authorization?.split(" ")[0]; next(); });
  shop.get("/orders/:id", ({ user }, response) =>
    response.status(user === "ann" ? 200 : user ? 403 : 401).json({ user }));
  admin.get("/users", (_, response) => response.sendStatus(401));
  return app.use("/shops/:shop", shop).use("/admin", admin);
};"""
TESTS = """const app = require("./app.js")(require("EXPRESS"));
const request = require("supertest");
describe("shop", () => {
  it("opens", async () => { await request(app).get("/").expect(200); await request(app).get("/?again"); });
  it("draws lots", async () => { await request(app).get("/luck"); await request(app).get("/luck"); });
  it("guards", async () => {
    await request(app).get("/shops/7/orders/1").set("Authorization", "bo").expect(403);
    await request(app).get("/shops/7/orders/2").set("Authorization", "ann").expect(200, { user: "ann" });
    await request(app).get("/shops/7/orders/3").set("Authorization", "ann again");
  });
  it("invites", () => request(app).post("/invite").expect(303));
  it("breaks", () => request(app).get("/broken").expect(500));
});"""
SERVERS = """const { it } = require("node:test");
const assert = require("assert");
it("koa", async () => {
  const [app, router] = [new (require("koa"))(), new (require("@koa/router").Router)({ prefix: "/koa" })];
  router.get("/cats/:id", (context) => { context.body = { id: context.params.id }; }).get("/dogs", () => {});
  await require("supertest")(app.use(router.routes()).callback()).get("/koa/cats/3").expect(200);
});
it("fastify", async () => {
  const app = require("fastify")();
  const db = new (require("pg").Client)(); // it queues its queries until it is connected
  app.get("/birds/:id", async ({ headers }) => {
    for (const id of [1, 2]) db.query(`select * from birds where id = ${id}`);
    db.query("select count(*) from nests");
    return { cookie: headers.cookie };
  });
  app.get("/nests", () => { Promise.reject(new Error("nobody")); return new Promise(() => {}); });
  assert.deepEqual((await app.inject({ url: "/birds/4", cookies: { a: "b" } })).json(), { cookie: "a=b" });
});
it("child", async () => {
  const server = require("child_process").spawn("node", ["server.js"]);
  const [port] = await require("events").once(server.stdout, "data");
  const headers = await (await fetch(`http://127.0.0.1:${Number(port)}/headers`)).text();
  server.kill("SIGKILL");
  assert.doesNotMatch(headers, /localdost/);
});
it("waits", () => { for (const end = Date.now() + 10; Date.now() < end; ); });"""
FILES = {
    "app.js": APP,
    "server.js": """require("http").createServer((request, response) => response.end(`${request.rawHeaders}`))
        .listen(0, function () { console.log(`${this.address().port}`); });""",
    "views/home.ejs": '<link rel="stylesheet" href="http://<%= host %>/site.css"><%- include("nav") %>',
    "views/nav.ejs": '<img src="https://example.com/far.png"><nav>Shop</nav>',
    "public/site.css": '@import "parts/font.css";',
    "public/parts/font.css": "@font-face { src: url(a.woff2) }",
    "public/parts/a.woff2": "font",
    "shop.test.js": TESTS.replace("EXPRESS", "express"),
    "old.test.js": TESTS.replace("EXPRESS", "express4"),
    "servers.test.js": SERVERS,
    "mail.test.js": """it("mails", () =>
        require("nodemailer").createTransport({ jsonTransport: true }).sendMail({ to: "a@example.com" }));""",
    "inject.test.js": 'const app = require("fastify")(); it("injects", () => app.inject("/"));',
    "plain.test.js": 'it("adds", () => {});',
    "vitest.config.mjs": "export default { test: { globals: true } };",
}


@pytest.fixture(scope="module")
def prepare(tmp_path_factory, program):
    program("bwrap")
    folder = tmp_path_factory.mktemp("installed")
    for name, content in project("web").items():
        (folder / name).write_bytes(content)
    subprocess.run([program("npm"), "ci", "--no-audit", "--no-fund"], cwd=folder, check=True)
    change = Repo(tmp_path_factory.mktemp("shop")).change(project("web") | FILES, {"notes.md": "text"})
    with _runner(change, local_path=str(folder)) as runner:
        yield lambda tool: PreparedSuite(runner._context, Suite(name="web", framework=tool), "head")


def captured(prepare, tool, path):
    with prepare(tool) as suite:
        found, attempt = capture(suite, [Target(path)], Capturing(NOW))
    assert {case.result for case in attempt.cases} == {"passed"}, str(suite.log)
    return found


def of_test(found, *names):
    return [each for each in found.captures if each.names == names and each.kind != "gap"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tool", "path"), [("jest", "shop.test.js"), ("vitest", "shop.test.js"), ("mocha", "old.test.js")]
)
def test_an_express_app_is_captured(prepare, tool, path):
    found = captured(prepare, tool, path)
    assert not [each.error for each in found.captures if each.kind == "gap"]

    home, *assets, again = of_test(found, "shop", "opens")
    assert (home.test, home.method, home.url, home.route, home.status) == (path, "GET", "/", "/", 200)
    assert found.bodies[home.body].startswith(b'<link rel="stylesheet" href="http://localhost/site.css">')
    assert home.reads == again.reads == ("views/home.ejs", "views/nav.ejs")
    assert [(each.kind, each.url, each.reads) for each in assets] == [
        ("asset", url, (f"public{url}",)) for url in ("/site.css", "/parts/font.css", "/parts/a.woff2")
    ]
    assert found.bodies[assets[-1].body] == b"font"

    first, second = (json.loads(found.bodies[each.body]) for each in of_test(found, "shop", "draws lots"))
    assert first[0] == second[0]
    assert first[0].startswith("2026-09-21T14:13:20.")
    assert not set(first[1:]) & set(second[1:])

    guarded = of_test(found, "shop", "guards")
    assert {(each.route, each.is_signed_in) for each in guarded} == {("/shops/:shop/orders/:id", True)}
    assert [(each.visitor, each.status) for each in guarded] == [
        *[("signed_out", 401), ("test", 403)],
        *[("signed_out", 401), ("other_user", 403), ("test", 200)],
        *[("signed_out", 401), ("test", 200)],
    ]

    invite, mail = of_test(found, "shop", "invites")
    assert (invite.status, invite.location) == (303, "http://localhost/sent")
    assert (mail.subject, mail.recipients) == ("Join", ("bo@example.com",))
    assert (found.bodies[mail.body], found.bodies[mail.html_body]) == (b"Hi", b"<b>Hi</b>")
    assert [each.error for each in of_test(found, "shop", "breaks")] == ["TypeError: no price"]

    assert {each.url: each.status for each in found.captures if each.is_unvisited and not each.test} == {
        "/": 200,
        "/luck": 200,
        "/broken": 500,
        "/shops/1/orders/1": 401,
        "/admin/users": 401,
    }
    assert "/logout" in {each.route for each in found.captures if each.kind == "route"}
    if tool == "mocha":
        assert captured(prepare, tool, path) == found


@pytest.mark.slow
def test_koa_fastify_and_a_server_in_a_child_are_captured(prepare):
    found = captured(prepare, "node", "servers.test.js")
    [cat] = of_test(found, "koa")
    assert (cat.route, found.bodies[cat.body]) == ("/koa/cats/:id", b'{"id":"3"}')
    assert [
        (each.visitor, each.route, found.bodies[each.body], each.queries, each.most_repeated)
        for each in of_test(found, "fastify")
    ] == [("signed_out", "/birds/:id", b"{}", 3, 2), ("test", "/birds/:id", b'{"cookie":"a=b"}', 3, 2)]
    assert [each.url for each in of_test(found, "child")] == ["/headers"]
    unvisited = {each.url: (each.status, each.error) for each in found.captures if each.is_unvisited}
    assert (unvisited["/koa/dogs"], unvisited["/nests"]) == ((404, ""), (500, "Error: nobody"))


@pytest.mark.slow
def test_a_traced_run_marks_the_files_that_see_the_app(prepare):
    seeing = ["shop.test.js", "mail.test.js", "inject.test.js"]
    with prepare("mocha") as suite:
        suite.tracing = Tracing()
        suite.run([*map(Target, [*seeing, "plain.test.js"])])
    assert {trace.test for trace in suite.traces if trace.sees_app} == {*seeing}
    assert not suite.captured.captures


def test_a_page_links_its_assets_however_it_is_written(program):
    draw, pages, expected = random.Random(1), [], []
    forms = [
        '<link href="{}" rel=stylesheet>',
        "<SCRIPT defer src='{}'>a < b; '<img src=no.png>'</SCRIPT>",
        '<img alt="a > b" src = "{}"/>',
        '<source srcset="{} 2x">',
        '<p style="background: url(&quot;{}&quot;)">',
    ]
    decoys = [
        "<!-- <img src=no.png> -->",
        '<a href="no.html">',
        "1 < 2",
        "<style>/* url(no.png) */</style>",
        "'",
    ]
    for _ in range(100):
        urls = [f"/a/{draw.randrange(99)}.x{draw.choice(['', '?b=1&c=2'])}" for _ in range(draw.randrange(5))]
        pages.append("".join(draw.choice(decoys) + draw.choice(forms).format(escape(url)) for url in urls))
        expected.append([f"http://localhost{url}" for url in urls])
    script = """const { linksInHtml } = require("./node/links.cjs");
        const pages = JSON.parse(require("fs").readFileSync(0));
        console.log(JSON.stringify(pages.map((page) => linksInHtml(page, "http://localhost/b/"))));"""
    command, folder = [program("node"), "-e", script], Path(inside.__path__[0])
    assert (
        json.loads(subprocess.check_output(command, input=json.dumps(pages).encode(), cwd=folder)) == expected
    )
