"""/evaluate in Chromium, with the shipped models."""

import json
import re

import pytest
from browsing import centre
from playwright.sync_api import expect
from texts import BAKING, GARDEN, JUMBLED_BAKING, MARKUP

import sentorder
from sentorder.cli import main
from sentorder.evaluation.examine import BEAM_SIZES
from sentorder.evaluation.runs import RunFiles

# No model gets the last two right: their "true" orders are backwards.
CORPUS = {"garden": GARDEN, "<b>markup</b>": [*BAKING[:0:-2], MARKUP[0]], "backwards": GARDEN[::-1]}


class EvaluatePage:
    def __init__(self, page):
        self.page = page
        self.rows = page.locator(".failures tbody tr")

    def start(self):
        """Returns the new run's number and its row."""
        with self.page.expect_response(lambda answer: answer.request.method == "POST" and answer.status == 201):
            self.page.get_by_role("button", name="Start run").click()
        number = RunFiles().numbers()[0]
        return number, self.page.locator(f"[data-run='{number}']")

    def finish_run(self):
        number, _ = self.start()
        expect(self.page.locator(".results[aria-busy=false] .overview h2")).to_contain_text(f"Run {number}:")
        return number

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).click()
        return download.value.path().read_text("utf-8", "replace")


@pytest.fixture
def app(open_page, server):
    return EvaluatePage(open_page(server.url + "evaluate"))


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "my corpus.jsonl"
    path.write_text("\n".join(json.dumps({"id": name, "sentences": row}) for name, row in CORPUS.items()))
    return path


def choose_file(page, path):
    page.get_by_label("Corpus", exact=True).select_option("upload")
    page.get_by_label("Corpus file").set_input_files(path)


def test_from_a_corpus_to_a_failure_to_its_verdict_to_a_what_if(app, corpus, orderer, monkeypatch, capsys):
    page = app.page
    choose_file(page, corpus)
    page.get_by_label("Seed").fill("5")
    page.get_by_label("Also try beams").check()
    app.finish_run()

    expect(page.locator(".plot.js-plotly-plot")).to_have_count(7)
    distance = page.locator("[data-chart=error_by_distance]")
    series = ["With CoVer", "Without CoVer", "Proposer’s pairs", "Proposer’s confidence"]
    expect(distance.locator(".legendtext")).to_have_text(series)
    expect(distance.locator(".xtick")).to_have_text(["1n=6", "2n=3"])
    expect(page.locator("[data-chart=pmr_by_beam_size] .xtick")).to_have_text([f"{size}n=3" for size in BEAM_SIZES])
    assert ">Beam size<" in app.download("Save PMR by beam size as SVG")

    monkeypatch.setattr(sentorder, "Orderer", lambda *_: orderer, raising=False)  # load the models once
    printed = []
    for flags in (["--json"], ["--details", "--beam-sweep", "--save"]):
        with pytest.raises(SystemExit):
            main(["evaluate", str(corpus), "--seed", "5", *flags])
        printed.append(json.loads(capsys.readouterr().out))
    (plain, detailed), figures = printed, json.loads(app.download("Numbers as JSON"))
    assert plain.items() <= figures.items()
    assert figures == detailed | {"started": figures["started"]}
    expect(page.locator(".scores [data-metric=pmr] b").first).to_have_text(f"{100 * plain['pmr']:.1f}")
    assert RunFiles().load(RunFiles().numbers()[0]).plan.started == detailed["started"]

    expect(app.rows).to_have_count(2)
    page.get_by_label("Verdict").select_option("")
    page.get_by_role("button", name="τ", exact=True).click()
    expect(app.rows.first).to_contain_text("garden · 1 2 3")
    page.get_by_label("τ at most").fill("0.5")
    expect(app.rows).to_have_count(2)
    page.get_by_label("Text or id").fill("<img")
    expect(app.rows).to_have_text([re.compile("<b>markup</b>")])
    verdict = app.rows.locator("td").nth(2).inner_text()
    app.rows.click()

    expect(page.locator(".inspector[data-state=done] .diagnosis h2")).to_have_text(verdict)
    page.get_by_role("tab", name="What if").click()
    page.get_by_role("button", name="Force the true order").click()
    page.get_by_role("button", name="Run what-if").click()
    what_if = page.locator(".inspector .comparison .run").nth(1)
    expect(what_if).to_have_attribute("data-kind", "right")
    expect(what_if.locator("li .text")).to_have_text(CORPUS["<b>markup</b>"])


def test_a_run_leaves_the_app_free_and_can_be_cancelled_compared_and_deleted(app, server):
    page = app.page
    many = "\n".join(json.dumps({"sentences": [f"It was day {day}.", *GARDEN]}) for day in range(5000))
    choose_file(page, {"name": "many.jsonl", "mimeType": "text/plain", "buffer": many.encode()})
    page.get_by_label("Documents, at most").fill("5000")  # more than any machine gets through before the cancel
    page.get_by_label("Effort").select_option("fast")
    long_run, row = app.start()
    expect(row).to_contain_text(re.compile(r"of 5,000, about (\d+ (s|min)|\d+\.\d h) left"))
    status, result = server.call("api/order", {"items": JUMBLED_BAKING, "verify": False})
    assert (status, sorted(result["sentences"])) == (200, sorted(BAKING))
    row.get_by_role("button", name="Cancel").click()  # so it was still running
    expect(row).to_contain_text("cancelled, of 5,000")

    page.get_by_label("Verifier").select_option("")
    page.get_by_label("Documents, at most").fill("1")
    short_run = app.finish_run()
    expect(page.get_by_text("Only one beam was tried")).to_be_visible()
    page.get_by_label("Compare with").select_option(str(long_run))
    expect(page.locator(".scores")).to_contain_text(re.compile("on the 1 document in both.*Paired test"))
    page.reload()
    expect(page.locator("[data-chart=first_and_last] .legendtext")).to_have_text(
        ["Joint alone, fast", "Joint + CoVer (joint), fast"]
    )
    expect(page.get_by_label("Documents, at most")).to_have_value("1")

    row.get_by_role("button", name="Delete").dblclick()
    page.mouse.move(**centre(confirm := page.get_by_role("button", name="Delete for good")))
    page.mouse.down(click_count=2)  # as if it had come up under the pointer
    page.mouse.up(click_count=2)
    assert long_run in RunFiles().numbers()
    confirm.click()
    expect(row).to_have_count(0)
    expect(page.locator(".scores tbody tr")).to_have_text([re.compile(f"Run {short_run}: Joint alone")])

    choose_file(page, {"name": "<i>bad</i>.tsv", "mimeType": "text/plain", "buffer": b"a\tb\nc\t\td\n"})
    page.get_by_role("button", name="Start run").click()
    expect(page.get_by_role("alert")).to_contain_text("<i>bad</i>.tsv, line 2: sentence 2 is empty")


def test_predictions_are_scored_filtered_compared_and_exported_without_models(open_page, serve, tmp_path):
    page = (app := EvaluatePage(open_page(serve(tmp_path / "a.db").url + "evaluate"))).page
    rows = [
        {"id": 1, "sentences": GARDEN, "prediction": [1, 0, 2], "also": [[1, 0, 2]], "genre": "<b>a</b>"},
        {"id": 2, "sentences": BAKING[:3], "prediction": [0, 2, 1], "genre": "b"},
    ]

    def file(name, rows):
        return {"name": name, "mimeType": "text/plain", "buffer": "\n".join(map(json.dumps, rows)).encode()}

    choose_file(page, file("both.jsonl", rows))
    page.get_by_role("button", name="Start run").click()
    expect(page.get_by_role("alert")).to_contain_text("it has a field 'prediction'")
    expect(page.get_by_label("Ignore the file’s predictions")).to_be_visible()
    page.get_by_label("System").select_option("predictions")
    first = app.finish_run()
    expect(page.locator(".scores")).to_contain_text(re.compile("50.0.*nearest right order: 1 of 2 documents"))
    app.rows.locator("summary").click()
    expect(app.rows.locator("li")).to_have_text([BAKING[0], BAKING[2], BAKING[1]])

    page.get_by_label("Predictions file").set_input_files(file("<i>v2.jsonl", [{"id": "2", "order": [1, 2, 3]}]))
    page.get_by_role("button", name="Start run").click()
    expect(page.get_by_role("alert")).to_contain_text("Id '1': it has no prediction. Mend that, or tick “Leave out")
    page.get_by_label("Leave out missing").check()
    second = app.finish_run()
    page.get_by_role("button", name=f"Run {first}", exact=True).click()
    expect(page.locator(".results[aria-busy=false] .overview h2")).to_contain_text(f"Run {first}:")
    page.get_by_label("Compare with").select_option(str(second))
    expect(page.locator("[data-chart=first_and_last] .legendtext")).to_have_text(["both", "<i>v2"])
    expect(page.locator("[data-chart=first_and_last] .bartext")).to_have_text(["2", "1", "1/1", "1/1"])
    assert "metadata.genre" in app.download("Documents as CSV")
    page.locator("select[name=where]").select_option("genre=b")
    page.reload()
    expect(page.locator(".scores")).to_contain_text(re.compile("−100.0.*Only documents with genre=b"))
    expect(page.locator("[data-chart=first_and_last] .bartext")).to_have_text(["1", "0", "1", "1"])
    assert "$<$i$>$v2" in (latex := app.download("Tables as LaTeX")) and "genre=b" in latex
    assert "%PDF" in app.download("Save Error by distance as PDF")

    page.route("**/api/evaluate/runs", lambda route: route.abort())
    page.reload()
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_text("No runs yet")).to_be_hidden()
