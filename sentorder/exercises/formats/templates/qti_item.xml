<?xml version="1.0" encoding="UTF-8"?>
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.imsglobal.org/xsd/imsqti_v2p1 http://www.imsglobal.org/xsd/qti/qtiv2p1/imsqti_v2p1.xsd"
    identifier="{{ item }}" title="{{ sheet.heading(number) or sheet.title }}" adaptive="false" timeDependent="false">
  <responseDeclaration identifier="RESPONSE" cardinality="ordered" baseType="identifier">
    <correctResponse>
{% for label in puzzle.key %}
      <value>choice-{{ label }}</value>
{% endfor %}
    </correctResponse>
  </responseDeclaration>
  <outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"/>
  <itemBody>
{% for line in puzzle.solved if line.given %}
    <p>Sentence {{ line.place + 1 }} of {{ puzzle.key | length }} is given: <em>{{ line.text }}</em></p>
{% endfor %}
    <orderInteraction responseIdentifier="RESPONSE" shuffle="true">
      <prompt>{{ sheet.instruction }}</prompt>
{% for line in puzzle.shown %}
      <simpleChoice identifier="choice-{{ line.label }}"{% if line.given %} fixed="true"{% endif %}>{{ line.text }}</simpleChoice>
{% endfor %}
    </orderInteraction>
  </itemBody>
  <responseProcessing template="http://www.imsglobal.org/question/qti_v2p1/rptemplates/match_correct"/>
</assessmentItem>
