"""/inspect and its report, in Chromium."""

import json
import re
from xml.etree import ElementTree

import pytest
from browsing import PHONE
from inspect_toys import ToyReading
from playwright.sync_api import expect
from test_plugins import short_first, shrinking
from texts import EXAM, GARDEN, MARKUP

from sentorder import Orderer
from sentorder.inspection import trace_file
from sentorder.inspection.example import EXAMPLE
from sentorder.inspection.report import report_html
from sentorder.inspection.run import inspect
from sentorder.systems import METHODS

# Holds back each search's last step until `release()`, as a slow search would.
HOLD_THE_END = """
const [realFetch, held] = [fetch, new Promise((resolve) => (window.release = resolve))];
window.fetch = async (url, request) => {
  const response = await realFetch(url, request);
  if (!String(url).endsWith("/inspect/run")) return response;
  const answer = await response.text();
  const [start, end] = [answer.slice(0, answer.lastIndexOf('{"step"')), answer.slice(answer.lastIndexOf('{"step"'))];
  const bytes = (text) => new TextEncoder().encode(text);
  const send = async (stream) => (stream.enqueue(bytes(start)), await held, stream.enqueue(bytes(end)), stream.close());
  return new Response(new ReadableStream({ start: (stream) => void send(stream) }));
};
"""


class Inspector:
    def __init__(self, page):
        self.page = page
        self.position = page.locator(".position")
        self.rows = page.locator(".candidates tbody tr")
        self.selected = page.locator(".selection .placed .text")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def open(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def wait(self):
        expect(self.page.locator(".inspector")).to_have_attribute("data-state", "done")

    def download(self, button):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=button).click()
        return download.value.path().read_text("utf-8")

    def saved_run(self):
        return json.loads(self.download("Save trace"))["runs"][0]

    def open_trace(self, text):
        file = {"name": "trace.json", "mimeType": "application/json", "buffer": text.encode()}
        self.page.locator(".inspector input[type=file]").set_input_files(file)


@pytest.fixture
def app(open_page, server):
    return Inspector(open_page(server.url + "inspect"))


@pytest.fixture
def open_report(open_page, tmp_path):
    def open_(html, **options):
        (tmp_path / "report.html").write_text(html, "utf-8")
        return Inspector(open_page((tmp_path / "report.html").as_uri(), **options))

    return open_


def number(text):
    return float(text.replace("−", "-"))


@pytest.mark.parametrize("method", METHODS)
def test_the_stepper_shows_the_real_trace_and_its_terms_add_up(app, server, method):
    app.page.get_by_label("Passage", exact=True).fill(" ".join(GARDEN))
    app.page.locator(".passage").get_by_label("Method").select_option(method)
    app.press("Inspect")
    app.wait()
    expect(app.page.locator(".outcome")).to_contain_text(method)
    steps = server.call("api/order", {"items": GARDEN, "method": method})[1]["trace"]["steps"]
    for length in (3, 2, 1):
        expect(app.position).to_have_text(f"Step {length} of 3")
        read = [candidate for candidate in steps[length - 1]["candidates"] if candidate["verified"]]
        for place, candidate in enumerate(read):
            name, *cells = app.rows.nth(place).locator("th button, td").all_inner_texts()
            *terms, total, coherence = map(number, cells[: len(candidate["terms"]) + 2])
            assert name == " ".join(str(item + 1) for item in candidate["prefix"])
            assert sum(terms) == pytest.approx(total, abs=0.021)  # each is rounded
            assert (total, coherence) == pytest.approx((candidate["total"], candidate["coherence"]), abs=0.011)
        app.page.keyboard.press("ArrowLeft")


def test_a_handed_over_passage_runs_at_once_and_its_steps_show_before_the_end(open_page, server):
    app = Inspector(open_page(server.url + "api/health"))
    left = {"items": GARDEN[::-1], "labels": list("PQR"), "truth": [2, 1, 0], "options": {"beam_size": 3}}
    app.page.evaluate("left => sessionStorage.setItem('sentorder.for.inspect', JSON.stringify(left))", left)
    app.page.add_init_script(HOLD_THE_END)
    app.page.goto(server.url + "inspect")
    expect(app.position).to_have_text("Step 2 of 3")
    expect(app.page.locator(".activity")).to_contain_text("Placed")
    expect(app.page.locator(".diagnosis")).to_have_count(0)
    app.page.evaluate("release()")
    app.wait()
    expect(app.page.locator(".diagnosis")).to_contain_text("The output is the true order.")
    expect(app.page.locator(".strip .name")).to_have_text(list("RQP"))
    assert app.page.evaluate("sessionStorage.getItem('sentorder.for.inspect')") is None
    assert app.saved_run()["options"]["beam_size"] == 3


def test_from_a_paste_to_a_what_if_to_a_saved_trace_and_a_report(app, open_report):
    app.page.get_by_label("Passage", exact=True).fill(EXAM)
    app.page.get_by_label("True order, if").fill("P Q")
    app.press("Inspect")
    expect(app.page.get_by_role("alert")).to_contain_text("leaves out R")
    app.page.get_by_label("True order, if").fill("PRQ")  # the story backwards
    app.press("Inspect")
    app.wait()
    expect(app.page.locator(".diagnosis h2")).to_have_text("Model error")
    expect(app.page.get_by_role("columnheader", name="Wrong join")).to_be_visible()

    app.open("What if")
    app.press("Force the true order")
    app.page.get_by_label("Graph ×").fill("0")
    app.page.get_by_text("Edit the sentences").click()
    app.page.get_by_label("Sentence R").fill(MARKUP[0])
    app.press("Run what-if")
    what_if = app.page.locator(".comparison .run").nth(1)
    expect(what_if).to_have_attribute("data-kind", "right")
    expect(what_if.locator("li .text").nth(1)).to_have_text(MARKUP[0])
    expect(app.page.locator(".changes")).to_contain_text("forced prefix none → P R Q; graph weight 1 → 0; edited R")
    comparison = app.page.locator(".comparison").text_content()

    saved, report = app.download("Save trace"), open_report(app.download("Export report"))
    app.page.reload()
    app.open_trace(saved[:500])
    expect(app.page.get_by_role("alert")).to_contain_text("cut short")
    app.open_trace(saved)
    for reopened in (app, report):
        reopened.open("What if")
        expect(reopened.page.locator(".comparison")).to_have_text(comparison)
        reopened.press("Show run: What if")
        expect(reopened.page.locator(".diagnosis h2")).to_have_text("Right")


def test_what_if_offers_no_weight_for_a_rereading_that_will_not_happen(serve, open_page, tmp_path):
    app = Inspector(open_page(serve(tmp_path / "test.db").url + "inspect"))
    app.open_trace(trace_file.dumps([inspect(ToyReading(GARDEN), range(3))]))
    app.open("What if")
    form = app.page.locator("form.what-if")
    expect(form.get_by_label("Reread ×")).to_be_visible()
    form.get_by_label("Effort").select_option("fast")
    expect(form.get_by_label("Reread ×")).to_be_hidden()


def test_the_form_and_the_run_outlast_reload_stop_and_the_example(serve, open_page, tmp_path):
    app = Inspector(open_page(serve(tmp_path / "test.db").url + "inspect"))
    page, run = app.page, inspect(ToyReading(GARDEN), range(3))
    passage, sentence = page.get_by_label("Passage", exact=True), page.get_by_label("Sentence 1", exact=True)
    app.open_trace(trace_file.dumps([run]))
    app.open("What if")
    page.get_by_text("Edit the sentences").click()
    sentence.fill("Mine.")
    page.get_by_text("Passage and options").click()
    passage.fill("Typed. By me.")
    page.reload()
    app.press("Try an example")
    expect(page.get_by_role("alert")).to_have_text("This test has no models.")
    app.press("Undo")
    expect(passage).to_have_value("Typed. By me.")
    app.open("What if")
    expect(sentence).to_have_value("Mine.")

    saved = run.to_dict()
    events = [
        {"started": {"items": GARDEN, "options": saved["options"]}},
        *({"step": s} for s in saved["trace"]["steps"]),
    ]
    page.route("**/inspect/run", lambda route: route.fulfill(body="".join(json.dumps(e) + "\n" for e in events)))
    page.evaluate(f"() => {{ {HOLD_THE_END} }}")
    app.press("Inspect")
    expect(page.locator(".diagnosis")).to_have_count(0)
    app.press("Stop")
    expect(page.locator(".diagnosis h2")).to_have_text(run.diagnosis.kind.capitalize())


def test_one_selection_for_all_views_by_mouse_and_keyboard(open_report):
    reading = ToyReading([f"Sentence {letter}." for letter in "ABCDEF"], seed=3)
    run = inspect(reading, range(6), beam_size=4)
    app = open_report(report_html([run]))
    expect(app.position).to_have_text(f"Step {run.diagnosis.step} of 6")
    expect(app.selected).to_have_text(reading.items[: run.diagnosis.step])

    app.open("Search tree")
    app.page.get_by_label("not verified").check()
    candidates = {c.prefix for step in run.trace.steps for c in step.candidates} | {
        c.prefix for c in run.diagnosis.path
    }
    expect(app.page.locator(".tree [data-prefix]")).to_have_count(len(candidates))
    chosen, below = (c.prefix for c in run.trace.steps[3].candidates[1:3])
    app.page.locator(f".tree [data-prefix='{' '.join(map(str, chosen))}']").click()
    expect(app.selected).to_have_text([reading.items[item] for item in chosen])

    app.open("CoVer’s graph")
    for kind, count in {"paragraph": 4, "sequential": 3, "skip": 3}.items():
        expect(app.page.locator(f".graph .{kind}[data-ends]")).to_have_count(count)
    shares = [number(text) for text in app.page.locator(".share .end").all_text_contents()]
    assert shares == pytest.approx(reading.node_shares(chosen, "lm"), abs=0.006)
    app.page.locator(".vertex").nth(1).hover()
    expect(app.page.get_by_role("tooltip")).to_contain_text(reading.items[chosen[0]])

    app.open("Steps")
    read = [c for c in run.trace.steps[3].candidates if c.verified]
    by_proposer = sorted(read, key=lambda candidate: -candidate.terms["proposer"])
    moves = [by_proposer.index(candidate) - rank for rank, candidate in enumerate(read)]
    assert any(moves)
    marks = [f"▲{move}" if move > 0 else f"▼{-move}" if move else "" for move in moves]
    assert app.page.locator(".shift").all_inner_texts()[: len(read)] == marks
    app.rows.nth(1).get_by_role("button").focus()
    app.page.keyboard.press("ArrowDown")
    expect(app.selected).to_have_text([reading.items[item] for item in below])
    app.page.keyboard.press("ArrowLeft")
    expect(app.selected).to_have_text([reading.items[item] for item in below[:-1]])
    app.page.get_by_role("slider").fill("5")
    app.press("Play")
    expect(app.position).to_have_text("Step 6 of 6")
    expect(app.page.get_by_role("button", name="Play")).to_be_visible()


def test_cycles_are_marked_and_every_figure_saves_with_markup_as_text(open_report):
    items = [*MARKUP, "</script><script>alert(1)</script> \x0b @@trace@@"]
    run = inspect(ToyReading(items), range(4), beam_size=24)
    run.preferences[:] = [[0.5, 0.9, 0.2, 0.9], [0.1, 0.5, 0.7, 0.9], [0.8, 0.3, 0.5, 0.9], [0.1, 0.1, 0.1, 0.5]]
    app = open_report(report_html([run]), **PHONE)
    app.page.get_by_role("button", name="True, place 4").click()
    figures = {"Step 4": "Steps", "Search": "Search tree", "CoVer": "CoVer’s", "The prop": "Pref", "Row": "Pref"}
    for title, tab in figures.items():
        app.open(tab)
        assert app.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        svg = ElementTree.fromstring(app.download(f"Save SVG: {title}"))
        assert MARKUP[0] in "".join(svg.itertext())
        assert not [node for node in svg.iter() if re.search("script|img", node.tag)]
    expect(app.page.locator(".cycles")).to_have_text("1 cycle of three:1 → 2 → 3 → 1")
    expect(app.page.locator(".preferences .cycle[data-ends]")).to_have_count(3)
    expect(app.page.locator(".heat-map .cell .ring")).to_have_count(3)


def test_at_1024_px_nothing_is_cut_off_and_the_true_strip_selects_only_the_true_order(open_report):
    reading = ToyReading(
        [f"Sentence {number} of a passage that is long enough to fill its row." for number in range(12)]
    )
    pinned = inspect(reading, range(12), prefix=[0, 2])
    app = open_report(report_html([pinned, inspect(reading, range(12))]), viewport={"width": 1024, "height": 768})
    app.page.get_by_role("button", name="True, place 5").click()
    expect(app.selected).to_have_text(reading.items[:5])
    expect(app.page.locator("tr.selected td").last).to_have_text("ruled out")
    expect(app.page.locator("tr.selected td b")).to_have_text("–")
    app.press("Show run: What if")
    app.page.get_by_role("button", name="Output, wrong place").last.click()
    for tab in ("Steps", "CoVer’s graph"):
        app.open(tab)
        box = app.page.locator("[role=tabpanel] .scroll")
        assert box.evaluate("box => box.scrollWidth - box.clientWidth") == 0


def test_a_total_without_the_judges_term_is_not_set_beside_those_with_it(open_report):
    run = inspect(ToyReading(GARDEN), beam_size=6)
    run.trace.finalists[0].terms["judge"] = 100  # as in a trace of format 1
    app = open_report(report_html([run]))
    expect(app.rows.locator("td b")).to_have_text([f"{run.trace.finalists[0].total:.2f}", *"–" * 5])
    assert run.result._repr_html_().count(f">{run.trace.finalists[1].total:.2f}<") == 0


def test_plug_ins_are_shown_under_their_names_and_a_server_without_them_says_so(serve, open_page, tmp_path):
    app = Inspector(open_page(serve(tmp_path / "test.db").url + "inspect"))
    run = inspect(Orderer().read(GARDEN), range(3), proposer=short_first, verifier=shrinking)
    app.open_trace(trace_file.dumps([run]))
    views = app.page.locator(".viewer")
    for tab, name in {"Steps": "test_plugins:shrinking reads", "Preferences": "of test_plugins:short_first"}.items():
        app.open(tab)
        expect(views).to_contain_text(name)
        assert not re.search("CoVer|Joint|confident", views.inner_text() + run.result._repr_html_())
    app.page.reload()
    app.open("What if")
    app.press("Run what-if")
    expect(app.page.get_by_role("alert")).to_contain_text("Unknown method 'test_plugins:short_first'. Give your own")


def test_the_example_gets_a_verdict(app):
    app.press("Try an example")
    app.wait()
    run = app.saved_run()
    assert (run["items"], run["diagnosis"]["truth"]) == (EXAMPLE["items"], EXAMPLE["truth"])
    expect(app.page.locator(".diagnosis h2")).to_have_text(run["diagnosis"]["kind"].capitalize())


def test_the_routes_refuse_bad_input(server):
    assert server.call("api/inspect/run", {"items": GARDEN, "truth": [0, 0, 1]})[0] == 422
    status, answer = server.call("api/inspect/report", {"format": trace_file.FORMAT_VERSION + 1})
    assert (status, "newer sentorder" in answer["detail"]) == (422, True)


def test_a_doubtful_paste_has_no_confidence_here_or_in_its_what_if_or_report(open_page, open_report, server):
    app = Inspector(open_page(server.url))
    verdict = app.page.get_by_role("region", name="Verdict")
    app.page.get_by_label("Sentences to order").fill("A. {}\nB. {}\nB. {}".format(*GARDEN))
    app.press("Order")
    app.page.get_by_text("How the search found it").click()
    app.page.get_by_role("button", name="inspect").click()
    expect(verdict).to_contain_text("may have been misread")
    expect(verdict).not_to_contain_text("confident")
    app.open("What if")
    app.press("Run what-if")
    app.wait()
    runs = trace_file.loads(app.download("Save trace").encode())
    assert [run.result.confidence for run in runs] == [None, None]
    report = open_report(report_html(runs)).page.locator("body")
    expect(report).to_contain_text("may have been misread")
    expect(report).not_to_contain_text("% confident", use_inner_text=True)
