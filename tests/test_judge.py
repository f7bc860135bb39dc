"""The effort "best". The small language model stands in for the large one, which is too large for tests."""

import shutil
import threading
from dataclasses import replace
from itertools import permutations
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from test_search import opinion, problems, verifier
from texts import BAKING, GARDEN, JUMBLED_BAKING

from sentorder import InputError, ModelError, Orderer
from sentorder.inspection import trace_file
from sentorder.inspection.report import report_html
from sentorder.inspection.run import inspect
from sentorder.inspection.verdict import diagnose
from sentorder.models import judge, language_model
from sentorder.models.language_model import PrefixTree
from sentorder.models.model_set import COVER, JUDGE_FILE, ModelSet
from sentorder.search import JUDGE, Beam, ChainProposer, Judge, Search

SURE_OF_NOTHING = [-9.0, 0, 0, 0, 0]


@given(problems(), st.integers(1, 6), st.floats(0, 5))
def test_the_judge_ranks_the_best_few_complete_orders_and_no_other(problem, size, margin):
    scores, pins, orders = problem
    plain = Search(range(len(orders[0])), ChainProposer(scores, pins), Beam(6), verifier, pins)
    search = replace(plain, judge=Judge(lambda read: [opinion(order[::-1]) for order in read], size, margin))
    before, after = plain.run(), search.run()
    close = [c for rank, c in enumerate(before.finalists) if rank < 3 or c.total >= before.finalists[0].total - margin]
    totals = {c.prefix: c.total + opinion(c.prefix[::-1]) for c in close[:size]}
    assert [c.prefix for c in after.finalists] == sorted(totals, key=totals.get, reverse=True)
    assert after.steps[:-1] == before.steps[:-1]
    assert sorted(c.prefix for c in after.steps[-1].candidates) == sorted(c.prefix for c in before.steps[-1].candidates)
    assert all((JUDGE in c.terms) == c.kept for c in after.steps[-1].candidates)
    for order, total in totals.items():
        assert search.follow(order)[-1].total == pytest.approx(total)
        assert JUDGE not in search.follow(order[:-1])[-1].terms


@pytest.fixture(autouse=True)
def room_for_a_judge(monkeypatch):
    monkeypatch.delenv(judge.JUDGE_VARIABLE)
    monkeypatch.setattr(judge.psutil, "virtual_memory", lambda: SimpleNamespace(total=8e9))
    monkeypatch.setattr(ModelSet, "small_judge_obstacle", "It has tests of its own.")


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judge")
    stand_in = {"base": "HuggingFaceTB/SmolLM2-135M", "weight": 0.5, "confidence": SURE_OF_NOTHING}
    replace(ModelSet().judge_calibration, **stand_in).save(folder / JUDGE_FILE)
    shutil.copy(ModelSet().paths[COVER], folder)  # so that the verifier, like the judge, has no adapter
    return Orderer(folder)


def test_its_term_is_a_likelihood_for_each_character_and_it_has_its_own_confidence(judged, monkeypatch):
    monkeypatch.setattr(judge, "OPENING_WEIGHT", 1)
    monkeypatch.setattr(judge, "ENDING_WEIGHT", 0)
    result = judged.order(JUMBLED_BAKING, effort="best")
    assert (result.sentences, result.notes) == (BAKING, [])
    assert result.confidence < 0.001
    factor = 0.5 * 100 / (sum(map(len, BAKING)) / 5)
    for finalist in result.trace.finalists:
        likelihood = finalist.terms["likelihood"] / ModelSet().calibration.likelihood
        assert finalist.terms[JUDGE] / factor == pytest.approx(likelihood, abs=2)
    doubled = judged.order(JUMBLED_BAKING, effort="best", weights={JUDGE: 2})
    assert doubled.trace.finalists[0].terms[JUDGE] == pytest.approx(2 * result.trace.finalists[0].terms[JUDGE])


def test_the_judge_sees_the_whole_passage(judged, monkeypatch):
    def score():
        models = judged._models
        return judge.JudgeReading(models.judge, models.cover.language_model, BAKING)([(0, 1, 2, 3, 4)])

    whole = score()
    monkeypatch.setattr(language_model, "CONTEXT_TOKENS", 1)
    assert score() == whole


def test_a_line_break_is_likelier_after_an_ending_than_after_an_opening(judged):
    tree, prefixes = PrefixTree(judged._models.judge, BAKING), [(0,), (0, 1, 2, 3, 4)]
    tree.read(prefixes)
    after_opening, after_ending = tree.line_breaks(prefixes)
    assert after_opening < after_ending < 0


@pytest.mark.parametrize(
    "options", [{"effort": "fast"}, {"effort": "best", "verify": False}, {"effort": "best", "weights": {JUDGE: 0}}]
)
def test_other_options_do_without(judged, options):
    result = judged.order(JUMBLED_BAKING, **options)
    assert (JUDGE in result.trace.finalists[0].terms, result.notes) == (False, [])
    assert result.confidence > 0.1


def test_the_verdict_compares_like_with_like(judged):
    reading = judged.read(JUMBLED_BAKING)
    result = reading.order(effort="best", beam_size=8)
    pruned = next(c for c in result.trace.steps[-1].candidates if c.verified and not c.kept)
    found = diagnose(reading, result, pruned.prefix)
    lowest = min(c.total - c.terms[JUDGE] for c in result.trace.finalists)
    assert (found.step, found.cause, found.margin) == (5, "pruned", pytest.approx(lowest - pruned.total))
    assert found.path[-1].terms.keys() == result.trace.finalists[0].terms.keys()
    short = judged.read(GARDEN)
    kinds = [diagnose(short, short.order(effort="best"), truth).kind for truth in permutations(range(3))]
    assert kinds.count("right") == 1


def test_the_inspector_shows_its_term_at_the_last_step_only(judged, open_page, tmp_path):
    run = inspect(judged.read(JUMBLED_BAKING), [1, 4, 3, 0, 2], effort="best")
    (tmp_path / "report.html").write_text(report_html(trace_file.loads(trace_file.dumps([run]).encode())), "utf-8")
    page = open_page((tmp_path / "report.html").as_uri())
    column = page.locator(".candidates").get_by_role("columnheader", name="Judge")
    page.get_by_role("button", name="Output, place 5").click()
    expect(column).to_be_visible()
    expect(page.locator(".candidates tbody tr").first).to_contain_text(f"{run.trace.finalists[0].terms[JUDGE]:.2f}")
    page.get_by_role("button", name="Output, place 4").click()
    expect(column).to_have_count(0)


def test_without_the_judge_there_is_an_answer_and_a_note_that_says_why(judged, monkeypatch):
    def note(items):
        result = judged.order(items, effort="best", beam_size=1)
        assert JUDGE not in result.trace.finalists[0].terms
        return result.notes[-1]

    def forget():
        vars(judged._models).pop("judge_obstacle", None)
        judged.read(BAKING)

    def offline(name):
        asked.append(name)
        other = threading.Thread(target=judged.score, args=[BAKING])
        other.start()
        other.join(60)
        assert not other.is_alive()  # a download keeps no one waiting
        raise ModelError("It could not be downloaded.")

    asked = []
    monkeypatch.setattr(judge, "locate", offline)
    forget()
    assert "up to about 450 words" in note([f"Then {word} " * 70 for word in ("a", "b", "c", "d", "e", "f")])
    assert not asked
    assert all("could not be downloaded" in note(items) for items in (GARDEN, GARDEN[:2]))
    assert len(asked) == 1
    forget()
    judged.read(GARDEN).follow([0, 1, 2], effort="best")
    assert len(asked) == 2
    forget()
    monkeypatch.setattr(judge.psutil, "virtual_memory", lambda: SimpleNamespace(total=4e9))
    assert "8 GB" in note(GARDEN)
    forget()
    monkeypatch.setenv(judge.JUDGE_VARIABLE, "OFF")
    assert "SENTORDER_JUDGE is off" in note(GARDEN)
    forget()
    monkeypatch.setenv(judge.JUDGE_VARIABLE, "small")
    assert "SENTORDER_JUDGE is small" in note(GARDEN)
    forget()
    monkeypatch.setenv(judge.JUDGE_VARIABLE, "maybe")
    with pytest.raises(InputError, match="on or off, not 'maybe'"):
        note(GARDEN)
