"""Signing in and out. The form is plain HTML, so that Gradio shows nothing to a stranger."""

import asyncio
import secrets
from html import escape
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import parse_qsl, quote

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, RedirectResponse

from sentorder.errors import InputError
from sentorder.store.accounts import SESSION, Accounts
from sentorder.store.checks import checked_name
from sentorder.web.access.attempts import WINDOW_SECONDS, Attempts
from sentorder.web.bodies import BodyReader

COOKIE = "sentorder_session"
_VISIT = "sentorder_visit"  # no secret: tab_state.js drops what a tab kept once it changes
_read_form = BodyReader(5000, "The form is too large for a name and a password.", media_type=None)
_FRAME = Template((Path(__file__).parent / "frame.html").read_text("utf-8"))
_FORM = Template((Path(__file__).parent / "form.html").read_text("utf-8"))


def login_routes(accounts: Accounts, pages: dict[str, str]) -> APIRouter:
    """Open to anyone."""
    router, attempts = APIRouter(), Attempts()
    one_at_a_time = asyncio.Lock()  # or many wrong guesses at once would slip by the limit

    @router.get("/login")
    def show_form() -> Response:
        return _form() if accounts.all() else notice("There are no accounts to sign in to.", 200)

    @router.post("/login")
    async def submit_form(request: Request) -> Response:
        form = dict(parse_qsl((await _read_form(request)).decode(errors="replace")))
        try:
            name = checked_name("name", form.get("name", ""))
        except InputError as error:
            return _form(str(error), 422)
        address = request.client.host if request.client else ""
        async with one_at_a_time:
            if not attempts.allow(name, address):
                refusal = _form(f"Too many failed attempts. Try again in {WINDOW_SECONDS // 60} minutes.", 429, name)
                refusal.headers["Retry-After"] = str(WINDOW_SECONDS)
                return refusal
            if not (token := await run_in_threadpool(accounts.sign_in, name, form.get("password", ""))):
                attempts.fail(name, address)
                return _form("The name or the password is wrong.", 401, name)
            attempts.forgive(name, address)
        wanted = request.query_params.get("next", "/")
        response = RedirectResponse(wanted if wanted in pages else "/", 303)
        is_https = request.url.scheme == "https"
        response.set_cookie(COOKIE, token, int(SESSION.total_seconds()), httponly=True, samesite="lax", secure=is_https)
        response.set_cookie(_VISIT, _visit(request, name), 2 * int(SESSION.total_seconds()), secure=is_https)
        return response

    @router.post("/logout")
    def sign_out(request: Request) -> Response:
        accounts.sign_out(request.cookies.get(COOKIE, ""))
        response = RedirectResponse("/login", 303)
        response.delete_cookie(COOKIE)
        response.delete_cookie(_VISIT)
        return response

    return router


def account_routes(pages: dict[str, str]) -> APIRouter:
    router = APIRouter()

    @router.get("/api/account")
    async def describe(request: Request) -> dict[str, Any]:
        """The name is null where there is no login."""
        name, role = (account.name, account.role) if (account := request.state.account) else (None, "admin")
        closed = [path for path, needed in pages.items() if role not in (needed, "admin")]
        return {"name": name, "role": role, "closed_pages": closed}

    return router


def notice(message: str, status: int) -> Response:
    content = f'<p role="alert">{escape(message)}</p><p><a href="/">Go to the first page</a></p>'
    return HTMLResponse(_FRAME.substitute(title="sentorder", content=content), status)


def _visit(request: Request, name: str) -> str:
    """It goes on if the same person signs in again after their session ran out, so that their tabs keep their work."""
    earlier, ending = request.cookies.get(_VISIT, ""), f":{quote(name, safe='')}"
    return earlier if earlier.endswith(ending) else secrets.token_hex(8) + ending


def _form(problem: str = "", status: int = 200, name: str = "") -> Response:
    content = _FORM.substitute(problem=escape(problem), name=escape(name))
    return HTMLResponse(_FRAME.substitute(title="Sign in · sentorder", content=content), status)
