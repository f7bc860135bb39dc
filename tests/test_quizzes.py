"""The quiz files, marked as the platforms mark them."""

import io
import zipfile
from itertools import permutations

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from lxml import etree, html

from sentorder.exercises import Exercise, Worksheet, export, grade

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
            case "variable":
                return variables[name]
            case "correct":
                return [v.text for v in item.find(f"{{*}}responseDeclaration[@identifier='{name}']").iter("{*}value")]
            case "baseValue":
                return float(node.text)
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
