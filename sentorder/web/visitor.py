"""Who is asking."""

from fastapi import Request

from sentorder.store.checks import checked_name


def visitor_name(request: Request, claimed: object) -> str:
    """Whoever signed in or owns the bearer token. Where there are no accounts, the name that they give."""
    account = getattr(request.state, "account", None)
    return account.name if account else checked_name("annotator", claimed)
