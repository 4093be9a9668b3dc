import asyncio
import smtplib
import uuid
from email.message import EmailMessage
from unittest import mock

import fastapi
import flask
import flask_login
import httpx2
import pytest
import sqlalchemy
from fastapi.staticfiles import StaticFiles
from fastapi.testclient import TestClient
from sqlalchemy import orm


class Base(orm.DeclarativeBase):
    pass


class User(Base, flask_login.UserMixin):
    __tablename__ = "users"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    name: orm.Mapped[str]


@pytest.fixture(scope="session")
def key():
    return uuid.uuid4().hex


@pytest.fixture
def db():
    options = {"poolclass": sqlalchemy.StaticPool, "connect_args": {"check_same_thread": False}}
    engine = sqlalchemy.create_engine("sqlite://", **options)
    Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        session.add_all([User(name="ann"), User(name="bob")])
        session.commit()
        yield session


def names(db):
    return [user.name for user in db.query(User)]


@pytest.fixture
def site(db, key):
    app = flask.Flask(__name__)
    app.secret_key = key
    flask_login.LoginManager(app).user_loader(lambda number: db.get(User, int(number)))
    app.test_client_class = flask_login.FlaskLoginClient

    @app.get("/pages/<int:code>/")
    @flask_login.login_required
    def page(code):
        return flask.render_template("page.html", notes=[flask_login.current_user.name])

    @app.post("/users/")
    def add():
        with orm.Session(db.bind) as session:
            session.add(User(name=flask.request.form["name"]))
            session.commit()
        return flask.redirect("/pages/1/")

    app.get("/broken/")(lambda: 1 / 0)
    return app


@pytest.fixture
def api(db, key):
    def check(authorization: str = fastapi.Header("")):
        if not authorization:
            raise fastapi.HTTPException(401)

    router = fastapi.APIRouter()

    @router.get("/{number}", dependencies=[fastapi.Depends(check)])
    def show(number: int):
        return {"name": db.get(User, number).name, "key": key, "id": uuid.uuid4()}

    @router.put("/{number}")
    def replace(number: int, name: str = fastapi.Body(embed=True)):
        db.delete(db.get(User, number))
        db.add(User(name=name))
        db.commit()

    app = fastapi.FastAPI(openapi_url=None)
    app.include_router(router, prefix="/users")
    app.mount("/static", StaticFiles(directory="static"))
    app.get("/")(lambda: fastapi.responses.HTMLResponse('<img src="static/dot.svg?v=1">'))
    return app


def test_flask(site, db):
    client = site.test_client(user=db.get(User, 1))
    assert "ann" in client.post("/users/", data={"name": "cy"}, follow_redirects=True).text
    assert names(db) == ["ann", "bob", "cy"]
    assert client.get("/broken/").status_code == 500


def test_flask_with_short_sessions(site, db):
    @site.login_manager.user_loader
    def load(number):
        with orm.Session(db.bind) as session:
            return session.get(User, int(number))

    assert "ann" in site.test_client(user=load(1)).get("/pages/1/").text


def test_fastapi(api, db):
    client, ann = TestClient(api, headers={"Authorization": "Bearer ann"}), db.get(User, 1)
    assert client.get("/users/1").json()["name"] == ann.name
    assert client.put("/users/1", json={"name": "cy"}).status_code == 200
    assert names(db) == ["bob", "cy"]
    assert "img" in client.get("/").text


def test_httpx(api, site):
    async def ask():
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(api), base_url="http://app") as client:
            return await client.get("/users/2", headers={"Authorization": "Bearer ann"})

    assert asyncio.run(ask()).json()["name"] == "bob"
    client = httpx2.Client(transport=httpx2.WSGITransport(site), base_url="http://app")
    assert client.get("/pages/2/").status_code == 401


def test_smtp():
    message, server = EmailMessage(), smtplib.SMTP(local_hostname="localhost")
    message["Subject"], message["From"], message["To"] = "Grüße", "shop@example.com", "ann@example.com"
    message.set_content("Hello")
    replies = {name: mock.Mock(return_value=(250, b"")) for name in ("ehlo", "mail", "rcpt", "data")}
    with mock.patch.multiple(server, **replies):
        server.send_message(message)
