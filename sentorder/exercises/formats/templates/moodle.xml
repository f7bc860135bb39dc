<?xml version="1.0" encoding="UTF-8"?>
{# Moodle reads each text as HTML, so it is escaped twice. It cannot hold an item in place, so given ones go in the question.
   It strips tags from a name. Without shownumcorrect, its import fails with a database error. #}
<quiz>
{% for puzzle in sheet.puzzles[0] %}
  <question type="ordering">
    <name><text>{{ (sheet.heading(loop.index) or sheet.title).replace("<", "&lt;") }}</text></name>
    <questiontext format="html">
      <text>{% filter forceescape %}
  {% if puzzle.exercise.title %}<p><strong>{{ puzzle.exercise.title }}</strong></p>{% endif %}<p>{{ sheet.instruction }}</p>
  {%- for line in puzzle.solved if line.given %}<p>{{ say.is_given.format(number=line.place + 1, count=puzzle.key | length) }} <em>{{ line.text }}</em></p>{% endfor %}
      {% endfilter %}</text>
    </questiontext>
  {% if sheet.explained(puzzle.exercise) %}
    <generalfeedback format="html">
      <text>{% filter forceescape %}
    {% for join, note in sheet.explained(puzzle.exercise) %}<p><em>{{ puzzle.exercise.sentences[join : join + 2] | join(" → ") }}</em><br>{{ note }}</p>{% endfor %}
      {% endfilter %}</text>
    </generalfeedback>
  {% endif %}
    <defaultgrade>1</defaultgrade>
    <layouttype>VERTICAL</layouttype>
    <selecttype>ALL</selecttype>
    <selectcount>{{ puzzle.exercise.free | length }}</selectcount>
    <gradingtype>{{ grading }}</gradingtype>
    <showgrading>SHOW</showgrading>
    <numberingstyle>none</numberingstyle>
    <shownumcorrect>1</shownumcorrect>
  {% for line in puzzle.solved if not line.given %}
    <answer fraction="1" format="html"><text>{{ line.text | escape | forceescape }}</text></answer>
  {% endfor %}
  </question>
{% endfor %}
</quiz>
