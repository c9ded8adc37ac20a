"""The slides after the growing: what was left untaught, the finished tree, its rules, and one row's way through it."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from dtviz.diagram.content.formatting import percent_text, weight_text
from dtviz.diagram.content.highlight import path_of_row
from dtviz.documents.slides.content.model import Finished, Grid, Prose, Row, Slide
from dtviz.documents.slides.content.teacher import Teacher
from dtviz.tree.predict import predict_table
from dtviz.tree.route import route
from dtviz.tree.rules import Rule, rules_of
from dtviz.tree.walk import preorder

_ALL_RULES, _BEST_RULES = 12, 6
_TRACED_DEPTH = 4
_SMALL_TREE = 14


def rest_slide(teacher: Teacher, taught: Collection[int]) -> Slide | None:
    tree, say = teacher.tree, teacher.say
    if not (rest := sum(1 for node in tree if tree.succ[node] and node not in taught)):
        return None
    reasons = Counter(reason for _, reason in tree.nodes(data="reason") if reason).most_common()
    rows = tuple(Row((say(f"rest.{reason}"), "", f"{count:,}"), bar=count / reasons[0][1]) for reason, count in reasons)
    parts = (Prose(say("rest.text")), Grid((say("rest.why"), "", say("rest.leaves")), rows, "lrr"))
    return Slide(say("rest.kicker"), say("rest.title", count=rest), parts, notes=say("rest.notes"))


def finished_slide(teacher: Teacher) -> Slide:
    tree, validation, say = teacher.explanation.tree, teacher.explanation.validation, teacher.say
    depth = max(depth for _, depth in preorder(tree))
    tables = {"training": teacher.table} | ({"validation": validation} if validation else {})
    scores = [
        say(f"finished.{name}", share=percent_text(predict_table(tree, table).accuracy or 0, 1))
        for name, table in tables.items()
    ]
    title = say("finished.title", count=sum(not tree.succ[node] for node in tree), depth=depth)
    if len(tree) > _SMALL_TREE:  # it needs the whole width
        return Slide(teacher.sentences(*scores), title, picture=Finished(), notes=say("finished.notes"))
    asked = len({feature for _, feature in tree.nodes(data="feature") if feature is not None})
    texts = [say("finished.features", count=asked, total=len(teacher.table.features)), *scores]
    parts = (*map(Prose, texts), Prose(say("finished.caution"), "aside"))
    return Slide(say("finished.kicker"), title, parts, Finished(), say("finished.notes"))


def rules_slide(teacher: Teacher) -> Slide:
    every, say = rules_of(teacher.explanation.tree), teacher.say
    shown, title = every, say("rules.title")
    if len(every) > _ALL_RULES:
        shown = sorted(every, key=lambda rule: -(rule.samples or 0))[:_BEST_RULES]
        title = say("rules.best", count=len(shown), share=percent_text(sum(rule.coverage or 0 for rule in shown)))
    header = (say("rules.if"), teacher.target, say("rules.rows"), say("rules.right"))
    grid = Grid(header, tuple(_rule_row(teacher, rule) for rule in shown), "llrr", wraps=True)
    return Slide(say("rules.count", count=len(every)), title, (grid,), notes=say("rules.notes"))


def trace_slide(teacher: Teacher) -> Slide:
    tree, table, say = teacher.explanation.tree, teacher.table, teacher.say
    number = _row_to_trace(teacher)
    row = {column.name: column.take(np.array([number])) for column in table.features}
    name = teacher.words("figure.row", id=teacher.row_id(table, number))
    highlighted, _ = path_of_row(tree, row, name, teacher.phrases)
    asked = list(dict.fromkeys(tree.nodes[node]["feature"] for node in tree if node in highlighted and tree.succ[node]))
    answers = tuple(Row((teacher.name(each), teacher.short(teacher.cell(row[each], 0)))) for each in asked[:9])
    prediction = predict_table(tree, table.take(np.array([number])))
    predicted = teacher.outcome(prediction.classes[0])
    actual = teacher.short(teacher.cell(table.target, number))
    verdict = Prose(
        say("trace.right" if prediction.accuracy else "trace.wrong", predicted=predicted, actual=actual), "strong"
    )
    grid = (Grid((say("trace.question"), say("trace.answer")), answers, "ll"),) if answers else ()
    title = say("trace.title", row=name, target=teacher.target, label=predicted)
    return Slide(say("trace.kicker"), title, (*grid, verdict), Finished(highlighted), say("trace.notes"))


def _rule_row(teacher: Teacher, rule: Rule) -> Row:
    conditions = [teacher.condition(each) for each in rule.conditions]
    conditions = [each.replace(" ", "\xa0") if len(each) < 40 else each for each in conditions]  # break between them
    text = teacher.phrases.all_of(conditions, 8)
    accuracy = "–" if rule.accuracy is None else percent_text(rule.accuracy)
    cells = (
        text or teacher.say("rules.always"),
        teacher.outcome(rule.prediction),
        weight_text(rule.samples or 0),
        accuracy,
    )
    return Row(cells, teacher.tint(rule.prediction))


def _row_to_trace(teacher: Teacher) -> int:
    """A row with no gap on its way, whose path is long enough to be worth following and short enough to see."""
    tree, sample = teacher.explanation.tree, teacher.table.take(np.arange(min(len(teacher.table), 500)))
    depths = dict(preorder(tree))
    ends = [
        (abs(depths[node] - _TRACED_DEPTH), -tree.nodes[node]["samples"], rows[weights == 1][0])
        for node, rows, weights in route(tree, {column.name: column for column in sample.features}, len(sample))
        if not tree.succ[node] and (weights == 1).any()
    ]
    return int(min(ends)[2]) if ends else 0
