"""Accounts, roles, and requests from other sites."""

import io
from contextlib import closing

import pytest
from databases import numbered_tasks, rows
from light_server import LightServer
from sqlalchemy import update

from sentorder.cli import main
from sentorder.store import Store
from sentorder.store.accounts import Accounts
from sentorder.store.tables import Annotation, Token, User, now
from sentorder.web.access import attempts
from sentorder.web.active_orderer import ActiveOrderer
from sentorder.web.pages import PAGES
from sentorder.web.services import Services

PASSWORD = "long enough"
ADMIN_PAGES = [page.path for page in PAGES if page.role == "admin"]


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """A server with accounts, and a client for each kind of visitor."""
    folder = tmp_path_factory.mktemp("team")
    store = Store(folder / "test.db")
    store.add_tasks("Trips", numbered_tasks(1))
    accounts = Accounts(store)
    with closing(LightServer(store.name, folder).start()) as server:
        server.store, server.stranger = store, server.client()
        for role in ("annotator", "admin"):
            accounts.add(role, role, PASSWORD)
            setattr(server, role, server.client(headers={"Authorization": f"Bearer {accounts.new_token(role)}"}))
        yield server


@pytest.fixture
def users(monkeypatch, capsys):
    def run(*arguments, password=PASSWORD):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{password}\n"))
        with pytest.raises(SystemExit) as stopped:
            main(["users", *arguments])
        return stopped.value.code or 0, "".join(capsys.readouterr()).strip()

    return run


def test_the_users_command(store, db, users):
    accounts = Accounts(store)
    assert users("add", "a", "--db", db) == (0, "Added a as annotator.")
    for arguments, password, cause in (
        (["add", "a"], PASSWORD, "already"),
        (["add", "b"], "short", "at least 8"),
        (["add", "b", "--role", "king"], PASSWORD, "Choose from"),
        (["remove", "b"], "", "no account"),
    ):
        status, message = users(*arguments, "--db", db, password=password)
        assert (status, cause in message) == (2, True)
    users("role", "a", "admin", "--db", db)
    assert users("list", "--db", db) == (0, "a\tadmin")

    old, token = (users("token", "a", "--db", db)[1] for _ in range(2))
    session = accounts.sign_in("a", PASSWORD)
    assert [bool(accounts.owner_of(each)) for each in (old, token, session)] == [False, True, True]
    stored = repr([vars(row) for table in (User, Token) for row in rows(store, table)])
    assert not any(secret in stored for secret in (PASSWORD, token, session))
    with store.write() as writing:
        writing.execute(update(Token).where(Token.expires_at.is_not(None)).values(expires_at=now()))
    assert accounts.owner_of(session) is None
    users("password", "a", "--db", db, password="another one")
    assert (accounts.owner_of(token), accounts.sign_in("a", PASSWORD)) == (None, None)
    token = accounts.new_token("a")
    users("remove", "a", "--db", db)
    assert (accounts.owner_of(token), accounts.all()) == (None, [])


def test_an_address_other_than_loopback_needs_accounts(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--host", "0.0.0.0", "--db", str(tmp_path / "test.db")])
    assert "sentorder users add" in capsys.readouterr().err


def test_without_accounts_only_this_computers_own_pages_are_answered(serve, tmp_path):
    server = serve(tmp_path / "test.db")
    client = server.client()

    def status(**headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return client.post("api/tasks/next", json={"annotator": "a"}, headers=headers).status_code

    assert status() == status(origin=server.url[:-1], sec_fetch_site="same-origin") == status(host="localhost") == 204
    assert status(origin="http://elsewhere.test") == status(origin="null") == status(origin="http://127.0.0.1") == 403
    assert status(sec_fetch_site="cross-site") == status(sec_fetch_site="same-site") == 403
    assert status(host="elsewhere.test", origin="http://elsewhere.test") == status(x_forwarded_for="127.0.0.1") == 403
    link = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert [client.get(path, headers=link).status_code for path in ("review", "api/account")] == [200, 403]
    assert client.get("review", headers=link | {"sec-fetch-dest": "iframe"}).status_code == 403
    assert client.get("").headers["x-frame-options"] == "SAMEORIGIN"

    accounts = Accounts(Store(tmp_path / "test.db"))
    accounts.add("a", "admin", PASSWORD)
    assert status() == 401
    accounts.remove("a")
    assert status() == 401


def test_pages_check_the_role(team):
    for page in PAGES:
        assert team.stranger.get(page.path).headers["location"].startswith("/login")
        assert team.annotator.get(page.path).status_code == (403 if page.role == "admin" else 200)
        assert team.admin.get(page.path).status_code == 200
    for path in ADMIN_PAGES:
        for other_way in (f"{path}/", f"/?page={path[1:]}", f"/config?page={path[1:]}", "/config"):
            assert team.annotator.get(other_way).status_code == 403
    assert team.annotator.get("api/account").json()["closed_pages"] == ADMIN_PAGES


def test_every_pages_routes_check_the_role(team):
    for page in PAGES:
        for route in page.module("routes").routes(Services(ActiveOrderer(), team.store)).routes:
            path = route.path_format.format(**dict.fromkeys(route.param_convertors, 99))
            for method in route.methods:
                assert team.stranger.request(method, path).status_code == 401, path
                assert (team.annotator.request(method, path).status_code == 403) == (page.role == "admin"), path
    for name in ("order", "score", "check", "place", "corrections", "corrections/1/delete"):
        assert team.stranger.post(f"api/{name}").status_code == 401
    assert team.stranger.get("api/health").json() == {"detail": "The models are loading."}


def test_modules_are_open_and_revalidated_and_nothing_beside_them_is_served(team):
    address = "modules/pages/review/static/page.js"
    module = team.stranger.get(address)
    assert (module.status_code, module.headers["Cache-Control"]) == (200, "no-cache")
    assert module.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert team.stranger.get(address, headers={"If-None-Match": module.headers["ETag"]}).status_code == 304
    assert team.stranger.get(address, headers={"If-None-Match": '"an older one"'}).text == module.text
    for name in ("app.py", "static", "static/%2e%2e/app.py", "pages/review/routes.py", "%2fstatic/dom.js"):
        assert team.admin.get(f"modules/{name}").status_code == 404, name


def test_gradios_own_routes_are_closed(team):
    for path in ("queue/join", "run/predict", "upload", "call/order"):
        assert team.admin.post(f"gradio_api/{path}", json={"fn_index": 0, "data": []}).status_code == 404
    for path in ("info", "queue/data", "heartbeat/a", "openapi.json", f"file={team.url}", f"file={team.store.name}"):
        assert team.admin.get(f"gradio_api/{path}").status_code == 404
    assert team.admin.get("monitoring").status_code == 404
    assert team.admin.get("api/tasks/next").status_code == 405
    assert team.admin.get("config").json()["dependencies"] == []


def test_the_annotator_is_the_tokens_owner_whatever_the_body_says(team):
    answer = {"annotator": "admin", "order": [0, 1, 2]}
    wrong = {"Authorization": "Bearer wrong"}
    assert team.stranger.post("api/tasks/1/annotations", json=answer, headers=wrong).status_code == 401
    assert team.annotator.post("api/tasks/1/annotations", json=answer).status_code == 201
    assert [annotation.annotator for annotation in rows(team.store, Annotation)] == ["annotator"]


def test_a_tab_does_not_save_under_whoever_signed_in_later(team):
    (browser := team.client()).post("login", data={"name": "admin", "password": PASSWORD})
    before, work = len(rows(team.store, Annotation)), {"annotator": "annotator", "order": [0, 1, 2]}
    for refused in (
        browser.post("api/tasks/1/annotations", json=work),
        browser.post("api/tasks/1/draft", json=work),
        browser.post("api/corrections", json=work | {"items": ["A.", "B.", "C."], "suggestion": [0, 1, 2]}),
        browser.put("api/review/tasks/1/adjudication", json={"order": None, "adjudicator": "annotator"}),
    ):
        assert (refused.status_code, "admin has signed in" in refused.json()["detail"]) == (403, True)
    assert len(rows(team.store, Annotation)) == before
    assert browser.post("api/tasks/progress", json={"annotator": "admin"}).status_code == 200


def test_signing_in_and_out_and_the_limit_on_failures(team):
    client, form = team.client(), {"name": "annotator", "password": PASSWORD}
    assert client.post("login", data=form, headers={"Origin": "http://elsewhere.test"}).status_code == 403
    answer = client.post("login?next=//elsewhere.test", data=form)
    assert (answer.headers["location"], "HttpOnly" in answer.headers["set-cookie"]) == ("/", True)
    signed_in = team.client(cookies=dict(client.cookies))
    assert signed_in.get("api/account").json()["name"] == "annotator"
    client.post("logout")
    assert signed_in.get("api/account").status_code == 401

    assert "<b>" not in client.post("login", data={"name": "<b>", "password": PASSWORD}).text
    assert [client.post("login", data=form | {"password": "wrong"}).status_code for _ in range(5)] == [401] * 5
    assert client.post("login", data=form).status_code == 429
    assert client.post("login", data=form | {"name": "admin"}).status_code == 303


def test_failures_are_limited_by_address_and_by_name_and_then_forgotten(monkeypatch):
    limit = attempts.Attempts()

    def failing(name, address):
        return limit.allow(name, address) and not limit.fail(name, address)

    assert sum(failing(f"name {number}", "here") for number in range(99)) == attempts.MAX_FOR_ADDRESS
    assert sum(failing("a", f"place {number}") for number in range(99)) == attempts.MAX_FOR_NAME
    monkeypatch.setattr(attempts, "WINDOW_SECONDS", -1)
    assert limit.allow("a", "here")
