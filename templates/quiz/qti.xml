{% macro html(text) %}<material><mattext texttype="text/html">{{ text }}</mattext></material>{% endmacro %}
{% macro setting(name, value) %}<qtimetadatafield><fieldlabel>{{ name }}</fieldlabel><fieldentry>{{ value }}</fieldentry></qtimetadatafield>{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ title }}">
<qtimetadata>{{ setting("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for group in groups %}
{% set group_ident = ident ~ "_" ~ loop.index %}
<section ident="{{ group_ident }}" title="{{ group[0].name }}">
  <selection_ordering><selection>
    <selection_number>1</selection_number>
    <selection_extension><points_per_item>1</points_per_item></selection_extension>
  </selection></selection_ordering>
{% for item in group %}
{% set answer = item.answer %}
  <item ident="{{ group_ident }}_{{ loop.index }}" title="{{ item.name }}">
    <itemmetadata><qtimetadata>
      {{ setting("question_type", "multiple_choice_question" if answer.choices else "numerical_question") }}
      {{ setting("points_possible", 1) }}
    </qtimetadata></itemmetadata>
    <presentation>
      {{ html(item.text) }}
{% if answer.choices %}
      <response_lid ident="response1" rcardinality="Single"><render_choice>
{% for choice in answer.choices %}
        <response_label ident="choice{{ loop.index0 }}"><material><mattext texttype="text/plain">{{ choice }}</mattext></material></response_label>
{% endfor %}
      </render_choice></response_lid>
{% else %}
      <response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
    </presentation>
    <resprocessing>
      <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
      <respcondition continue="Yes">
        <conditionvar><other/></conditionvar>
        <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
      </respcondition>
      <respcondition continue="No">
{% if answer.choices %}
        <conditionvar><varequal respident="response1">choice{{ answer.right }}</varequal></conditionvar>
{% else %}
        <conditionvar><or>
          <varequal respident="response1">{{ answer.right }}</varequal>
          <and><vargte respident="response1">{{ answer.right - answer.tolerance }}</vargte><varlte respident="response1">{{ answer.right + answer.tolerance }}</varlte></and>
        </or></conditionvar>
{% endif %}
        <setvar action="Set" varname="SCORE">100</setvar>
      </respcondition>
    </resprocessing>
    <itemfeedback ident="general_fb"><flow_mat>{{ html(item.feedback) }}</flow_mat></itemfeedback>
  </item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
