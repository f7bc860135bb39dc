"""The quiz files, marked as the platforms mark them."""

import io
import json
import zipfile
from itertools import permutations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from lxml import etree, html
from texts import BAKING, GARDEN, MARKUP

from sentorder import InputError
from sentorder.exercises import Exercise, Worksheet, export, export_notes, grade

MATCH_CORRECT = "http://www.imsglobal.org/question/qti_v2p1/rptemplates/match_correct"
RULES = {
    MATCH_CORRECT: """<responseProcessing><responseCondition>
        <responseIf>
            <match><variable identifier="RESPONSE"/><correct identifier="RESPONSE"/></match>
            <setOutcomeValue identifier="SCORE"><baseValue>1</baseValue></setOutcomeValue>
        </responseIf>
        <responseElse><setOutcomeValue identifier="SCORE"><baseValue>0</baseValue></setOutcomeValue></responseElse>
    </responseCondition></responseProcessing>"""
}


def qti_item(exercise):
    package = zipfile.ZipFile(io.BytesIO(export(Worksheet([exercise]), "qti")))
    return etree.fromstring(package.read(package.namelist()[-1]))


def qti_score(item, response):
    """Runs the item's response processing."""
    variables = {item.find(".//{*}orderInteraction").get("responseIdentifier"): list(response)}

    def value(node):
        name = node.get("identifier")
        match etree.QName(node).localname:
            case "responseProcessing" | "responseElse":
                return [value(rule) for rule in node]
            case "responseCondition":
                return any(value(branch) for branch in node)
            case "responseIf":
                return value(node[0]) and [value(rule) for rule in node[1:]]
            case "setOutcomeValue":
                assert item.find(f"{{*}}outcomeDeclaration[@identifier='{name}']") is not None
                return variables.update({name: value(node[0])})
            case "match":
                return value(node[0]) == value(node[1])
            case "or":
                return any(map(value, node))
            case "ordered":
                return list(map(value, node))
            case "variable":
                return variables[name]
            case "correct":
                return [v.text for v in item.find(f"{{*}}responseDeclaration[@identifier='{name}']").iter("{*}value")]
            case "baseValue":
                return node.text if node.get("baseType") == "identifier" else float(node.text)
            case unknown:
                raise NotImplementedError(unknown)

    rules = item.find("{*}responseProcessing")
    value(rules if len(rules) else etree.fromstring(RULES[rules.get("template")]))
    return variables["SCORE"]


def passage(told, chosen):
    """What a pupil reads: the chosen sentences, with the given ones put in where the question says."""
    read = list(chosen)
    for line in told:
        if line.find("{*}em") is not None:
            read.insert(int(line.text.split()[1]) - 1, line.findtext("{*}em"))
    return read


def plain(sentences):
    return [sentence.replace("’", "'").replace("\u00a0", " ") for sentence in sentences]


@st.composite
def exercises(draw):
    pool = ["It's me.", "It’s\u00a0me.", "Knock.", "Wait.", "Go."]
    sentences = draw(st.lists(st.sampled_from(pool), min_size=2, max_size=5))
    places = draw(st.sets(st.integers(0, len(sentences) - 1), max_size=2))
    assume(len({text for place, text in enumerate(plain(sentences)) if place not in places}) > 1)
    return Exercise(sentences, given=sorted(places))


@settings(max_examples=40)
@given(exercises())
def test_qti_gives_the_mark_to_just_the_answers_that_read_right(exercise):
    item, scores = qti_item(exercise), []
    choices = {choice.get("identifier"): choice.text for choice in item.iter("{*}simpleChoice")}
    for response in permutations(choices):
        scores.append(qti_score(item, response))
        assert scores[-1] == (
            plain(passage(item.iter("{*}p"), map(choices.get, response))) == plain(exercise.sentences)
        )
    assert 1 in scores


def test_qti_shows_given_sentences_in_their_places():
    def outline(exercise):
        return ["".join(p.itertext()) if p.tag.endswith("}p") else len(p) - 1 for p in qti_item(exercise)[2]]

    assert outline(Exercise(["A.", "B.", "C.", "D."], given=[0, 3])) == [
        "Sentence 1 of 4 is given: A.",
        2,
        "Sentence 4 of 4 is given: D.",
    ]
    blanks = ["Sentence 1 of 3: ________", "Sentence 2 of 3 is given: B.", "Sentence 3 of 3: ________", 2]
    assert outline(Exercise(["A.", "B.", "C."], given=[1])) == blanks
    assert len(outline(Exercise(["Knock.", "Wait."] * 25))) == 49


@settings(max_examples=40)
@given(exercises())
def test_moodle_gets_the_whole_passage_and_no_equal_items(exercise):
    (question,) = etree.fromstring(export(Worksheet([exercise]), "moodle"))
    items = [html.fromstring(answer.findtext("text")).text_content() for answer in question.iter("answer")]
    told = html.fragments_fromstring(question.findtext("questiontext/text"))
    assert passage(told, items) == list(exercise.sentences)
    assert len(set(plain(items))) == len(items) == int(question.findtext("selectcount")) > 1


@settings(max_examples=25)
@given(exercises())
def test_the_grader_and_the_practice_page_let_equal_sentences_swap(exercise):
    sheet = Worksheet([exercise])
    orders = list(permutations(sheet.puzzles[0][0].shown))
    answers = "\n".join(f"Pupil: {''.join(line.label for line in order)}" for order in orders)
    is_right = [plain(line.text for line in order) == plain(exercise.sentences) for order in orders]
    assert [pupil.total.exact for pupil in grade(answers, sheet).pupils] == is_right
    rows = html.fromstring(export(sheet, "practice")).xpath("//li[not(@class)]/span[@class='text']/text()")
    assert len(set(rows)) == len(set(plain(rows)))  # its script compares texts


def test_qti_honours_accepted_orders_and_the_others_say_that_they_cannot():
    exercise = Exercise(BAKING, given=[2], accepted=[[0, 1, 2, 4, 3], [1, 0, 2, 3, 4], [0, 2, 1, 3, 4]])
    item = qti_item(exercise)
    places = {choice.get("identifier"): BAKING.index(choice.text) for choice in item.iter("{*}simpleChoice")}
    right = [[*map(places.get, response)] for response in permutations(places) if qti_score(item, response)]
    assert sorted(right) == [[0, 1, 3, 4], [0, 1, 4, 3], [1, 0, 3, 4]]
    sheet = Worksheet([Exercise(GARDEN), exercise], scoring="exact")
    warned = [name for name in ("html", "qti", "moodle", "h5p") if "exercise 2" in str(export_notes(sheet, name))]
    assert warned == ["moodle", "h5p"]
    twins = Worksheet([Exercise(["Knock.", "Wait.", "Knock.", "Go."], accepted=[[0, 2, 1, 3]])])
    assert "rules out an accepted order" in export_notes(twins, "qti")[0]


def test_moodle_has_the_notes_and_the_scoring():
    sheet = Worksheet([Exercise(GARDEN, notes=["", MARKUP[0]]), Exercise(GARDEN)], scoring="neighbour")
    noted, bare = etree.fromstring(export(sheet, "moodle"))
    assert html.fromstring(noted.findtext("generalfeedback/text")).text_content().endswith(GARDEN[2] + MARKUP[0])
    assert bare.find("generalfeedback") is None and bare.findtext("gradingtype") == "RELATIVE_NEXT_EXCLUDE_LAST"


def test_h5p_is_a_file_an_exercise():
    exercises = [Exercise([*MARKUP, "Done."], "<b>", [0]), Exercise(GARDEN[:2]), Exercise(GARDEN, given=[0])]
    sheet = Worksheet(exercises, language="es", scoring="neighbour", answer_key=False)
    files = zipfile.ZipFile(io.BytesIO(export(sheet, "h5p")))
    assert files.namelist() == ["exercise-1.h5p", "exercise-3.h5p"] and "exercise 2" in export_notes(sheet, "h5p")[1]
    packages = [zipfile.ZipFile(io.BytesIO(files.read(name))) for name in files.namelist()]
    first, third = (json.loads(package.read("content/content.json")) for package in packages)
    about = json.loads(packages[0].read("h5p.json"))
    assert about["mainLibrary"] == about["preloadedDependencies"][0]["machineName"] == "H5P.SortParagraphs"
    assert [html.fromstring(text).text_content() for text in first["paragraphs"]] == [*MARKUP[1:], "Done."]
    assert html.fromstring(first["taskDescription"]).text_content().endswith(f"ya está colocada: {MARKUP[0]}")
    assert len(third["paragraphs"]) == 3  # its least, so the given one is among them
    assert (first["behaviour"]["scoringMode"], first["behaviour"]["enableSolutionsButton"]) == ("transitions", False)
    assert (first["l10n"]["checkAnswer"], about["language"]) == ("Comprobar", "es")
    assert "h5p.json" in zipfile.ZipFile(io.BytesIO(export(Worksheet(exercises[:2]), "h5p"))).namelist()
    with pytest.raises(InputError, match="at least 3"):
        export(Worksheet(exercises[1:2]), "h5p")
