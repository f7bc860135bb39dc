"""/models in Chromium, with tiny models and real retraining processes."""

import psutil
import pytest
from playwright.sync_api import expect
from retraining_setup import activate_tiny_models, annotate, passages
from texts import GARDEN

from sentorder.models import versions
from sentorder.runtime.json_files import write_json
from sentorder.store import NewTask, Store
from sentorder.store.annotations import Answer, save


@pytest.fixture(scope="module")
def app(start_server, tiny_bases, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SENTORDER_HOME", str(tmp_path_factory.mktemp("home")))
        activate_tiny_models(tiny_bases)
        with start_server() as server:
            assert server.settled_health()[0] == 200
            yield server


def test_retrain_crash_cancel_promote_and_roll_back(app, open_page):
    def scores():
        return app.call("api/order", {"items": passages(1)[0]})[1]["trace"]["steps"][-1]

    page, before = open_page(app.url + "models"), scores()
    retrain, status = page.get_by_role("button", name="Retrain"), page.locator(".models .stage")
    expect(page.locator(".supply")).to_contain_text("Save or annotate 50 more")
    expect(retrain).to_be_disabled()
    assert "50 more" in app.call("api/models/retrain", {})[1]["detail"]
    annotate(Store(), 50)
    page.reload()
    expect(page.locator(".supply")).to_contain_text("There are 50")

    retrain.click()
    expect(status).to_have_text("Loading the models")
    assert "already running" in app.call("api/models/retrain", {})[1]["detail"]
    (worker,) = [
        child for child in psutil.Process().children(recursive=True) if "retraining.start" in str(child.cmdline())
    ]
    worker.kill()
    expect(status).to_contain_text("interrupted")

    retrain.press("Enter")
    expect(page.get_by_role("button", name="Cancel")).to_be_focused()
    page.keyboard.press("Enter")
    expect(status).to_contain_text("cancelled", timeout=120_000)
    assert (versions.names(), scores()) == (["v1", "shipped"], before)

    Store().add_tasks("Other", [NewTask(GARDEN)])
    save(Store(), 51, "simulated", Answer([0, 1, 2]))
    page.reload()
    expect(page.locator(".supply")).to_contain_text("There are 51")
    page.get_by_label("Other", exact=True).uncheck()
    expect(page.locator(".supply")).to_contain_text("There are 50")
    retrain.click()
    expect(page.get_by_role("progressbar", name="Retraining")).to_be_visible()
    assert scores() == before
    expect(status).to_contain_text("made v2", timeout=120_000)
    card = page.locator("[data-version=v2]")
    expect(card.get_by_role("rowheader", name="General text 36 passages")).to_be_visible()
    expect(card.locator(".loss")).to_have_count(2)
    expect(card.get_by_text("From the collections: baking", exact=True)).to_be_visible()
    record = versions.record("v2")
    assert record["trained_on"] + record["held_out"]["passages"] == 50
    assert versions.active() == ("v2" if record["passed"] else "v1")  # for models so small, it is a toss-up

    versions.promote("v1")
    write_json(versions.folder("v2") / versions.RECORD, record | {"passed": False, "reason": "No better."})
    expect(card.locator(".verdict")).to_have_text("✕ Did not pass. No better.")
    card.get_by_role("button", name="Use anyway").click()
    page.get_by_role("button", name="Use it").click()
    expect(card.get_by_text("Active", exact=True)).to_be_visible()
    assert scores() != before

    page.get_by_role("button", name="Roll back to v1").dblclick()
    expect(page.locator("[data-version=v1]")).to_contain_text("Active")
    assert scores() == before
    versions.promote("v2", force=True)  # as the command line does, from another process
    assert scores() != before
    expect(card.get_by_text("Active", exact=True)).to_be_visible()

    page.get_by_role("button", name="Delete: v1").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator(".version h3")).to_have_text(["v2", "Shipped"])


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("promote", {"version": "../elsewhere"}, "no version"),
        ("promote", {"folder": "elsewhere"}, "Unknown option"),
        ("delete", {"version": "shipped"}, "cannot be deleted"),
        ("retrain", {"budget": "much"}, "budget"),
        ("cancel", {}, "nothing to cancel"),
    ],
)
def test_bad_requests_answer_422(app, route, body, cause):
    status, answer = app.call(f"api/models/{route}", body)
    assert (status, cause in answer["detail"]) == (422, True)
