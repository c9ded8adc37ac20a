"""The last slides: the finished tree, its rules, a row that it has not seen, and a summary."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from dtviz.diagram.content.formatting import decimals_for, percent_text, weight_text
from dtviz.documents.model import Paragraph, Room, Slide, SlideBlock, TableRow, TextTable, bulleted, numbered
from dtviz.documents.slides.content.materials import Materials, phrasebook
from dtviz.documents.worked.formulas import figure_text
from dtviz.learn.working.new_row import NewRow, new_row
from dtviz.table.model import Table
from dtviz.tree.predict import predict_table
from dtviz.tree.route import route
from dtviz.tree.rules import Rule, rules_of
from dtviz.tree.splits import branch_to, feature_of, features_asked
from dtviz.tree.values import MeanValue
from dtviz.tree.walk import Node, depth_of, leaves_of

_ALL_RULES, _BEST_RULES = 12, 6
_MOST_STEPS = 6
_SMALL_TREE = 14
# The most of a slide's width that the row to predict may take.
_WIDEST_ROW = 0.5


def prediction_slides(materials: Materials, room: Room, asks: bool) -> Iterator[Slide]:
    yield _finished_slide(materials)
    yield _rules_slide(materials, room)
    yield from _new_row_slides(materials, room, asks)


def summary_slide(materials: Materials, sections: Collection[str]) -> Slide:
    """A point for each thing that the lecture has taught."""
    say, pruning = phrasebook(materials, "summary"), materials.pruning
    grows = "growing" in sections or "algorithm" in sections
    taught = {
        "means" if materials.table.is_regression else "classes": True,
        materials.criterion: grows or "measures" in sections,
        "recursion": grows,
        "numbers": "growing" in sections and materials.has_numbers,
        "missing": "growing" in sections and materials.has_missing and not materials.traits.two_way,
        "overfitting": True,
        pruning or "cost-complexity": "pruning" in sections,
    }
    points = bulleted(*(say(key) for key, applies in taught.items() if applies))
    return Slide(say("kicker"), say("title"), say("notes"), points, (materials.finished,), left_share=0.56)


def _finished_slide(materials: Materials) -> Slide:
    explanation, say = materials.explanation, phrasebook(materials, "finished")
    tree, table = explanation.tree, explanation.training

    def score(name: str, rows: Table) -> str:
        prediction = predict_table(tree, rows)
        if table.is_regression:
            return say("mse", value=_error_text(materials, prediction.rmse))
        return say(name if table.weights is None else f"{name}_weight", share=percent_text(prediction.accuracy or 0, 1))

    points = [say("features", count=len(features_asked(tree)), total=len(table.features)), score("training", table)]
    points += [score("validation", explanation.validation)] if explanation.validation else []
    title = say("title", count=len(leaves_of(tree)), depth=depth_of(tree))
    if len(tree) > _SMALL_TREE:  # it needs the whole width
        return Slide(materials.wording.sentences(*points[1:]), title, say("notes"), (materials.finished,))
    text: tuple[SlideBlock, ...] = (*bulleted(*points), Paragraph(say("caution"), "aside"))
    return Slide(say("kicker"), title, say("notes"), text, (materials.finished,), left_share=0.34)


def _error_text(materials: Materials, root_of_error: float | None) -> str:
    """A mean squared error, with the same decimals for the whole tree and for each leaf."""
    variance = materials.explanation.node(0).squared_error / materials.table.samples
    return figure_text((root_of_error or 0) ** 2, decimals_for(variance))


def _rules_slide(materials: Materials, room: Room) -> Slide:
    wording, say = materials.wording, phrasebook(materials, "rules")
    every = shown = rules_of(materials.finished.tree)
    title = say("title")

    def fitting(rules: list[Rule]) -> list[Rule]:
        """The first ones, as far as their wrapped lines fit."""
        widths = (wording.fonts.width(_rule_row(materials, rule).cells[0], 1) for rule in rules)
        lines = accumulate(1 + int(width / (room.ems * 0.55)) for width in widths)
        return [rule for rule, taken in zip(rules, lines, strict=True) if taken < room.lines] or rules[:1]

    if len(every) > _ALL_RULES or len(fitting(every)) < len(every):
        shown = fitting(sorted(every, key=lambda rule: -(rule.coverage or 0))[:_BEST_RULES])
        key = "best" if materials.table.weights is None else "best_weight"
        title = say(key, count=len(shown), share=percent_text(sum(rule.coverage or 0 for rule in shown)))
    header = (say("if"), wording.target, say("rows"), say("mse" if materials.table.is_regression else "right"))
    table = TextTable(header, tuple(_rule_row(materials, rule) for rule in shown), "llrr", wraps=True)
    beside = (
        (materials.finished,)
        if len(every) <= _BEST_RULES and materials.marks.width_in_ems(table) < room.ems * 0.56
        else ()
    )
    return Slide(say("count", count=len(every)), title, say("notes"), (table,), beside, left_share=0.66)


def _rule_row(materials: Materials, rule: Rule) -> TableRow:
    wording, marks = materials.wording, materials.marks
    conditions = [wording.condition(each, bracket=len(rule.conditions) > 1) for each in rule.conditions]
    conditions = [each.replace(" ", "\xa0") if len(each) < 40 else each for each in conditions]  # break between them
    text = wording.all_of(conditions, most=6) or wording.words("slides.rules.always")
    cells = (text, wording.answer(rule.prediction), weight_text(rule.samples or 0))
    if isinstance(rule.value, MeanValue):
        return TableRow((*cells, _error_text(materials, rule.value.sd)))
    accuracy = "–" if rule.accuracy is None else percent_text(rule.accuracy)
    return TableRow((*cells, accuracy), marks.tint(marks.colors[rule.prediction]))


def _new_row_slides(materials: Materials, room: Room, asks: bool) -> Iterator[Slide]:
    wording, say = materials.wording, phrasebook(materials, "new_row")
    tree, row = materials.finished.tree, new_row(materials.explanation)
    path = [node for node, _, _ in route(tree, row.table.columns, 1)]
    kicker, on_path = say(row.source), [feature_of(tree, node) for node in path if tree.succ[node]]
    if asks and on_path:
        table = _row_table(materials, row, on_path, room)
        share = min(max(materials.marks.width_in_ems(table) * 1.1 / room.ems, 0.34), _WIDEST_ROW)
        picture = replace(materials.finished, current=None, focus=frozenset(path))
        yield Slide(kicker, say("ask"), say("ask_notes"), (table,), (picture,), left_share=share)

    prediction = predict_table(tree, row.table)
    predicted = wording.answer(prediction.values[0].item() if row.table.is_regression else prediction.classes[0])
    verdict = [
        say("predicts", label=predicted if row.table.is_regression else wording.words("slides.quoted", name=predicted))
    ]
    if row.source != "invented":
        verdict.append(say("right" if prediction.accuracy else "wrong", actual=wording.cell(row.table.target, 0)))
    steps = _steps(materials, row, path)
    answer = Paragraph(wording.sentences(*verdict), "strong")
    text: tuple[SlideBlock, ...] = (*numbered("\n".join(steps)), answer) if steps else (answer,)
    title = say("title", outcome=f"{wording.target} = {predicted}")
    yield Slide(
        kicker, title, say("notes"), text, (replace(materials.finished, path=frozenset(path)),), left_share=0.34
    )


def _row_table(materials: Materials, row: NewRow, on_path: list[str], room: Room) -> TextTable:
    """The row runs down the slide. It has the features on its path, and the others as far as they fit whole."""
    wording, widest = materials.wording, room.ems * _WIDEST_ROW / 2 - 2
    cells = {each.name: (wording.name(each.name), wording.cell(each, 0)) for each in row.table.features}
    fitting = [
        name
        for name in (*features_asked(materials.finished.tree), *cells)
        if all(wording.is_short(text, widest) for text in cells[name])
    ]
    wraps = not all(wording.is_short(cells[name][0], widest) for name in on_path)
    most = max(min(room.lines - 4, 10) // (1 + wraps), len(set(on_path)))
    kept = list(dict.fromkeys([*on_path, *fitting]))[:most]
    rows = [TableRow(cells[name]) for name in cells if name in kept]
    header = (wording.words("working.feature"), wording.words("slides.new_row.value"))
    return TextTable(header, (*rows, materials.marks.line((wording.target, "?"), True)), "ll", wraps=wraps)


def _steps(materials: Materials, row: NewRow, path: list[Node]) -> list[str]:
    """The row's answer to each question on its way."""
    tree, wording, say = materials.finished.tree, materials.wording, phrasebook(materials, "new_row")
    steps = []
    for node, child in pairwise(path):
        if not tree.has_edge(node, child):  # a missing value sent the row down several branches
            break
        feature, test = feature_of(tree, node), branch_to(tree, child)
        value = wording.cell(row.table.columns[feature], 0, apart_from=[test.value] * test.is_threshold)
        branch = wording.short(wording.branch(feature, test._replace(missing=False)))
        is_compared = test.is_threshold and not row.table.columns[feature].missing[0]
        steps.append(
            say("compared" if is_compared else "answer", feature=wording.name(feature), value=value, branch=branch)
        )
    return steps if len(steps) <= _MOST_STEPS else [*steps[: _MOST_STEPS - 1], "…"]
