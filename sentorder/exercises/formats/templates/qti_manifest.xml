<?xml version="1.0" encoding="UTF-8"?>
<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" identifier="{{ package }}">
  <metadata>
    <schema>QTIv2.1 Package</schema>
    <schemaversion>1.0.0</schemaversion>
  </metadata>
  <organizations/>
  <resources>
    <resource identifier="{{ package }}-test" type="imsqti_test_xmlv2p1" href="test.xml">
      <file href="test.xml"/>
{% for item in items %}
      <dependency identifierref="{{ item }}"/>
{% endfor %}
    </resource>
{% for item in items %}
    <resource identifier="{{ item }}" type="imsqti_item_xmlv2p1" href="{{ item }}.xml">
      <file href="{{ item }}.xml"/>
    </resource>
{% endfor %}
  </resources>
</manifest>
