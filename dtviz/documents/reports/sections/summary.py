"""The summary: the findings first, then what matters most, and how far to trust them."""

from collections.abc import Iterator

from dtviz.diagram.content.formatting import fixed, printable
from dtviz.documents.reports.content import ReportPoints, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.groups import Grouping, RowGroup
from dtviz.documents.reports.sections.importance import ranked_features
from dtviz.documents.reports.sections.trust import SummaryPoint, trust_points, warnings_about_rows
from dtviz.documents.reports.wording import ReportWording, percent

_MOST_CLASSES = 4
_NOTABLE_LIFT = 1.5


def summary_section(findings: Findings, grouping: Grouping, wording: ReportWording) -> Iterator[SectionItem]:
    points = [
        *_about_the_model(findings, wording),
        *_findings(findings, grouping, wording),
        *_what_matters(findings, wording),
        *warnings_about_rows(findings, wording),
        *trust_points(findings, wording),
    ]
    if wording.is_weighted:
        points.append(SummaryPoint(wording.say("summary.weighted"), wording.say("summary.weights")))
    leads = tuple(point.lead for point in points)
    texts = tuple(wording.sentences(*point) for point in points)
    yield ReportPoints(texts, leads, tuple(text.removeprefix(lead) for text, lead in zip(texts, leads, strict=True)))


def _about_the_model(findings: Findings, wording: ReportWording) -> Iterator[SummaryPoint]:
    """It comes first, since a tree that is not the whole model could be taken for it."""
    say, origin = wording.say, wording.phrases.origin
    if findings.imitates:
        yield SummaryPoint(say("summary.imitation_lead", model=printable(findings.imitates)), say("summary.imitation"))
    elif origin.count > 1:
        text = say("summary.member", model=printable(origin.name or ""), count=origin.count)
        yield SummaryPoint(say("summary.member_lead"), text)


def _findings(findings: Findings, grouping: Grouping, wording: ReportWording) -> Iterator[SummaryPoint]:
    say, groups = wording.say, grouping.groups
    if len(findings.tree) == 1:
        lead = say(f"summary.{findings.failure or 'no_question'}", target=wording.target)
        yield SummaryPoint(lead, _only_answer(grouping, wording))
    elif failure := findings.failure:
        detail = wording.sentences(say("summary.luck"), _overall(grouping, wording))
        yield SummaryPoint(say(f"summary.{failure}", target=wording.target), detail)
    elif len(groups) < 2:
        detail = wording.sentences(say("summary.tiny"), _overall(grouping, wording))
        yield SummaryPoint(say("summary.no_groups"), detail)
    elif not grouping.has_one_scale:
        yield from _main_group_of_each_class(findings, grouping, wording)
    else:
        yield from _highest_and_lowest(findings, grouping, wording)


def _only_answer(grouping: Grouping, wording: ReportWording) -> str:
    answer = grouping.everyone.value.prediction
    assert answer is not None, "every leaf has one"
    if wording.phrases.info.is_regression:
        return wording.say("summary.always", answer=wording.phrases.answer(answer))
    always = wording.say("summary.always", answer=wording.class_name(answer))
    return wording.sentences(always, _overall(grouping, wording))


def _overall(grouping: Grouping, wording: ReportWording) -> str:
    everyone = grouping.everyone
    if not grouping.has_one_scale:
        return ""
    if everyone.label is None:
        return wording.say("summary.overall_mean", target=wording.target, level=wording.level(everyone.level))
    return wording.say("summary.overall_rate", case=wording.case(everyone.label), level=_overall_rate(grouping))


def _overall_rate(grouping: Grouping) -> str:
    rate = grouping.everyone.level
    return percent(rate, 1 if rate >= 0.01 else 2)


def _highest_and_lowest(findings: Findings, grouping: Grouping, wording: ReportWording) -> Iterator[SummaryPoint]:
    say, label = wording.say, grouping.everyone.label
    highest = grouping.groups[0]
    tolerance = 1e-9 * (highest.level - grouping.groups[-1].level)
    lowest = next(group for group in grouping.groups if group.level <= grouping.groups[-1].level + tolerance)
    kind, subject = ("mean", wording.target) if label is None else ("rate", wording.case(label))
    lift = grouping.lift(highest)
    if label is not None and lift >= _NOTABLE_LIFT:
        compared = say("summary.lift", lift=fixed(lift, 1 if lift < 5 else 0), level=_overall_rate(grouping))
    else:
        compared = _overall(grouping, wording)
    for end, group, comparison in (("highest", highest, compared), ("lowest", lowest, "")):
        figures = {"subject": subject, **_figures(group, wording)}
        text = say(f"summary.{end}_{kind}", **figures)
        ties = sum(abs(other.level - group.level) <= tolerance for other in grouping.groups) - 1
        tied = say("summary.tied", count=ties) if ties else ""
        direction = 1 if end == "highest" else -1
        is_passed = any(direction * (other.level - group.level) > tolerance for other in grouping.small)
        beyond = say("summary.not_compared") if is_passed or (grouping.is_folded and end == "highest") else ""
        detail = wording.sentences(text, comparison, _retested(findings, grouping, group, wording), tied, beyond)
        yield SummaryPoint(say(f"summary.{end}_{kind}_lead", **figures), detail)
    if label is not None:
        yield from _where_the_cases_are(grouping, subject, wording)


def _where_the_cases_are(grouping: Grouping, case: str, wording: ReportWording) -> Iterator[SummaryPoint]:
    """The groups well above the overall rate, or else all those above it."""
    above = [group for group in grouping.groups if grouping.lift(group) > 1]
    above = [group for group in above if grouping.lift(group) >= _NOTABLE_LIFT] or above
    rows, cases = (percent(sum(map(share, above)), 0) for share in (grouping.share_of_rows, grouping.share_of_cases))
    if rows != cases:
        whole = wording.whole(wording.is_weighted)
        text = wording.say("summary.focus", count=len(above), rows=rows, whole=whole, cases=cases, case=case)
        yield SummaryPoint(wording.say("summary.focus_lead"), text)


def _main_group_of_each_class(findings: Findings, grouping: Grouping, wording: ReportWording) -> Iterator[SummaryPoint]:
    largest = {group.label: group for group in reversed(grouping.groups)}
    labels = list(dict.fromkeys(group.label for group in grouping.groups))
    told = labels if len(labels) <= _MOST_CLASSES else labels[: _MOST_CLASSES - 1]
    for label in told:
        assert label is not None
        group, name = largest[label], wording.class_name(label)
        cases = percent(grouping.share_of_cases(group), 0)
        text = wording.say("summary.of_class", name=name, cases=cases, **_figures(group, wording))
        lead = wording.say("summary.of_class_lead", name=name)
        yield SummaryPoint(lead, wording.sentences(text, _retested(findings, grouping, group, wording)))
    if others := len(labels) - len(told):
        text = wording.say("summary.other_classes", count=others)
        yield SummaryPoint(wording.say("summary.other_classes_lead"), text)


def _figures(group: RowGroup, wording: ReportWording) -> dict[str, str]:
    rows = wording.say("rows_counted", count=_whole_rows(group.rows))
    return {"where": wording.rule_in_words(group.conditions), "level": wording.level(group.level), "rows": rows}


def _whole_rows(rows: float) -> str:
    """Missing values can share a row among groups."""
    return f"{max(round(rows), 1):,}"


def _retested(findings: Findings, grouping: Grouping, group: RowGroup, wording: ReportWording) -> str:
    if not findings.evaluation or not group.retested or (level := grouping.retested_level(group)) is None:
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
