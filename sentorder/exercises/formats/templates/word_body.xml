{% macro run(text, look="") %}
<w:r>{% if look %}<w:rPr><w:{{ look }}/></w:rPr>{% endif %}<w:t xml:space="preserve">{{ text }}</w:t></w:r>
{% endmacro %}
{% macro styled(style, text) %}<w:p><w:pPr><w:pStyle w:val="{{ style }}"/></w:pPr>{{ run(text) }}</w:p>{% endmacro %}
{% macro lead_in(text) %}<w:p><w:pPr><w:keepNext/></w:pPr>{{ run(text) }}</w:p>{% endmacro %}
{% macro page_title(text, is_first=false) %}
<w:p><w:pPr><w:pStyle w:val="Heading1"/><w:pageBreakBefore{% if is_first %} w:val="0"{% endif %}/></w:pPr>{{ run(text) }}</w:p>
{% endmacro %}

{% macro boxes(lines, a_row=13, width=680) %}{# 12 mm, in twentieths of a point #}
<w:tbl>
  <w:tblPr>
    <w:tblStyle w:val="TableGrid"/><w:tblW w:type="auto" w:w="0"/><w:tblLayout w:type="fixed"/>
    <w:tblLook w:firstColumn="1" w:firstRow="1" w:lastColumn="0" w:lastRow="0" w:noHBand="0" w:noVBand="1" w:val="04A0"/>
  </w:tblPr>
  <w:tblGrid>{% for _ in lines[:a_row] %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
  {% for row in lines | batch(a_row) %}
  <w:tr>
    {% if not loop.first and row | length < a_row %}<w:trPr><w:gridAfter w:val="{{ a_row - row | length }}"/></w:trPr>{% endif %}
    {% for line in row %}
    <w:tc>
      <w:tcPr><w:tcW w:type="dxa" w:w="{{ width }}"/></w:tcPr>
      <w:p><w:pPr><w:pStyle w:val="AnswerBox"/></w:pPr>{% if line.given %}{{ run(line.label, "b") }}{% endif %}</w:p>
    </w:tc>
    {% endfor %}
  </w:tr>
  {% endfor %}
</w:tbl>
{% endmacro %}

<w:body xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{% for puzzles in sheet.puzzles %}
  {{ page_title(sheet.title ~ (" (%s)" % say.version.format(number=loop.index) if sheet.versions > 1 else ""), loop.first) }}
  {{ styled("NameLine", say.name ~ " " ~ "_" * 34 ~ "    " ~ say.date ~ " " ~ "_" * 16) }}
  {{ lead_in(sheet.instruction) }}
  {% for puzzle in puzzles %}
    {% if sheet.heading(loop.index) %}{{ styled("Heading2", sheet.heading(loop.index)) }}{% endif %}
    {% for line in puzzle.shown %}
  <w:p>
    <w:pPr><w:pStyle w:val="Sentence"/></w:pPr>
    <w:r><w:rPr><w:b/></w:rPr><w:t>{{ line.label }}</w:t><w:tab/></w:r>
    <w:r><w:t>{{ line.text }}</w:t></w:r>{% if line.given %}{{ run(" (%s)" % say.given.lower(), "i") }}{% endif %}
  </w:p>
    {% endfor %}
  {{ lead_in(say.right_order) }}
  {{ boxes(puzzle.solved) }}
  {% endfor %}
{% endfor %}
{% if sheet.answer_key %}
  {{ page_title(say.answer_key.format(title=sheet.title)) }}
  {{ styled("AnswerText", say.shuffle_number.format(number=sheet.seed)) }}
  {% for exercise in sheet.exercises %}
    {% set number = loop.index %}
    {% if sheet.heading(loop.index) %}{{ styled("Heading2", sheet.heading(loop.index)) }}{% endif %}
    {% for puzzle in sheet.puzzles | map(attribute=loop.index0) %}
  <w:p>
    <w:pPr><w:keepNext/></w:pPr>
    {% if sheet.versions > 1 %}{{ run(say.version.format(number=loop.index) ~ ": ") }}{% endif %}
    {% for answer in puzzle.answers %}{% if not loop.first %}{{ run("  %s  " % say["or"]) }}{% endif %}{{ run(answer, "b") }}{% endfor %}
    {% for twins in puzzle.twins %}{{ run("    (%s %s)" % (twins.replace("and", say["and"]), say.swap), "i") }}{% endfor %}
  </w:p>
    {% endfor %}
  {{ styled("AnswerText", exercise.sentences | join(" ")) }}
    {% for join, note in sheet.explained(exercise) %}{{ styled("AnswerText", sheet.join_labels(number, join) ~ ": " ~ note) }}{% endfor %}
  {% endfor %}
{% endif %}
</w:body>
