<?xml version="1.0" encoding="UTF-8"?>
<quiz>
  <question type="category">
    <category><text>$course$/top/{{ title | replace("/", "//") }}</text></category>
  </question>
{% for question in questions %}
  <question type="cloze">
    <name><text>{{ question.name }}</text></name>
    <questiontext format="html"><text>{{ question.text }}</text></questiontext>
    <generalfeedback format="html"><text>{{ question.feedback }}</text></generalfeedback>
    <penalty>0</penalty>
  </question>
{% endfor %}
</quiz>
