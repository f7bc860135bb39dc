"""Telling the app's own pages from another site that is open in the same browser."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def check_origin(request: Request, *, is_page: bool) -> None:
    """Another site may link to a page, and that is all. Scripts send neither of these headers."""
    headers = request.headers
    is_link = is_page and request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    foreign_fetch = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
    foreign_origin = "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
    if foreign_fetch or foreign_origin:
        raise HTTPException(403, "Another site may not call this app. A proxy must pass the Host header on.")


def check_is_local(request: Request) -> None:
    """Without a login, a site could point its own name at this computer, or a proxy could let the world in."""
    try:
        host = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
    except ValueError:
        host = ""
    if not is_loopback(host) or "x-forwarded-for" in request.headers or "forwarded" in request.headers:
        raise HTTPException(403, "Without accounts the app answers only at localhost. See sentorder users add.")
