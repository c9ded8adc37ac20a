"""The section that says how the tree was made, and how to make the report again."""

from collections.abc import Iterator
from importlib.metadata import version
from math import inf

from dtviz.documents.reports.command import ReportCall
from dtviz.documents.reports.content import ReportCommand, ReportParagraph, ReportTable, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import ReportWording
from dtviz.learn.grower.two_way import TwoWaySplitter
from dtviz.learn.pruning.cost_complexity import CostComplexityPruner
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE
from dtviz.learn.training import Learner


def settings_section(findings: Findings, wording: ReportWording) -> Iterator[SectionItem]:
    say, info = wording.say, wording.phrases.info
    settings: dict[str, object] = {}
    if (algorithm := f"algorithm.{info.algorithm}") in wording.words:
        settings["algorithm"] = wording.words(algorithm)
    if f"report.settings.{info.criterion}" in wording.words:
        settings["criterion"] = say(f"settings.{info.criterion}")
    if findings.training:
        learner = findings.training.learner
        settings |= _learner_settings(learner, wording)
        is_dealt = findings.evaluation and findings.evaluation.method in ("folds", "part")
        if is_dealt or findings.by_leaves or learner.options.holdout is not None:
            settings["seed"] = learner.options.seed or 0
    rows = [(say(f"settings.{name}"), str(value)) for name, value in settings.items() if value is not None]
    rows.append((say("settings.version"), version("dtviz")))
    yield ReportTable(say("settings.caption"), (say("settings.setting"), say("settings.value")), tuple(rows), "ll")


def how_to_remake(call: ReportCall, suffix: str, wording: ReportWording) -> Iterator[SectionItem]:
    if call.variables:
        how = wording.say("settings.again_with", count=len(call.variables), names=wording.listing(call.variables))
    elif call.needs_python:
        how = wording.say("settings.again_in_python")
    else:
        how = wording.say("settings.again_piped" if "-" in call.arguments.values() else "settings.again")
    yield ReportParagraph(how)
    yield ReportCommand(call.text(suffix))


def _learner_settings(learner: Learner, wording: ReportWording) -> dict[str, object]:
    """The limits that were in force, whether they were given or are the algorithm's own."""
    algorithm, options = learner.algorithm, learner.options
    pruner, splitter, depth = algorithm.pruner, algorithm.growth.splitter, algorithm.growth.stopping.max_depth
    pruning = algorithm.pruning or "none"
    if pruning == "cost-complexity":
        pruning = "by_folds" if algorithm.cross_validates else "by_leaves" if options.alpha is None else "by_alpha"
    confidence = options.confidence or DEFAULT_CONFIDENCE
    has_most_leaves = isinstance(pruner, CostComplexityPruner) and pruner.max_leaves < inf
    return {
        "pruning": wording.say(f"settings.{pruning}", confidence=confidence, alpha=options.alpha),
        "max_leaves": pruner.max_leaves if isinstance(pruner, CostComplexityPruner) and has_most_leaves else None,
        "min_leaf": f"{splitter.min_leaf:,}" if isinstance(splitter, TwoWaySplitter) else None,
        "max_depth": depth if depth < inf else None,
        "min_samples": options.min_samples,
        "min_gain": options.min_gain,
    }
