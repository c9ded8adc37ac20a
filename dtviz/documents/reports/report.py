"""A report: a complete account of one tree, learnt for it or given, for a reader who has never heard of entropy."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import networkx as nx

from dtviz import progress
from dtviz.diagram.content.formatting import printable
from dtviz.diagram.content.groups import FEWEST_IN_GROUP, MOST_LISTED, grouped_rows
from dtviz.diagram.content.model import Diagram
from dtviz.diagram.content.provenance import name_of_predictions
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.drawing import Drawing
from dtviz.diagram.layout.pages import Paper
from dtviz.diagram.style import PAGE_POINTS, Style, View, restyled
from dtviz.documents.formats import FORMATS, Setup, notebook_bundle, write
from dtviz.documents.model import TEXT_WIDTH, Block, Document, Illustration, Section, SlideShow, TextTable, typed
from dtviz.documents.paper import tree_within
from dtviz.documents.reports.findings import Findings, measure_finished_tree, measure_training, screened, with_only
from dtviz.documents.reports.options import REPORT_SUFFIXES, ReportOptions
from dtviz.documents.reports.sections.change import Changes
from dtviz.documents.reports.sections.quality import quality_section, size_section
from dtviz.documents.reports.sections.record import ReportCall, call_with, data_section, how_to_remake, settings_section
from dtviz.documents.reports.sections.summary import summary_section
from dtviz.documents.reports.sections.tree import importance_section, rules_section, tree_section
from dtviz.documents.reports.wording import ReportWording
from dtviz.documents.request import request
from dtviz.errors import OptionError, TreeError, log
from dtviz.export.output import Output
from dtviz.files import PathLike, input_files
from dtviz.graphics.scene import Scene
from dtviz.importers.fitted.pipeline import unwrap
from dtviz.importers.sources import Source
from dtviz.importers.summary import prediction_table
from dtviz.learn.algorithms import is_textbook_example
from dtviz.learn.given_data import is_array, is_pair
from dtviz.learn.options import LearnOptions
from dtviz.learn.training import reject_idle_seed, train
from dtviz.learn.tree_data import table_for, with_data
from dtviz.options import given_options, option_text, pick
from dtviz.table.match import read_matching
from dtviz.table.model import Table
from dtviz.table.options import ReadOptions
from dtviz.tree.algorithms import CART
from dtviz.tree.builder import copy_of
from dtviz.tree.info import info_of, origin_of
from dtviz.tree.rules import rules_of
from dtviz.tree.splits import features_asked, is_stale
from dtviz.tree.values import value_of
from dtviz.tree.walk import root_of

_MOST_EXPLORED = 1_500
_SMALLEST_ON_SLIDES = 12
# The height of a page that is not for the tree: the margins, a heading, a paragraph and a caption.
_AROUND_THE_TREE = 235
_JARGON = {"entropy", "gain", "gini"}


class Report(Output):
    """Make one with `report`; then `save` it, `render` it or let a notebook show it. As .pptx it is a deck of findings.

    `tree` is the graph, and `evaluation` holds the predictions that its quality was measured by.
    """

    suffixes = REPORT_SUFFIXES

    def __init__(
        self, findings: Findings, style: Style, options: ReportOptions, call: ReportCall, inputs: Sequence[PathLike]
    ) -> None:
        progress.report("Writing the report")
        self.tree, self.evaluation, self.inputs = findings.tree, findings.evaluation, inputs
        self._findings, self._options, self._call = findings, options, call
        self._drawing = drawing = _drawing_for(findings, style)
        self._wording = wording = ReportWording(drawing)
        paper = Paper(TEXT_WIDTH, PAGE_POINTS[options.page][1] - _AROUND_THE_TREE, 3, 8, 9.9, plain=True)
        diagram, scene = tree_within(drawing, paper)
        ends = [node for box in diagram.boxes if box.content.kind != "split" for node in box.nodes]
        listed = ends if findings.group_count > MOST_LISTED else None
        self._grouped = grouped_rows(findings.tree, wording.positive, findings.fewest_rows, findings.retested, listed)
        self._content = Document(*_titles(findings, style, wording), wording.words.lang, self._sections(diagram, scene))

    def _sections(self, diagram: Diagram, scene: Scene) -> tuple[Section, ...]:
        findings, grouped, wording = self._findings, self._grouped, self._wording
        blocks = {
            "summary": summary_section(findings, grouped, wording),
            "importance": importance_section(findings, wording),
            "tree": tree_section(findings, diagram, scene, wording),
            "rules": rules_section(findings, grouped, wording),
            "change": Changes(grouped, wording).section(findings),
            "quality": quality_section(findings, wording),
            "size": size_section(findings, wording),
            "data": data_section(findings, wording),
            "settings": settings_section(findings, wording),
        }
        sections = (Section(name, wording.say(f"{name}.heading"), tuple(each)) for name, each in blocks.items())
        return tuple(each for each in sections if each.blocks)

    def content(self, suffix: str = ".html") -> Document:
        """What every format says. Only the command that makes it again depends on the suffix."""
        wording = self._wording
        call = self._call if self._template(self.suffixes[suffix]) else self._call.without("template")
        *sections, last = self._content.sections
        sections.append(replace(last, blocks=(*last.blocks, *how_to_remake(call, suffix, wording))))
        return replace(self._content, sections=_numbered(sections, wording))

    def slides(self) -> SlideShow:
        """The deck of findings, fitted to the placeholders of the PowerPoint template if there is one."""
        from dtviz.documents.reports.deck import FindingsDeck
        from dtviz.documents.writers.pptx import open_master

        master = open_master(self._template("pptx"), self._wording.theme.background)
        frame, smallest = master.frame, _SMALLEST_ON_SLIDES / min(master.scale, 1)
        return FindingsDeck(self._findings, self._grouped, self._wording, self._drawing, frame, smallest).show(
            self._content
        )

    def _write(self, format: str) -> str | bytes:
        if not FORMATS[format].documents:
            return write(self.slides(), format, self._setup(format))
        content = self.content(next(suffix for suffix, name in self.suffixes.items() if name == format))
        return write(content, format, self._setup(format))

    def _setup(self, format: str) -> Setup:
        return Setup(self._drawing.fonts, self._options.page, self._template(format), self._viewer)

    def _viewer(self) -> dict[str, Any]:
        from dtviz.export.html import viewer_values

        return viewer_values(self._drawing.folded(_MOST_EXPLORED), plain=True)

    def _template(self, format: str) -> PathLike | None:
        template = self._options.template
        return template if template and Path(template).suffix.lower() == FORMATS[format].template else None

    def _unused_options(self, format: str) -> Collection[str]:
        unused = [] if self._template(format) else ["template"]
        if format == "markdown":
            unused += ["page", "font"]
        elif format == "pptx" or (format == "docx" and self._template(format)):
            unused.append("page")
        return [name for name in unused if name in self._call.arguments]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return notebook_bundle(self.content(), self._setup("html"))

    def __repr__(self) -> str:
        return f"<dtviz.Report: {self._content.title}>"


def _numbered(sections: Sequence[Section], wording: ReportWording) -> tuple[Section, ...]:
    numbers = Counter[str]()

    def with_label(item: Block) -> Block:
        if not isinstance(item, TextTable | Illustration):
            return item
        numbers[item.kind] += 1
        return replace(item, label=wording.say(item.kind, number=typed(str(numbers[item.kind]), "counter")))

    return tuple(replace(section, blocks=tuple(map(with_label, section.blocks))) for section in sections)


def _drawing_for(findings: Findings, style: Style) -> Drawing:
    """The title heads the report and not its picture, whose nodes show no entropy unless that is asked for."""
    if "digits" in given_options(style) and _JARGON.isdisjoint(style.named):
        log.warning(
            f"{option_text('digits')} has no effect, since the report shows no entropy. "
            f"Add {option_text('show', '+entropy')}."
        )
    table = findings.counted_table
    style = replace(style, title=None)
    drawing = Drawing(findings.tree, style, View(), table, tested=findings.retested)
    shown = drawing.describer.labeller.show
    if unasked := (shown & _JARGON) - set(style.named):
        style = replace(style, show=tuple(sorted(shown - unasked)))
        return Drawing(findings.tree, style, View(), table, tested=findings.retested)
    return drawing


def _titles(findings: Findings, style: Style, wording: ReportWording) -> tuple[str, str]:
    """The title and the subtitle."""
    say, table = wording.say, findings.table
    source = say("named_table" if table.name != "table" else "unnamed_table", name=printable(table.name))
    rows = wording.rows_from(table.samples, table.group_count)
    subtitle = say("learnt_from" if findings.training else "tried_on", table=source, rows=rows)
    if findings.imitates:
        question = say("imitation_title", target=wording.target)
    elif wording.outcome_words and wording.positive is not None:
        question = say("title_outcome", outcome=wording.outcome_words)
    else:
        question = say("title", target=wording.target)
    return printable(style.title or question), subtitle


def report_on_table(source: Any, style: Style | None, options: dict[str, Any]) -> Report:
    asked = request(source, style, ReportOptions, options)
    test = None if asked.own.test is None else read_matching(asked.own.test, asked.table, **asked.reading)
    training = train(asked.table, asked.learning, asked.reading)
    Wording(training.tree, asked.style, training.table)  # refuses a misspelt name before the long work
    findings = screened(measure_training(training, asked.table, test), test)
    if test is not None and not findings.by_leaves:
        reject_idle_seed(training)
    _note_tiny_groups(findings)
    return _report(findings, {"source": source}, asked.style, options)


def report_on_existing(
    found: Source, data: Any, index: int | None, style: Style | None, options: dict[str, Any]
) -> Report:
    """On a finished tree, or a model. Without `data`, the test table is the one that the report describes."""
    style, test = restyled(style, pick(Style, options)), ReportOptions(**pick(ReportOptions, options)).test
    if data is None and test is None:
        raise OptionError(
            f"A report on a tree or a model needs rows to try it on. Give {option_text('data')}, "
            f"or {option_text('test')} for rows that it has not seen."
        )
    source, reading, rows = found.given, pick(ReadOptions, options), test if data is None else data
    if not isinstance(reading.get("target", ""), str):
        rows = (rows, reading.pop("target"))
    if index is None and hasattr(source, "predict") and not hasattr(unwrap(source)[1], "tree_"):
        findings = _measure_imitation(source, rows, reading, options)
    else:
        given, learning = copy_of(found.tree(index, rows, **reading)), pick(LearnOptions, options)
        if info_of(given).outline or is_stale(given):
            given, _ = with_data(given, rows, **reading, **learning)
        elif learning:
            raise OptionError(
                f"The tree is finished, so {option_text(min(learning))} cannot apply. Start from its table."
            )
        _check_predicts_the_target(given)
        table = table_for(given, rows, **reading)
        shown, counted = with_data(given, table)
        if not info_of(given).model and value_of(given, root_of(given)).samples is not None:
            shown = given  # a report gives the table's figures beside the tree's own
        unseen = None
        if test is not None:
            unseen = table if data is None else _read_test(given, test, table, reading)
        findings = measure_finished_tree(given, shown, counted or table, unseen)
    return _report(findings, {"source": source, "data": data, "index": index}, style, options)


def _measure_imitation(model: Any, rows: Any, reading: dict[str, Any], options: dict[str, Any]) -> Findings:
    """One tree of many says little, so the report is on a small tree that is fitted to the model's predictions."""
    if idle := [name for name in (*reading, *options.keys() & {"test", "validation"}) if name != "target"]:
        raise OptionError(
            f"A report on a whole model describes its predictions for {option_text('data')}, "
            f"so {option_text(idle[0])} cannot apply. Leave it out."
        )
    table = prediction_table(model, rows, reading.get("target"), name_of_predictions)
    learning = LearnOptions(**pick(LearnOptions, options))
    training = train(table, replace(learning, algorithm=(learning.selected or CART).name))
    return replace(measure_training(training, table, None), imitates=type(unwrap(model)[1]).__name__)


def _check_predicts_the_target(tree: nx.DiGraph) -> None:
    info = info_of(tree)
    advice = "In Python, give dtviz.report the model itself, with data and no index."
    if info.boosted:
        raise TreeError(f"One tree of a booster gives a score, not a prediction, so it cannot be judged. {advice}")
    if (origin := origin_of(info)) and origin.kind == "summary":
        raise TreeError(f"This tree summarises a model's predictions, which the table lacks. {advice}")


def _read_test(tree: nx.DiGraph, source: Any, table: Table, reading: dict[str, Any]) -> Table:
    """Reads a test table, which needs only the columns that the tree asks about."""
    if is_pair(source) or is_array(source):
        return table_for(tree, source)
    return read_matching(source, with_only(table, features_asked(tree)), **reading)


def _report(findings: Findings, sources: Mapping[str, Any], style: Style, options: dict[str, Any]) -> Report:
    own = ReportOptions(**pick(ReportOptions, options))
    arguments = {name: value for name, value in sources.items() if value is not None}
    for group in (ReadOptions(**pick(ReadOptions, options)), LearnOptions(**pick(LearnOptions, options)), style, own):
        arguments |= {name: getattr(group, name) for name in given_options(group)}
    inputs = input_files(arguments, sources["source"], sources.get("data"))
    existing = "model" if hasattr(sources["source"], "predict") else "tree"
    call = call_with(arguments, existing if "data" in sources else "data")
    return Report(findings, style, own, call, inputs)


def _note_tiny_groups(findings: Findings) -> None:
    tiny = sum(0 < (rule.samples or 0) < FEWEST_IN_GROUP for rule in rules_of(findings.tree))
    if tiny and not is_textbook_example(findings.table):
        log.warning(
            f"{tiny:,} of the tree's leaves {'has' if tiny == 1 else 'have'} fewer than {FEWEST_IN_GROUP} rows, which "
            f"someone who knows the data might recognise. {option_text('min_leaf', FEWEST_IN_GROUP)} gives a CART "
            "tree with none."
        )
