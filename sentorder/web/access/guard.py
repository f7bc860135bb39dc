"""The one check that every request passes: where it comes from, who sent it, and whether they may."""

from urllib.parse import urlencode

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, RedirectResponse
from sqlalchemy.exc import OperationalError
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sentorder.store.accounts import Account, Accounts
from sentorder.web.access.login import COOKIE, notice
from sentorder.web.access.origins import check_is_local, check_origin
from sentorder.web.access.rules import ANYONE, Rules
from sentorder.web.statuses import database_failure

_HEADERS = {"X-Frame-Options": "SAMEORIGIN", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}


class Guard:
    """Everybody signs in if the app is `public`, or has accounts. Otherwise this computer's user may do anything."""

    def __init__(self, app: ASGIApp, rules: Rules, accounts: Accounts, *, public: bool) -> None:
        self._app, self._rules, self._accounts = app, rules, accounts
        self._needs_login = public  # once true it stays so: removing the last account must not open the app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request, app = Request(scope, receive), self._app
        try:
            await self._check(request)
        except HTTPException as refusal:
            app = self._refusal(request, refusal)
        except OperationalError as error:
            app = database_failure(error)
        return await app(scope, receive, _with_headers(send))

    async def _check(self, request: Request) -> None:
        path = request.scope["path"]
        check_origin(request, is_page=self._rules.is_page(path) or path == "/login")
        role = self._rules.role_for(request)
        if role == ANYONE:
            return
        request.state.account = account = await run_in_threadpool(self._account_of, request)
        _check_role(account, role)

    def _account_of(self, request: Request) -> Account | None:
        """None where there is no login."""
        if not (self._needs_login or self._accounts.all()):
            check_is_local(request)
            return None
        self._needs_login = True
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        token = bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(COOKIE)
        if account := self._accounts.owner_of(token) if token else None:
            return account
        message = "You are not signed in. Open /login in another tab, or send a bearer token."
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    def _refusal(self, request: Request, refusal: HTTPException) -> Response:
        if not self._rules.is_page(path := request.scope["path"]):
            return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
        if refusal.status_code == 401:
            return RedirectResponse(f"/login?{urlencode({'next': path})}", 303)
        return notice(refusal.detail, refusal.status_code)


def _check_role(account: Account | None, role: str) -> None:
    if account and account.role not in (role, "admin"):
        raise HTTPException(403, f"This is for admins, and {account.name} is an {account.role}.")


def _with_headers(send: Send) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
        await send(message)

    return send_with_headers
