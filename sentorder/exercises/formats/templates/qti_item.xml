<?xml version="1.0" encoding="UTF-8"?>
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.imsglobal.org/xsd/imsqti_v2p1 http://www.imsglobal.org/xsd/qti/qtiv2p1/imsqti_v2p1.xsd"
    identifier="{{ item }}" title="{{ sheet.heading(number) or sheet.title }}" xml:lang="{{ sheet.language }}" adaptive="false" timeDependent="false">
  <responseDeclaration identifier="RESPONSE" cardinality="ordered" baseType="identifier">
    <correctResponse>
{% for line in puzzle.solved if not line.given %}
      <value>choice-{{ line.label }}</value>
{% endfor %}
    </correctResponse>
  </responseDeclaration>
  <outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"/>
  <itemBody>
{# Pupils could move a fixed choice, so given sentences are text. Those in the middle stand among blanks. #}
{% set free = puzzle.exercise.free %}
{% set has_blanks = free[-1] - free[0] >= free | length %}
{% macro in_place(lines) %}
  {% for line in lines if line.given or has_blanks %}
    <p>{{ say["is_given" if line.given else "gap"].format(number=line.place + 1, count=puzzle.key | length) }}{% if line.given %} <em>{{ line.text }}</em>{% endif %}</p>
  {% endfor %}
{% endmacro %}
{{ in_place(puzzle.solved[:free[-1] + 1]) -}}
    <orderInteraction responseIdentifier="RESPONSE" shuffle="true">
      <prompt>{{ sheet.instruction }}</prompt>
{% for line in puzzle.shown if not line.given %}
      <simpleChoice identifier="choice-{{ line.label }}">{{ line.text }}</simpleChoice>
{% endfor %}
    </orderInteraction>
{{ in_place(puzzle.solved[free[-1] + 1:]) -}}
  </itemBody>
{% if puzzle.exercise.orders | length == 1 %}
  <responseProcessing template="http://www.imsglobal.org/question/qti_v2p1/rptemplates/match_correct"/>
{% else %}
  <responseProcessing>
    <responseCondition>
      <responseIf>
        <or>
  {% for order in puzzle.exercise.orders %}
          <match>
            <variable identifier="RESPONSE"/>
            <ordered>
    {% for place in order if place in free %}
              <baseValue baseType="identifier">choice-{{ puzzle.key[place] }}</baseValue>
    {% endfor %}
            </ordered>
          </match>
  {% endfor %}
        </or>
        <setOutcomeValue identifier="SCORE"><baseValue baseType="float">1</baseValue></setOutcomeValue>
      </responseIf>
      <responseElse>
        <setOutcomeValue identifier="SCORE"><baseValue baseType="float">0</baseValue></setOutcomeValue>
      </responseElse>
    </responseCondition>
  </responseProcessing>
{% endif %}
</assessmentItem>
