"""Puts the routes and the pages together."""

import warnings
from pathlib import Path

import gradio as gr
from fastapi import FastAPI

from sentorder.store.accounts import Accounts
from sentorder.web import api, browser_code
from sentorder.web.access.guard import Guard
from sentorder.web.access.login import account_routes, login_routes
from sentorder.web.access.rules import ANYONE, Rules
from sentorder.web.clients import WatchingClients, with_enough_threads
from sentorder.web.pages import PAGES, Page
from sentorder.web.services import Services
from sentorder.web.statuses import EXCEPTION_HANDLERS

_HERE = Path(__file__).parent

_THEME = gr.themes.Base(
    primary_hue="teal",
    neutral_hue="stone",
    radius_size="lg",
    font=["system-ui", "sans-serif"],  # Gradio's default fonts would be fetched from the internet
    font_mono=["ui-monospace", "monospace"],
).set(
    body_background_fill="*neutral_50",
    body_text_color_subdued="*neutral_600",
    button_primary_background_fill="*primary_700",
    button_primary_background_fill_hover="*primary_800",
    button_primary_background_fill_dark="*primary_700",
    button_primary_background_fill_hover_dark="*primary_600",
    input_background_fill="white",
    input_background_fill_dark="*neutral_900",
    input_border_width="1px",
    input_text_size="16px",  # phones zoom in on anything smaller
)


def create_app(services: Services, *, public: bool = False) -> FastAPI:
    """A `public` app asks everybody to sign in, even if there is no account."""
    # FastAPI's documentation pages would load scripts from the internet.
    app = FastAPI(
        title="sentorder", openapi_url=None, exception_handlers=EXCEPTION_HANDLERS, lifespan=with_enough_threads
    )
    accounts, roles = Accounts(services.store), {page.path: str(page.role) for page in PAGES}
    routers = [
        (login_routes(accounts, roles), ANYONE),
        (browser_code.module_routes(), ANYONE),
        (account_routes(roles), "annotator"),
        (api.routes(services), "annotator"),
        *((page.module("routes").routes(services), page.role) for page in PAGES),
    ]
    for router, _ in routers:
        app.include_router(router)
    app.add_middleware(WatchingClients)
    app.add_middleware(Guard, rules=Rules(roles, routers), accounts=accounts, public=public)
    warnings.filterwarnings("ignore", "SSR mode is not supported")  # Gradio says so even though it is off
    return gr.mount_gradio_app(
        app,
        _build_pages(services),
        path="/",
        theme=_THEME,
        css=browser_code.styles(),
        favicon_path=str(_HERE / "icon.png"),
        pwa=True,
        footer_links=[],
        run_history=False,
        show_error=False,
        ssr_mode=False,
        enable_monitoring=False,
    )


def _build_pages(services: Services) -> gr.Blocks:
    first, *others = PAGES
    with gr.Blocks(title="sentorder", analytics_enabled=False) as pages:
        _build_page(first, services)
    for page in others:
        with pages.route(page.title, page.path):
            _build_page(page, services)
    return pages


def _build_page(page: Page, services: Services) -> None:
    gr.HTML(
        html_template="",
        js_on_load='import("/modules/static/navbar.js").then((bar) => element.after(bar.navbar(props)));',
        apply_default_css=False,
        elem_id="navbar",
        pages=[other._asdict() for other in PAGES],
        here=page.path,
    )
    page.module("page").build(services)
