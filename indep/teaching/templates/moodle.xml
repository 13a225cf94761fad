<?xml version="1.0" encoding="UTF-8"?>
{# Moodle reads HTML as escaped text, and a figure as a file beside the text that shows it. #}
{% from "solution.html" import working, instruction %}
{% macro html(tag, figures=()) %}
<{{ tag }} format="html">
  <text>{{ caller()|forceescape }}</text>
  {% for figure in figures %}
  <file name="figure-{{ loop.index }}.svg" path="/" encoding="base64">{{ base64(figure.svg) }}</file>
  {% endfor %}
</{{ tag }}>
{% endmacro %}
{% macro image(figure, number) %}
<p><img src="@@PLUGINFILE@@/figure-{{ number }}.svg" alt="{{ figure.picture.description }}" width="{{ figure.picture.width|int }}" class="img-fluid"></p>
{%- endmacro %}
<quiz>
<question type="category">
  {# A slash parts the levels of a category, unless it is doubled. #}
  <category><text>$course$/top/{{ (quiz.title or "indep")|replace("/", "//") }}, variant {{ quiz.seed }}</text></category>
</question>
{% for figure, entries, label in sections %}
{% for entry in entries %}
{% set problem, form = entry.problem, entry.problem.form %}
<question type="{{ "numerical" if form.kind == "number" else "multichoice" }}">
  <name><text>{{ "%03d"|format(entry.number) }} {{ problem.topic }}</text></name>
  {% call html("questiontext", [figure, entry.other] if entry.other else [figure]) %}
  {% if sections[1:] %}<p>This is graph {{ sections.index((figure, entries, label)) + 1 }}.</p>{% endif %}
  {{ image(figure, 1) }}{% if notes %}<p>{{ notes }}</p>{% endif %}
  <p>{{ problem.prompt|set(label) }}</p>{{ problem.tables|blocks(label)|replace("<table>"|safe, '<table class="table table-sm w-auto">'|safe) }}
  {{ image(entry.other, 2) if entry.other }}
  {% if form.kind == "several" %}<p>{{ instruction(form) }}</p>{% endif %}
  {% endcall %}
  {% call html("generalfeedback", entry.solved|map(attribute="figure")|list) %}
  {{ working(entry, label) }}
  {% for panel in entry.solved %}{{ image(panel.figure, loop.index) }}<p>{{ panel.caption|set(label) }}</p>{% endfor %}
  {% endcall %}
  <defaultgrade>1</defaultgrade>
  {% if form.kind == "number" %}
  <answer fraction="100"><text>{{ problem.answer }}</text><tolerance>{{ form.tolerance }}</tolerance></answer>
  {% else %}
  <single>{{ "true" if form.kind == "one" else "false" }}</single>
  <shuffleanswers>false</shuffleanswers>
  <answernumbering>none</answernumbering>
  {# The right options share the mark, and as many wrong ones take it away. #}
  {% set share = (100 / form.options|selectattr("right")|list|length)|round(5) %}
  {% for option in form.options %}
  <answer fraction="{{ share if option.right else 0 if form.kind == "one" else -share }}" format="html">
    <text>{{ option.text|set(label)|forceescape }}</text>
  </answer>
  {% endfor %}
  {% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
