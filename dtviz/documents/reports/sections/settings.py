"""The section that says how the tree was made, and how to make the report again."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import fields
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

from dtviz.diagram.content.formatting import printable
from dtviz.documents.reports.content import ReportCommand, ReportParagraph, ReportTable, SectionItem
from dtviz.documents.reports.findings import Findings
from dtviz.documents.reports.wording import ReportWording
from dtviz.files import FILE_OPTIONS, input_files
from dtviz.learn.pruning.pessimistic import DEFAULT_CONFIDENCE
from dtviz.options import flag, pick
from dtviz.table.options import ReadOptions


def settings(findings: Findings, wording: ReportWording, suffix: str) -> Iterator[SectionItem]:
    say, options = wording.say, findings.asked.learning
    pruning = say(
        f"settings.{findings.algorithm.pruning or 'none'}", confidence=options.confidence or DEFAULT_CONFIDENCE
    )
    limits = {name: getattr(options, name) for name in ("max_depth", "min_samples", "min_gain")}
    rows = (
        (say("settings.algorithm"), wording.words(f"algorithm.{findings.algorithm.name}")),
        (say("settings.criterion"), say(f"settings.{findings.algorithm.criterion}")),
        (say("settings.pruning"), pruning),
        *((say(f"settings.{name}"), str(limit)) for name, limit in limits.items() if limit is not None),
        (say("settings.seed"), str(options.seed or 0)),
        ("dtviz", version("dtviz")),
    )
    yield ReportTable(say("settings.caption"), (say("settings.setting"), say("settings.value")), rows, "ll")
    yield ReportParagraph(say("settings.again"))
    yield ReportCommand(printable(_command(findings, f"report{suffix}")))


def _command(findings: Findings, output: str) -> str:
    """Files go by their bare names, since a folder's name may be private. Tables in memory go by a variable's."""
    asked, chosen = findings.asked, {}
    for group in (ReadOptions(**pick(ReadOptions, asked.reading)), asked.learning, asked.style, asked.own):
        for each in fields(group):
            value = getattr(group, each.name)
            if each.name in FILE_OPTIONS and value is not None:
                value = _file_name(value) if input_files({}, value) else _Variable(each.name)
            if value != each.default:
                chosen[each.name] = value
    source = _file_name(asked.source) if input_files({}, asked.source) else _Variable("data")
    if any(isinstance(each, _Variable) for each in (source, *chosen.values())):
        chosen |= {"columns": _Variable("columns")} if "columns" in chosen else {}
        arguments = [repr(source), *(f"{name}={value!r}" for name, value in chosen.items())]
        return f"dtviz.report({', '.join(arguments)}).save({output!r})"
    words = [word for name, value in chosen.items() for word in _flags(name, value)]
    source = f"./{source}" if source != "-" and source.startswith("-") else source
    return " ".join(map(_quoted, ["dtviz", "report", source, *words, "-o", output]))


class _Variable(str):
    def __repr__(self) -> str:
        return str(self)


def _file_name(path: Any) -> str:
    return PurePath(os.fspath(path)).name


def _flags(name: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    values = value if isinstance(value, tuple) else (value,)
    texts = ["=".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in values] or [""]
    return [word for text in texts for word in (flag(name), text)]


def _quoted(word: str) -> str:
    """Letters of any script stay bare, so that a plain command also runs on Windows."""
    return word if word.replace(".", "").replace("-", "").replace("_", "").isalnum() else shlex.quote(word)
