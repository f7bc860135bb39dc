"""Reading passages, shuffling them, the exports, the advice and `sentorder exercise`."""

import io
import json
import re
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import docx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from lxml import etree, html
from printing import pdf, typeset
from test_chapter import ADRIFT, LOOSE, TIED
from texts import BAKING, GARDEN, MARKUP

import sentorder
from sentorder import InputError, ModelError
from sentorder.cli import main
from sentorder.exercises import Advice, CueNote, Exercise, Worksheet, advise, explain, export, open_set, read_passages
from sentorder.runtime.paths import ASSETS

AWKWARD = [*MARKUP, "“Café” & 'crème' cost \"1 < 2\" &amp; ]]> </script> too."]
TITLE = 'Zoë <b>&</b> "co"'
QTI = {"q": "http://www.imsglobal.org/xsd/imsqti_v2p1", "p": "http://www.imsglobal.org/xsd/imscp_v1p1"}


@pytest.fixture
def sheet():
    return Worksheet([Exercise(AWKWARD, TITLE), Exercise(BAKING, given=[0])], TITLE, f"Sort {TITLE}.", versions=2)


def texts(lines):
    return [line.text for line in lines]


@given(st.lists(st.sampled_from("abc"), min_size=2, max_size=7), st.sets(st.integers(0, 6)), st.integers(0, 999))
def test_a_shuffle_is_never_the_answer(sentences, places, seed):
    places = [place for place in places if place < len(sentences)]
    assume(len({text for place, text in enumerate(sentences) if place not in places}) > 1)
    for (puzzle,) in Worksheet([Exercise(sentences, given=places)], versions=3, seed=seed).puzzles:
        assert texts(puzzle.shown) != sentences
        by_label = {line.label: line.text for line in puzzle.shown}
        assert [by_label[label] for label in puzzle.key] == sentences
        assert all(puzzle.shown[place].place == place for place in places)


def test_shuffles_depend_on_the_seed_and_the_passage_alone():
    def keys(*exercises, **settings):
        return ["".join(version[-1].key) for version in Worksheet(exercises, **settings).puzzles]

    baking = Exercise(BAKING)
    assert keys(baking, versions=2) == ["ECDBA", "BACED"]  # printed worksheets rely on these
    assert keys(Exercise(GARDEN), baking, versions=10)[:2] == keys(baking, versions=2)
    assert len(set(keys(baking, versions=10))) == 10
    assert keys(baking, versions=2, seed=2) != keys(baking, versions=2)
    assert Worksheet([Exercise(GARDEN)], versions=5).notes == []
    assert "too short for 6" in Worksheet([Exercise(GARDEN)], versions=6).notes[0]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Exercise(["Knock.", " Knock. "]), "two different sentences"),
        (lambda: Exercise(GARDEN[:2], given=[0]), "Give fewer"),
        (lambda: Exercise(GARDEN, given=[3]), "0 to 2"),
        (lambda: Exercise("One. Two."), "list of strings"),
        (lambda: Worksheet([]), "number of exercises"),
        (lambda: Worksheet([Exercise(GARDEN)], versions=11), "1 to 10"),
        (lambda: Worksheet([Exercise(GARDEN)], title=None), "title"),
        (lambda: export(Worksheet([Exercise(GARDEN)]), "pdf"), "html, docx"),
        (lambda: read_passages("Only one sentence is here."), "line 1: It has 1 sentence"),
        (lambda: read_passages("It rained. We left.\n\n" * 101), "limit of 100 passages"),
        (lambda: read_passages(b"a" * 1_000_001), "limit of 1 MB"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_passages_keep_their_titles_and_nothing_is_dropped_in_silence():
    text = f"# The cake\n\n{' '.join(BAKING)}\n\nKnock. Knock.\n\nA seed\n" + "\n".join(GARDEN)
    exercises, notes = read_passages(text.replace("\n", "\r\n").encode("utf-16"))
    assert exercises == [Exercise(BAKING, "The cake"), Exercise(GARDEN, "A seed")]
    assert len(notes) == 1 and "Knock." in notes[0]
    document, stream = docx.Document(), io.BytesIO()
    document.add_paragraph(" ".join(GARDEN))
    document.save(stream)
    assert read_passages(stream.getvalue(), "a.docx").exercises == [Exercise(GARDEN)]


def test_the_printed_page(sheet):
    page = html.fromstring(export(sheet, "html"))
    assert page.findtext(".//h1") == TITLE
    for article, puzzles in zip(page.find_class("version"), sheet.puzzles, strict=True):
        lines = [f"{line.label} {line.text}{' (given)' * line.given}" for one in puzzles for line in one.shown]
        assert [item.text_content() for item in article.iter("li")] == lines
        assert [box.text or "" for box in article.find_class("boxes")[1]] == ["A", "", "", "", ""]
    assert [key.text for key in page.find_class("answer")] == [v[n].answer for n in (0, 1) for v in sheet.puzzles]
    assert b"Answer key" not in export(Worksheet(sheet.exercises, answer_key=False), "html")


def test_the_word_file(sheet):
    document = docx.Document(io.BytesIO(export(sheet, "docx")))
    lines = [paragraph.text for paragraph in document.paragraphs]
    for number, puzzles in enumerate(sheet.puzzles, start=1):
        start = lines.index(f"{TITLE} (Version {number})")
        assert lines[start + 4 : start + 8] == [f"{line.label}\t{line.text}" for line in puzzles[0].shown]
        assert lines.index(f"Version {number}: {puzzles[1].answer}") > lines.index(f"Answer key: {TITLE}")
    assert [cell.text for cell in document.tables[1].rows[0].cells] == ["A", "", "", "", ""]
    assert sum(bool(paragraph.paragraph_format.page_break_before) for paragraph in document.paragraphs) == 2


def test_a_long_exercise_has_numbers_and_a_box_a_sentence():
    sheet = Worksheet([Exercise([f"Step\x0b{number}\x01." for number in range(30)])])
    assert [line.label for line in sheet.puzzles[0][0].shown] == [str(number) for number in range(1, 31)]
    assert [len(row.cells) for row in docx.Document(io.BytesIO(export(sheet, "docx"))).tables[0].rows] == [13, 13, 4]


def test_moodle(sheet):
    def shown(node):
        return html.fragment_fromstring(node.findtext("text"), create_parent=True).text_content()

    first, second = quiz = etree.fromstring(export(sheet, "moodle"))
    assert (quiz.tag, first.tag, first.get("type")) == ("quiz", "question", "ordering")
    settings = [
        first.findtext(tag) for tag in ("layouttype", "selecttype", "selectcount", "gradingtype", "showgrading")
    ]
    assert settings == ["VERTICAL", "ALL", "4", "ABSOLUTE_POSITION", "SHOW"]
    assert [question.findtext("shownumcorrect") for question in quiz] == ["1", "1"]  # or the import fails
    assert shown(first.find("name")) == f"Exercise 1: {TITLE}"
    assert f"Sort {TITLE}." in shown(first.find("questiontext"))
    assert [shown(answer) for answer in first.findall("answer[@format='html'][@fraction='1']")] == AWKWARD
    assert [shown(answer) for answer in second.findall("answer")] == BAKING[1:]
    assert f"Sentence 1 of 5 is given: {BAKING[0]}" in shown(second.find("questiontext"))
    (twins,) = etree.fromstring(export(Worksheet([Exercise(["Knock.", "Wait.", "Knock."])]), "moodle"))
    assert [shown(answer) for answer in twins.findall("answer")] == ["Knock.", "Wait."]
    assert "Sentence 3 of 3 is given: Knock." in shown(twins.find("questiontext"))


def test_qti(sheet):
    package = zipfile.ZipFile(io.BytesIO(export(sheet, "qti")))
    files = {name: etree.fromstring(package.read(name)) for name in package.namelist()}
    manifest = files.pop("imsmanifest.xml")
    assert set(manifest.xpath("//p:file/@href", namespaces=QTI)) == set(files)
    items = manifest.xpath("//p:resource[@type='imsqti_item_xmlv2p1']/@href", namespaces=QTI)
    assert files["test.xml"].xpath("//q:assessmentItemRef/@href", namespaces=QTI) == items
    for name, exercise in zip(items, sheet.exercises, strict=True):
        item = files[name]
        choices = item.findall(".//q:orderInteraction[@shuffle='true']/q:simpleChoice", QTI)
        text_of = {choice.get("identifier"): choice.text for choice in choices}
        values = item.findall("q:responseDeclaration[@cardinality='ordered'][@baseType='identifier']//q:value", QTI)
        free = [exercise.sentences[place] for place in exercise.free]
        assert [text_of[value.text] for value in values] == free != list(text_of.values())
        assert item.find("q:responseProcessing", QTI).get("template").endswith("/match_correct")
    assert files[items[0]].get("title") == f"Exercise 1: {TITLE}"


def test_the_model_warns_of_a_second_order_and_its_pin_rules_it_out(orderer):
    picnic = read_passages((ASSETS / "examples" / "exercises.txt").read_bytes()).exercises[1]
    assert advise(Exercise(GARDEN), orderer) == Advice("easy")
    advice = advise(picnic, orderer)  # its middle sentences can stand in any order
    assert sorted(advice.rival) == [0, 1, 2, 3, 4] and advice.rival[advice.pin] != advice.pin
    assert advice.difficulty != "easy"
    assert explain(Exercise(BAKING).noting(1, "").noting(2, "").noting(3, ""), orderer).notes[0] == CueNote("he", False)
    assert advice.settles == (advise(picnic.giving(advice.pin), orderer).rival is None)


def test_cues_fill_only_the_joins_that_are_not_decided():
    def cues(_, joins):
        return [SimpleNamespace(word="he", repeats=False) if join == 0 else None for join in joins]

    exercise = explain(Exercise(BAKING, notes=[None, "", "Mine.", None]), SimpleNamespace(explain=cues))
    assert exercise.notes == (CueNote("he", repeats=False), "", "Mine.", "")
    assert explain(exercise, None) == exercise
    assert explain(Exercise(["Мира посадила семя.", "В мае оно проросло."]), None).notes == ("",)


class Torn:
    """Prefers the last two sentences swapped, unless a pin forbids it."""

    def read(self, sentences):
        self.truth = list(range(len(sentences)))
        return self

    def order(self, pins):
        swapped = [*self.truth[:-2], *self.truth[:-3:-1]]
        if any(swapped[place] != item for item, place in pins):
            return SimpleNamespace(order=self.truth, probability=0.9, alternatives=[], rival=None)
        second = SimpleNamespace(order=self.truth, score=0)
        return SimpleNamespace(order=swapped, probability=0.6, alternatives=[second], rival=second)


def test_a_pin_is_offered_only_if_it_leaves_something_to_order():
    advice = advise(Exercise(GARDEN), Torn())
    assert vars(advice) == {"difficulty": "medium", "rival": [0, 2, 1], "preferred": True, "pin": 1, "settles": True}
    assert advise(Exercise(GARDEN).accepting(advice.rival), Torn()) == Advice("easy")
    assert advise(Exercise(GARDEN, given=[0]), Torn()).pin is None
    assert advise(Exercise(["Мира посадила семя.", "В мае оно проросло."]), Torn()).difficulty is None


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "passages.txt").write_text(f"{' '.join(BAKING)}\n\n{' '.join(GARDEN)}", "utf-8")

    def run_(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return stop.value.code or 0, *capsys.readouterr()

    return run_


def test_the_file_is_written_before_the_model_is_asked(run, tmp_path, monkeypatch):
    def load(*_):
        assert docx.Document(tmp_path / "sheet.docx").tables
        return Torn()

    monkeypatch.setitem(vars(sentorder), "Orderer", load)
    status, _, notes = run("exercise passages.txt --output sheet.docx")
    assert status == 0 and "medium (an estimate)" in notes and "--give 1:4 to settle it" in notes
    assert "--give 1:" not in run("exercise passages.txt --output sheet.docx --give 1:4")[2]


def test_a_missing_model_costs_only_the_advice(run, monkeypatch):
    def load(*_):
        raise ModelError("No network.")

    monkeypatch.setitem(vars(sentorder), "Orderer", load)
    status, quiz, notes = run("exercise passages.txt --format moodle --give-first")
    assert status == 0 and quiz.count("is given") == 2 and "No network." in notes


def test_the_printed_key_grades_as_right(run, tmp_path):
    page = html.fromstring(run("exercise passages.txt --versions 2 --seed 7 --give 1:2 --no-advice")[1])
    _, first, _, second = (key.text for key in page.find_class("answer"))
    (tmp_path / "class.txt").write_text(f"Ana v2: {first}; {second}\nBen v1: AAB; ABC", "utf-8")
    status, output, notes = run("grade class.txt --passages passages.txt --versions 2 --seed 7 --give 1:2 --json")
    assert status == 0 and json.loads(output)["pupils"][0]["total"]["exact"] == 2
    assert "Not graded. Line 2, Ben, exercise 1, “AAB”: A is repeated" in notes
    (tmp_path / "class.txt").write_text("Ana: BDAC\nBen: ACBD", "utf-8")
    output = run("grade class.txt --key BDAC --output marks.csv")[1]
    assert (
        output.splitlines()[2].split() == ["Ben", "0/1", "0/4", "2/3", "0%"] and "1 of 2 (exercise 1, D → A)" in output
    )
    assert (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()[2] == "Ben,0.0,position,1,0,1,0,4,2,3,0,"


def test_a_set_goes_round_from_passages_to_marks(run, tmp_path):
    assert run("exercise passages.txt --output set.json --versions 2 --language de --no-advice")[0] == 0
    printed = open_set((file := tmp_path / "set.json").read_bytes()).puzzles
    file.write_text(file.read_text("utf-8").replace("Mira", "MIRA"), "utf-8")
    other = "".join(printed[0][1].key[place] for place in (0, 2, 1))
    assert run(f"exercise set.json --output set.json --accept 2:{other} --note 2:2=Seed --no-advice")[0] == 0
    assert "another set" in run("exercise passages.txt --output set.json --no-advice")[2]
    _, quiz, notes = run("exercise set.json --format moodle --no-advice")
    assert (
        "Bringe" in quiz
        and "Seed" in quiz
        and "accepted ones wrong in exercise 2" in notes
        and "model-written" in notes
    )
    for ending in ("h5p", "h5p", "zip", "zip"):
        assert run(f"exercise set.json --format h5p --output quiz.{ending} --no-advice")[0] == 0
    assert {one.name for one in tmp_path.glob("quiz*")} == {"quiz.zip", "quiz-exercise-1.h5p", "quiz-exercise-2.h5p"}
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "ana.txt").write_text(f"Ana v1: {printed[0][0].answer}; {other}")
    (tmp_path / "ben.txt").write_text(f"Ben v2: {printed[1][0].answer}; -")
    marks = json.loads(run("grade in ben.txt --set set.json --scoring exact --json")[1])
    assert [(pupil["name"], pupil["percent"]) for pupil in marks["pupils"]] == [("Ana", 100), ("Ben", 50)]
    assert "do not fit" in run("grade in --set set.json --seed 2")[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exercise passages.txt --output passages.txt", "being read"),
        ("exercise passages.txt --give 4", "exercise 2 has no sentence 4"),
        ("exercise passages.txt --give 3:1", "from 1 to 2"),
        ("exercise passages.txt --format gift", "Unknown format"),
        ("exercise passages.txt --output no/sheet.html", "Cannot write"),
        ("exercise passages.txt --accept BAC", "must name an exercise from 1 to 2"),
        ("exercise passages.txt --accept 2:BAA", "A is repeated"),
        ("exercise passages.txt --note 2:1=Why", "from 2 to 3"),
        ("exercise passages.txt --language it", "en, es, de, fr"),
        ("exercise passages.txt --format set --output passages.txt", "being read"),
        ("grade passages.txt", "either --key"),
        ("grade passages.txt --key BDAA", "each letter or number once"),
    ],
)
def test_a_bad_command_gets_one_line(run, tmp_path, line, message):
    status, _, error = run(line)
    assert status == 2 and message in error and error.count("\n") == 1
    assert (tmp_path / "passages.txt").read_text("utf-8").startswith(BAKING[0])


def test_importing_it_loads_no_model():
    code = "import sys, sentorder.exercises; sys.exit(bool({'torch', 'gradio', 'numpy', 'docx'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_chapters_passages_are_listed_and_chosen(run, tmp_path, monkeypatch):
    def chosen(options):
        (tmp_path / "a.json").unlink(missing_ok=True)
        assert run(f"exercise {options} --output a.json")[0] == 0
        return [" ".join(one.sentences) for one in open_set((tmp_path / "a.json").read_bytes()).exercises]

    texts = [ADRIFT, "Why? How? When?", LOOSE, TIED, "Rain. Snow."]
    (tmp_path / "a.md").write_text("\n\n".join(texts))
    (tmp_path / "a.pdf").write_bytes(pdf(typeset(texts)) + b"\n" * 10**6)
    listed = run("exercise a.md --list")[1]
    assert re.findall(r"(?m)^\d", listed) == list("43125") and "Set aside: Half or more of it is questions." in listed
    assert chosen("a.md --no-advice") == texts and "add --best" in run("exercise a.md --no-advice")[2]
    assert chosen("a.pdf --no-advice") == [ADRIFT, LOOSE, TIED]
    assert chosen("a.md --best 2 --no-advice") == [TIED, LOOSE]
    monkeypatch.setattr("sentorder.Orderer", lambda *_: None, raising=False)
    monkeypatch.setattr(
        "sentorder.exercises.advise", lambda one, _: Advice("hard" if one.sentences[0] in TIED else "easy")
    )
    assert chosen("a.md --best 2") == [LOOSE, ADRIFT]
    assert "as --pick 3,1 does" in (said := run("exercise a.md --best 2")[2]) and "Reading grade" in said
    assert chosen("a.md --pick 2,4") == [texts[1], TIED]
    (tmp_path / "class.txt").write_text("Ana: -; -")
    assert run("grade class.txt --passages a.md --pick 2,4") == run("grade class.txt --set a.json")
    run("exercise a.json --output sheet.docx")
    for line, message in {
        "a.md --pick 9": "no passage “9”",
        "a.md --best 0": "from 1 to 100",
        "a.md --best 1 --pick 1": "either",
        "a.md --list --output b.html": "only shows",
        "a.json --best 1": "a.json is a saved set",
        "a.json --list": "a.json is a saved set",
        "sheet.docx --best 1": "finished worksheet",
    }.items():
        status, _, said = run(f"exercise {line}")
        assert status and message in said, line
