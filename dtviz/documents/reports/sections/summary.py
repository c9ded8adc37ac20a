"""The summary: what could mislead, then the findings, what matters most, and how far to trust them."""

from collections.abc import Iterator
from math import isclose

from dtviz.diagram.content.formatting import fixed, printable
from dtviz.diagram.content.groups import NOTABLE_LIFT, GroupedRows, RowGroup, grouped_rows
from dtviz.diagram.content.wording import asks_only_about_missing
from dtviz.documents.model import Block, Points, typed
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.change import Changes
from dtviz.documents.reports.sections.trust import judgement_of, warnings_about_rows
from dtviz.documents.reports.wording import ReportWording, SummaryPoint, capital, percent, score
from dtviz.learn.evaluation import date_asked
from dtviz.table.values import Label
from dtviz.tree.route import Router
from dtviz.tree.splits import feature_of
from dtviz.tree.walk import root_of

_MOST_CLASSES, _MOST_LEFT_OUT = 4, 8
_NOTABLY_MISSING = 0.25


def summary_section(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[Block]:
    points = [
        *cautions(findings, wording),
        *finding_points(findings, grouped, wording),
        *Changes(grouped, wording).points(),
        *_what_matters(findings, wording),
        *_leaks(findings, wording),
        *warnings_about_rows(findings, wording),
        *judgement_of(findings, wording).points,
    ]
    if wording.is_weighted:
        points.append(SummaryPoint(wording.say("summary.weighted"), wording.say("summary.weights")))
    yield Points(tuple(wording.sentences(typed(lead, "strong"), text) for lead, text in points), boxed=True)


def cautions(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    """What must be read first: that the tree is not the whole model, or that one column gives the answer away."""
    say, origin = wording.say, wording.origin
    if findings.imitates:
        yield SummaryPoint(say("summary.imitation_lead", model=printable(findings.imitates)), say("summary.imitation"))
    elif origin.count > 1:
        text = say("summary.member", model=printable(origin.name or ""), count=origin.count)
        yield SummaryPoint(say("summary.member_lead"), text)
    if giveaway := findings.giveaway:
        names = {"feature": wording.name(giveaway.feature), "target": wording.target}
        alone = say(
            "summary.giveaway_r2" if wording.info.is_regression else "summary.giveaway_auc", score=score(giveaway.score)
        )
        yield SummaryPoint(
            say("summary.giveaway_lead", **names), wording.sentences(alone, say("summary.giveaway", **names))
        )
        without = _without(giveaway.without, wording.of(giveaway.without.tree))
        second = say("summary.giveaway_too", feature=wording.name(giveaway.second)) if giveaway.second else ""
        yield SummaryPoint(say("summary.without_lead", feature=names["feature"]), wording.sentences(without, second))


def _without(findings: Findings, wording: ReportWording) -> str:
    """The main finding of a tree that the report does not show, whose groups therefore go without their letters."""
    grouped = grouped_rows(findings.tree, wording.positive, findings.fewest_rows)
    if findings.failure or len(grouped.groups) < 2:
        return wording.say("summary.nothing_predicts", target=wording.target)
    group = grouped.leading
    found = wording.say("summary.without", where=wording.rule(group.conditions, long=True))
    quality = judgement_of(findings, wording).in_brief
    return wording.sentences(found, wording.level_in(group), _overall(grouped, wording), quality)


def finding_points(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[SummaryPoint]:
    say, groups = wording.say, grouped.groups
    if findings.failure == "past_only":
        date = wording.name(date_asked(findings.tree) or "")
        yield SummaryPoint(say("summary.past_only"), say("summary.past", date=date))
    elif failure := findings.failure:
        luck = say("summary.luck") if len(findings.tree) > 1 else ""
        text = wording.sentences(luck, _overall(grouped, wording), _left_out(findings, wording))
        yield SummaryPoint(say(f"summary.{failure}", target=wording.target), text or _only_answer(grouped, wording))
        yield from _unproven(findings, wording)
        return
    if len(findings.tree) == 1:
        yield SummaryPoint(say("summary.no_question"), _only_answer(grouped, wording))
    elif len(groups) < 2:
        yield SummaryPoint(say("summary.no_groups"), wording.sentences(say("summary.tiny"), _overall(grouped, wording)))
    elif not grouped.has_one_scale:
        yield from _class_by_class(findings, grouped, wording)
    elif not grouped.differ:
        yield SummaryPoint(say("summary.alike"), _overall(grouped, wording))
    else:
        yield from (
            _standing_out(sign, findings, grouped, wording) for sign in (grouped.leading_sign, -grouped.leading_sign)
        )
        if focus := where_the_cases_are(grouped, wording):
            yield SummaryPoint(say("summary.focus_lead"), focus)


def _left_out(findings: Findings, wording: ReportWording) -> str:
    """Names the columns that were not tried, since the answer may lie in one of them."""
    say = wording.say
    columns = [
        say("summary.with_note", feature=wording.name(each.name), note=say(f"data.{each.reason}"))
        for each in findings.table.left_out
    ]
    return (
        say("summary.left_out", count=len(columns), features=wording.some(columns, _MOST_LEFT_OUT)) if columns else ""
    )


def _leaks(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    """A reader who knows the table would miss the column that seems to predict best."""
    leaks = [wording.name(each.name) for each in findings.table.left_out if each.reason == "one-outcome"]
    if leaks and not findings.failure:
        text = wording.say("summary.leaks", count=len(leaks), features=wording.some(leaks, _MOST_LEFT_OUT))
        yield SummaryPoint(wording.say("summary.leaks_lead"), text)


def _unproven(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    """The strongest single differences, each from a tree of one question."""
    advice = wording.say("summary.unproven_advice")
    for stump in findings.differences:
        own = wording.of(stump)
        labels = own.classes if wording.positive is None and own.classes else [wording.positive]
        grouped = max((grouped_rows(stump, label, findings.fewest_rows) for label in labels), key=_spread)
        if len(grouped.groups) < 2:
            continue
        high, low = (
            own.say(
                "summary.side",
                level=own.level(each.level),
                rows=own.rows_in(each.value),
                where=own.rule(each.conditions, long=True),
            )
            for each in (grouped.groups[0], grouped.groups[-1])
        )
        text = own.say("summary.unproven", measure=own.measured(grouped.everyone.label), high=high, low=low)
        lead = own.say("summary.unproven_lead", feature=own.name(feature_of(stump, root_of(stump))))
        yield SummaryPoint(lead, wording.sentences(capital(text), advice))
        advice = ""


def _spread(grouped: GroupedRows) -> float:
    return grouped.groups[0].level - grouped.groups[-1].level if grouped.groups else 0


def _only_answer(grouped: GroupedRows, wording: ReportWording) -> str:
    answer = grouped.everyone.value.prediction
    assert answer is not None, "every leaf has one"
    if wording.info.is_regression:
        return wording.say("summary.always", answer=wording.answer(answer))
    always = wording.say("summary.always", answer=wording.class_name(answer))
    return wording.sentences(always, _overall(grouped, wording))


def _overall(grouped: GroupedRows, wording: ReportWording) -> str:
    everyone = grouped.everyone
    if not grouped.has_one_scale:
        return ""
    measure = wording.measured(everyone.label)
    return wording.say("summary.overall", measure=measure, level=wording.overall_level(everyone))


def _standing_out(sign: int, findings: Findings, grouped: GroupedRows, wording: ReportWording) -> SummaryPoint:
    """The high group that matters, for a `sign` of 1, or the low one."""
    say, group, side = wording.say, grouped.standing_out(sign), "high" if sign > 0 else "low"
    tied, leads = len(grouped.tied_with(group)) - 1, sign == grouped.leading_sign
    text = wording.sentences(
        say("summary.who", where=wording.rule(group.conditions, long=True)),
        wording.level_in(group),
        _against_overall(grouped, group, wording) if leads else "",
        *_missing_values(findings, group, wording),
        _retested(findings, grouped, group, wording),
        say("summary.tied", count=tied) if tied else "",
        further_out(group, sign, grouped, wording),
        say("summary.not_compared") if grouped.is_folded and leads else "",
    )
    lead = f"summary.{side}_lead" if grouped.beyond(group, sign) or grouped.is_folded else f"summary.{side}est_lead"
    return SummaryPoint(capital(say(lead, group=wording.group(group), level=wording.level(group.level))), text)


def further_out(group: RowGroup, sign: int, grouped: GroupedRows, wording: ReportWording) -> str:
    """Owns up to the smaller groups beyond the one that leads, and gives the furthest if it is large enough to show."""
    # A difference that the printed figures do not show is not worth a sentence.
    groups = [each for each in grouped.beyond(group, sign) if wording.level(each.level) != wording.level(group.level)]
    if not groups:
        return ""
    side = "high" if sign > 0 else "low"
    count, furthest = len(groups), groups[0]
    if furthest in grouped.small:
        return wording.say(f"summary.{side}er", count=count)
    figures = {
        "group": wording.group(furthest),
        "level": wording.level(furthest.level),
        "rows": wording.rows_in(furthest.value),
    }
    return wording.say(f"summary.{side}er_named", count=count, **figures)


def _against_overall(grouped: GroupedRows, group: RowGroup, wording: ReportWording) -> str:
    if group.label is None or not (lift := grouped.lift(group)) >= NOTABLE_LIFT:
        return _overall(grouped, wording)
    return wording.say(
        "summary.lift", lift=fixed(lift, 1 if lift < 10 else 0), level=wording.overall_level(grouped.everyone)
    )


def _missing_values(findings: Findings, group: RowGroup, wording: ReportWording) -> Iterator[str]:
    """A reader of "over 45 or missing" thinks of high values, though most of the rows may have none."""
    asked = [each for each in group.conditions if each.or_missing and each.missing_seen]
    features = [str(each.feature) for each in asked if not asks_only_about_missing(each)]
    if not features:
        return
    table = findings.counted_table
    rows, shares = Router(findings.tree, table.columns, len(table)).reach(group.node)
    counts = shares if table.counts is None else shares * table.counts[rows]
    if not isclose(counts.sum(), group.rows):  # a saved tree counts other rows than those at hand
        return
    for feature in features:
        if (missing := float(counts @ table.columns[feature].missing[rows])) >= _NOTABLY_MISSING * group.rows:
            yield wording.say("summary.missing", feature=wording.name(feature), rows=f"{max(round(missing), 1):,}")


def where_the_cases_are(grouped: GroupedRows, wording: ReportWording) -> str:
    """A sentence on the groups in which the cases gather. Empty for a number."""
    if (label := grouped.everyone.label) is None:
        return ""
    above = grouped.concentration()
    rows, cases = (percent(sum(map(share, above)), 0) for share in (grouped.share_of_rows, grouped.share_of_notable))
    if rows == cases:
        return ""
    which = notable_cases(label, grouped, wording)
    figures = {"rows": rows, "whole": wording.whole(wording.is_weighted), "share": cases, "cases": which}
    return capital(wording.say("summary.focus", count=len(above), groups=wording.run_of_groups(above), **figures))


def notable_cases(label: Label, grouped: GroupedRows, wording: ReportWording) -> str:
    """The cases of a class or, if that is the usual outcome, the exceptions."""
    if grouped.leading_sign > 0:
        return wording.cases(label)
    others = [each for each in wording.classes if each != label]
    return wording.cases(others[0]) if len(others) == 1 else wording.say("measure.others", case=wording.equation(label))


def _class_by_class(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[SummaryPoint]:
    groups = grouped.main_by_class()
    told = groups if len(groups) <= _MOST_CLASSES else groups[: _MOST_CLASSES - 1]
    for group in told:
        assert group.label is not None
        text = wording.sentences(
            wording.say(
                "summary.of_class", group=wording.group(group), where=wording.rule(group.conditions, long=True)
            ),
            wording.level_in(group),
            wording.say("summary.share_of_class", share=percent(grouped.share_of_cases(group), 0)),
            _retested(findings, grouped, group, wording),
        )
        yield SummaryPoint(wording.say("summary.of_class_lead", name=wording.equation(group.label)), text)
    if others := len(groups) - len(told):
        text = wording.say("summary.other_classes", count=others)
        yield SummaryPoint(wording.say("summary.other_classes_lead"), text)


def _retested(findings: Findings, grouped: GroupedRows, group: RowGroup, wording: ReportWording) -> str:
    if not group.retested or (level := grouped.retested_level(group)) is None:
        return ""
    table = wording.renamed_test or wording.say(f"change.{findings.other_table}")
    return wording.say(
        "summary.retested", table=table, level=wording.level(level), rows=wording.rows_in(group.retested)
    )


def _what_matters(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    say = wording.say
    ranked = [(wording.name(name), percent(share, 0)) for name, share in findings.importances.items()]
    if not ranked:
        return
    (first, share), others = ranked[0], [say("summary.with_note", feature=n, note=s) for n, s in ranked[1:3]]
    text = say("summary.most", feature=first, share=share) if others else say("summary.only", feature=first)
    following = say("summary.next", count=len(others), features=wording.listing(others)) if others else ""
    yield SummaryPoint(say("summary.most_lead"), wording.sentences(text, following))
