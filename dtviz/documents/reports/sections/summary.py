"""The summary: the findings first, then what matters most, and how far to trust them."""

from collections.abc import Iterator

from dtviz.diagram.content.formatting import fixed, printable
from dtviz.diagram.content.wording import asks_only_about_missing
from dtviz.documents.inline import typed
from dtviz.documents.model import Block, Points
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.groups import GroupedRows, RowGroup, missing_values_in
from dtviz.documents.reports.sections.tree import ranked_features
from dtviz.documents.reports.sections.trust import SummaryPoint, trust_points, warnings_about_rows
from dtviz.documents.reports.wording import ReportWording, percent

_MOST_CLASSES = 4
_NOTABLE_LIFT = 1.5
_NOTABLY_MISSING = 0.25


def summary_section(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[Block]:
    points = [
        *_about_the_model(findings, wording),
        *_findings(findings, grouped, wording),
        *_what_matters(findings, wording),
        *warnings_about_rows(findings, wording),
        *trust_points(findings, wording),
    ]
    if wording.is_weighted:
        points.append(SummaryPoint(wording.say("summary.weighted"), wording.say("summary.weights")))
    yield Points(tuple(wording.sentences(typed(lead, "strong"), text) for lead, text in points), boxed=True)


def _about_the_model(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    """It comes first, since a tree that is not the whole model could be taken for it."""
    say, origin = wording.say, wording.origin
    if findings.imitates:
        yield SummaryPoint(say("summary.imitation_lead", model=printable(findings.imitates)), say("summary.imitation"))
    elif origin.count > 1:
        text = say("summary.member", model=printable(origin.name or ""), count=origin.count)
        yield SummaryPoint(say("summary.member_lead"), text)


def _findings(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[SummaryPoint]:
    say, groups = wording.say, grouped.groups
    if len(findings.tree) == 1:
        lead = say(f"summary.{findings.failure or 'no_question'}", target=wording.target)
        yield SummaryPoint(lead, _only_answer(grouped, wording))
    elif failure := findings.failure:
        detail = wording.sentences(say("summary.luck"), _overall(grouped, wording))
        yield SummaryPoint(say(f"summary.{failure}", target=wording.target), detail)
    elif len(groups) < 2:
        detail = wording.sentences(say("summary.tiny"), _overall(grouped, wording))
        yield SummaryPoint(say("summary.no_groups"), detail)
    elif not grouped.has_one_scale:
        yield from _main_groups(findings, grouped, wording)
    else:
        yield from _highest_and_lowest(findings, grouped, wording)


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
    if everyone.label is None:
        return wording.say("summary.overall_mean", target=wording.target, level=wording.level(everyone.level))
    return wording.say("summary.overall_rate", case=wording.equation(everyone.label), level=_overall_rate(grouped))


def _overall_rate(grouped: GroupedRows) -> str:
    rate = grouped.everyone.level
    return percent(rate, 1 if rate >= 0.01 else 2)


def _highest_and_lowest(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[SummaryPoint]:
    if len(grouped.tied_with(grouped.groups[0])) == len(grouped.groups):
        yield SummaryPoint(wording.say("summary.alike"), _overall(grouped, wording))
        return
    yield _extreme(1, findings, grouped, wording)
    yield _extreme(-1, findings, grouped, wording)
    if grouped.everyone.label is not None:
        yield from _where_the_cases_are(grouped, wording.equation(grouped.everyone.label), wording)


def _extreme(sign: int, findings: Findings, grouped: GroupedRows, wording: ReportWording) -> SummaryPoint:
    """The highest group for a `sign` of 1, and the lowest for -1."""
    say, label, end = wording.say, grouped.everyone.label, "highest" if sign > 0 else "lowest"
    kind, subject = ("mean", wording.target) if label is None else ("rate", wording.equation(label))
    group = grouped.extreme(sign) if findings.is_tiny else grouped.surest_extreme(sign)
    figures = {"subject": subject, **_figures(group, wording)}
    # A difference that the printed figures do not show is not worth a sentence.
    others = [each for each in (*grouped.groups, *grouped.small) if wording.level(each.level) != figures["level"]]
    beyond = sum(sign * (each.level - group.level) > 0 for each in others)
    tied = len(grouped.tied_with(group)) - 1
    text = wording.sentences(
        say(f"summary.{end}_{kind}_surest" if beyond else f"summary.{end}_{kind}", **figures),
        _against_overall(grouped, group, wording) if sign > 0 else "",
        *_missing_values(findings, group, wording),
        _retested(findings, grouped, group, wording),
        say("summary.tied", count=tied) if tied else "",
        say(f"summary.{end}_less_sure", count=beyond) if beyond else "",
        say("summary.not_compared") if grouped.is_folded and sign > 0 else "",
    )
    return SummaryPoint(say(f"summary.{end}_{kind}_lead", **figures), text)


def _against_overall(grouped: GroupedRows, group: RowGroup, wording: ReportWording) -> str:
    if group.label is None or not (lift := grouped.lift(group)) >= _NOTABLE_LIFT:
        return _overall(grouped, wording)
    return wording.say("summary.lift", lift=fixed(lift, 1), level=_overall_rate(grouped))


def _missing_values(findings: Findings, group: RowGroup, wording: ReportWording) -> Iterator[str]:
    """A reader of "over 45 or missing" thinks of high values, though most of the rows may have none."""
    only_missing = {each.feature for each in group.conditions if asks_only_about_missing(each)}
    for feature, rows in missing_values_in(findings, group).items():
        if rows >= _NOTABLY_MISSING * group.rows and feature not in only_missing:
            yield wording.say("summary.missing", feature=wording.name(feature), rows=_whole_rows(rows))


def _where_the_cases_are(grouped: GroupedRows, case: str, wording: ReportWording) -> Iterator[SummaryPoint]:
    """The groups well above the overall rate, or else all those above it."""
    above = [group for group in grouped.groups if grouped.lift(group) > 1]
    above = [group for group in above if grouped.lift(group) >= _NOTABLE_LIFT] or above
    rows, cases = (percent(sum(map(share, above)), 0) for share in (grouped.share_of_rows, grouped.share_of_cases))
    if rows != cases:
        whole = wording.whole(wording.is_weighted)
        text = wording.say("summary.focus", count=len(above), rows=rows, whole=whole, cases=cases, case=case)
        yield SummaryPoint(wording.say("summary.focus_lead"), text)


def _main_groups(findings: Findings, grouped: GroupedRows, wording: ReportWording) -> Iterator[SummaryPoint]:
    """The largest group of each class, from the commonest class down."""
    largest = {group.label: group for group in reversed(grouped.groups)}
    labels = list(dict.fromkeys(group.label for group in grouped.groups))
    told = labels if len(labels) <= _MOST_CLASSES else labels[: _MOST_CLASSES - 1]
    for label in told:
        assert label is not None
        group, name = largest[label], wording.equation(label)
        cases = percent(grouped.share_of_cases(group), 0)
        text = wording.say("summary.of_class", cases=cases, **_figures(group, wording))
        lead = wording.say("summary.of_class_lead", name=name)
        yield SummaryPoint(lead, wording.sentences(text, _retested(findings, grouped, group, wording)))
    if others := len(labels) - len(told):
        text = wording.say("summary.other_classes", count=others)
        yield SummaryPoint(wording.say("summary.other_classes_lead"), text)


def _figures(group: RowGroup, wording: ReportWording) -> dict[str, str]:
    rows = wording.say("rows_counted", count=_whole_rows(group.rows))
    return {"where": wording.rule(group.conditions, long=True), "level": wording.level(group.level), "rows": rows}


def _whole_rows(rows: float) -> str:
    """Missing values can share a row among groups."""
    return f"{max(round(rows), 1):,}"


def _retested(findings: Findings, grouped: GroupedRows, group: RowGroup, wording: ReportWording) -> str:
    if not findings.evaluation or not group.retested or (level := grouped.retested_level(group)) is None:
        return ""
    rows = wording.say("rows_counted", count=_whole_rows(group.retested.samples or 0))
    return wording.say(f"summary.retested_{findings.evaluation.method}", level=wording.level(level), rows=rows)


def _what_matters(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    say = wording.say
    ranked = [(wording.name(name), percent(share, 0)) for name, share in ranked_features(findings).items()]
    if not ranked:
        return
    (first, share), others = ranked[0], [say("summary.with_share", feature=n, share=s) for n, s in ranked[1:3]]
    text = say("summary.most", feature=first, share=share) if others else say("summary.only", feature=first)
    following = say("summary.next", count=len(others), features=wording.listing(others)) if others else ""
    yield SummaryPoint(say("summary.most_lead"), wording.sentences(text, following))
