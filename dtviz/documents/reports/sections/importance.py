"""The section on which columns matter most."""

from collections.abc import Iterator

from dtviz.documents.reports.content import ReportParagraph, ReportTable, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.sections.charts import ChartMaker
from dtviz.documents.reports.wording import ReportWording, percent
from dtviz.learn.evaluation.importance import importances
from dtviz.tree.splits import features_asked

_MOST_BARS, _MOST_NAMED = 12, 8
_LONGEST_TEXT_BAR = 20


def ranked_features(findings: Findings) -> dict[str, float]:
    if findings.failure:
        return {}
    return importances([split for split in findings.splits if split.beyond_luck or findings.is_tiny])


def importance_section(findings: Findings, charts: ChartMaker, wording: ReportWording) -> Iterator[SectionItem]:
    if not (shares := ranked_features(findings)):
        return
    say, ranked = wording.say, list(shares.items())
    caveat = say("importance.tiny" if findings.is_tiny else "importance.beyond_luck")
    idle = [wording.name(feature) for feature in features_asked(findings.tree) if feature not in shares]
    names = wording.listing(idle) if len(idle) <= _MOST_NAMED else wording.phrases.some(idle, _MOST_NAMED)
    why_idle = "importance.no_gain" if findings.is_tiny else "importance.only_luck"
    only_luck = say(why_idle, features=names) if idle else ""
    yield ReportParagraph(wording.sentences(say("importance.text"), caveat, only_luck, say("importance.not_causes")))

    lengths = [(wording.name(feature), share) for feature, share in ranked]
    if len(lengths) > _MOST_BARS:
        rest = [share for _, share in lengths[_MOST_BARS - 1 :]]
        lengths[_MOST_BARS - 1 :] = [(wording.words("figure.more", count=len(rest)), sum(rest))]
    bars = [(name, share, percent(share, 0)) for name, share in lengths]
    longest = max(share for _, share in lengths)
    rows = tuple((name, figure, "█" * round(_LONGEST_TEXT_BAR * share / longest)) for name, share, figure in bars)
    figures = ReportTable("", (say("data.column"), say("share"), ""), rows, "lrl")
    yield charts.bars(bars, say("importance.caption"), figures)
