"""A lecture on an ensemble: bagging, a random forest, AdaBoost or gradient boosting."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx
import numpy as np

from dtviz.diagram.content.formatting import percent_text
from dtviz.documents.model import (
    Cover,
    Paragraph,
    Slide,
    SlideBlock,
    TableRow,
    TextTable,
    bulleted,
    numbered,
    paragraphs,
)
from dtviz.documents.slides.content.materials import Materials
from dtviz.documents.slides.content.opening import EXCERPT_ROWS
from dtviz.documents.slides.content.pictures import (
    Chip,
    LineChart,
    Mix,
    RowBar,
    RowBars,
    RowCard,
    VoteLine,
    Votes,
    round_axis,
    segments_of,
)
from dtviz.documents.slides.content.regions import boundary_picture, plotted_features
from dtviz.documents.worked.ensembles import WorkedEnsemble, check_has_trees
from dtviz.documents.worked.wording import spread_rows
from dtviz.graphics.charts import Plot, Series
from dtviz.learn.criteria import Array
from dtviz.learn.working.ensembles import BAGGED, Ensemble, Member, features_drawn, grow_ensemble, seeded
from dtviz.learn.working.explain import Explanation, splits_by_gain
from dtviz.learn.working.scoring import Candidate
from dtviz.table.model import Categorical
from dtviz.tree.route import route
from dtviz.tree.splits import feature_of, split_of
from dtviz.tree.walk import is_leaf

# How many trees the curve and the last picture have.
_MANY_TREES = 50
_BAGGED_TREES, _ROUNDS, _SAMPLES_SHOWN, _NODES_SHOWN = 5, 3, 3, 3
_MOST_BARS, _MOST_LINES, _DROP_TRIES = 17, 8, 40


def ensemble_lecture(materials: Materials, cover: Cover, kind: str, trees: int | None) -> tuple[Cover, list[Slide]]:
    """The cover in this method's words, and the slides that follow the table. `trees` are worked one by one."""
    trees = trees or (_BAGGED_TREES if kind in BAGGED else _ROUNDS)
    many = grow_ensemble(kind, materials.table, materials.explanation.learner, max(trees, _MANY_TREES), materials.seed)
    check_has_trees(many)
    lecture = _Lecture(materials, many.first(trees), materials.coded, materials=materials, many=many)
    method = lecture.bagging if many.is_bagged else lecture.adaboost if kind == "adaboost" else lecture.boosting
    slides = [*method(), *lecture.curve(), *lecture.boundaries()]
    picture = slides[-1].left if slides[-1].right else ()
    title = cover.title if materials.style.title else lecture.say("cover")
    cover = replace(cover, title=title, subtitle=lecture.say("subtitle"), notes=lecture.say("cover_notes"))
    return cover, [*slides, lecture.slide("summary", bulleted(lecture.say("summary_points")), picture[:1], share=0.48)]


@dataclass(frozen=True, eq=False, kw_only=True)
class _Lecture(WorkedEnsemble):
    """The worked trees are the first of `many`."""

    materials: Materials
    many: Ensemble

    def slide(
        self,
        key: str,
        left: Sequence[SlideBlock],
        right: Sequence[SlideBlock] = (),
        below: Sequence = (),
        share: float = 0.55,
        **values: object,
    ) -> Slide:
        """Its title and notes are those of `key`. A `number` among the values is that of a tree."""
        which = self.say("step", number=values["number"]) if "number" in values else ""
        kicker = self.materials.wording.facts(self.say("name"), which)
        title, notes = (self.say(f"{key}_{part}", **values) for part in ("title", "notes"))
        return Slide(kicker, title, notes, tuple(left), tuple(right), tuple(below), share)

    # Bagging and forests

    def bagging(self) -> Iterator[Slide]:
        members, marks = self.ensemble.members, self.materials.marks
        yield from self._unstable()
        cards = tuple(
            RowCard(
                self._mix(each.drew), self.say("sample", number=number), self.say("distinct", count=len(set(each.drew)))
            )
            for number, each in enumerate(members[:_SAMPLES_SHOWN], 1)
        )
        text: list[SlideBlock] = [*numbered(self.say("method_steps")), Paragraph(self.say("never_drawn"))]
        yield self.slide("method", [*text, self.never_drawn()], [marks.cards(cards)], share=0.4)
        if self.many.kind == "forest":
            yield from self._alike()
            yield from self._drawn_features(members[0])
        for number, member in enumerate(members, 1):
            left_out, size = np.flatnonzero(member.out_of_bag), marks.wording.row_count
            cards = (
                RowCard(self._mix(member.drew), self.say("in_bag"), size(len(member.drew))),
                RowCard(self._mix(left_out), self.say("left_out"), size(len(left_out)), dashed=True),
            )
            aside = paragraphs(self.say("no_branch") * self._meets_new_value(member), "aside")
            yield self.slide(
                "grown", [marks.cards(cards), *aside], [self.materials.picture(member.tree)], share=0.4, number=number
            )
        yield self._votes("vote", [Paragraph(self.say("vote_text"))], out_of_bag=False)
        yield self._votes("out_of_bag", [Paragraph(self.say("out_of_bag_text"))], out_of_bag=True)

    def _meets_new_value(self, member: Member) -> bool:
        """Whether a row out of the bag brings a node a category that none of its own rows has."""
        for node, rows, _ in route(member.tree, self.table.columns, len(self.table)):
            column = None if is_leaf(member.tree, node) else self.table.columns[feature_of(member.tree, node)]
            if isinstance(column, Categorical):
                drawn = rows[~member.out_of_bag[rows]]
                if set(column.codes[rows[~column.missing[rows]]]) - set(column.codes[drawn]):
                    return True
        return False

    def _unstable(self) -> Iterator[Slide]:
        """The tree beside one that is grown without a few rows, which are chosen to change it near the root."""
        table, learner, whole = self.table, self.materials.explanation.learner, self.materials.finished.tree
        random, best = seeded(self.materials.seed), None
        for attempt in range(_DROP_TRIES):
            dropped = np.sort(
                random.choice(len(table), 1 + attempt * max(len(table) // 10, 3) // _DROP_TRIES, replace=False)
            )
            if len(dropped) >= len(table) - 1:
                break
            other = learner.train(table.take(np.setdiff1d(np.arange(len(table)), dropped))).tree
            if (fork := _first_difference(whole, other)) and (best is None or fork < best[0]):
                best = fork, dropped, other
            if fork and not fork[0]:
                break
        if best:
            (_, own, changed), dropped, other = best
            which = self.say("dropped_rows", count=len(dropped), ids=self.rows(dropped))
            which = which if self.materials.marks.has_chips else self.say("dropped_count", count=len(dropped))
            left = Paragraph(self.say("all_rows"), "strong"), replace(self.materials.finished, current=own)
            right = Paragraph(which, "strong"), replace(self.materials.picture(other), current=changed)
            yield self.slide("unstable", left, right, [Paragraph(self.say("unstable_text"))], 0.5, count=len(dropped))

    def _alike(self) -> Iterator[Slide]:
        """How often each feature is at the root, with and without the forest's draws."""
        wording, learner = self.materials.wording, self.materials.explanation.learner
        bagged = grow_ensemble("bagging", self.table, learner, len(self.many.members), self.materials.seed)
        plain, drawn = (
            Counter(feature_of(m.tree, 0) for m in each.members if len(m.tree) > 1) for each in (bagged, self.many)
        )
        features = sorted(plain | drawn, key=lambda name: (-plain[name], -drawn[name], name))[:_MOST_LINES]
        rows = tuple(TableRow((wording.name(name), str(plain[name]), str(drawn[name]))) for name in features)
        table = TextTable((self.say("root"), wording.words("ensemble.bagging.name"), self.say("name")), rows, "lrr")
        text = bulleted(self.say("alike_points", total=len(self.table.features), drawn=features_drawn(self.table)))
        yield self.slide(
            "alike", text, [Paragraph(self.say("roots", count=len(self.many.members)), "aside"), table], share=0.46
        )

    def _drawn_features(self, member: Member) -> Iterator[Slide]:
        """The first splits of a tree of the forest, each with the features that it drew and their scores."""
        explanation, picture = Explanation(member.training), self.materials.picture(member.tree)
        wording, nodes = self.materials.wording, list(splits_by_gain(member.tree))[:_NODES_SHOWN]
        for done, node in enumerate(nodes, 1):
            drawn, winner = member.features[node], feature_of(member.tree, node)
            table = self._draws_table(explanation.node(node).candidates, drawn, winner)
            tie = paragraphs(self.say("tie") * bool(split_of(member.tree, node).ties), "aside")
            growing, name = replace(picture, made=frozenset(nodes[:done]), current=node), wording.quoted_name(winner)
            slide = self.slide("draws", [table, *tie], [growing], share=0.42, count=len(drawn), feature=name)
            where = self.say("sample", number=1), wording.where(member.tree, node)
            yield replace(slide, kicker=wording.facts(slide.kicker, *where))

    def _draws_table(self, candidates: Sequence[Candidate], drawn: Sequence[str], winner: str) -> TextTable:
        materials, rows = self.materials, []
        shown = sorted(candidates, key=lambda each: (each.feature not in drawn, not each.valid))[:_MOST_LINES]
        for each in sorted(shown, key=candidates.index):
            name = materials.wording.name(each.feature)
            if each.feature in drawn:
                cells = name, materials.formulas.figure(each.score)
                rows.append(TableRow(cells, materials.marks.shade, each.feature == winner))
            else:
                rows.append(TableRow((name, self.say("not_drawn" if each.valid else "no_split"))))
        return TextTable((materials.wording.words("working.feature"), materials.score_name), tuple(rows), "lr")

    def _votes(self, key: str, text: Sequence[SlideBlock], out_of_bag: bool) -> Slide:
        """Each tree's answers and theirs together. The error follows the `text`."""
        ensemble, marks, rows = self.ensemble, self.materials.marks, self._voted_rows
        together = ensemble.together(out_of_bag)

        def line(name: str, answers: Array, stands_out: bool = False) -> VoteLine:
            def tile(answer: float, truth: float) -> Chip:
                if self.table.is_regression:
                    return Chip(self.answer(answer), marks.color(0) if stands_out else marks.theme.rule)
                color = marks.colors[self.table.classes.values[int(answer)]]
                return Chip(self.answer(answer), color, stands_out and answer != truth)

            pairs = zip(answers[rows].tolist(), ensemble.truth[rows].tolist(), strict=True)
            return VoteLine(name, tuple(None if np.isnan(answer) else tile(answer, truth) for answer, truth in pairs))

        lines = [line(self.say("truth"), ensemble.truth, stands_out=True)] if self.table.is_regression else []
        for number, member in enumerate(ensemble.members[:_MOST_LINES], 1):
            name = self.say("voter", number=number, say=self.formulas.figure(member.say))
            lines.append(line(name, member.answers(out_of_bag)))
        lines.append(line(self.say("together"), together, stands_out=True))
        some_trees = self.say("some_trees", count=_MOST_LINES) * (len(ensemble.members) > _MOST_LINES)
        heading = marks.wording.facts(self.say("votes"), self._excerpt(rows, "disputed_rows"), some_trees)
        said = (f"{each.name}: {', '.join(tile.text if tile else '–' for tile in each.answers)}" for each in lines)
        votes = Votes(heading, tuple(map(self._chip, rows)), tuple(lines), marks.wording.facts(heading, *said))
        error = [] if np.isnan(together).all() else [self.error_worked(together)]
        return self.slide(key, [votes], below=[*text, *error])

    @cached_property
    def _voted_rows(self) -> list[int]:
        """All the rows if they fit. Of more, those on which the trees differ come first."""
        ensemble, most = self.ensemble, _MOST_LINES + 2 if self.table.is_regression else _MOST_BARS
        differing = np.flatnonzero(np.ptp([each.predictions for each in ensemble.members], axis=0) > 0)
        worked = [self.closest_vote()] if ensemble.kind == "adaboost" else []
        rows = *worked, *differing[spread_rows(len(differing), most)].tolist(), *spread_rows(len(self.table), most)
        return sorted(list(dict.fromkeys(rows))[:most])

    def _chip(self, row: int, hollow: bool = False) -> Chip:
        return self.materials.marks.chip(row, hollow)._replace(text=self.row(row))

    def _excerpt(self, rows: Sequence[int], key: str = "some_rows") -> str:
        return self.say(key, count=len(rows)) * (len(rows) < len(self.table))

    def _mix(self, rows: Array) -> Mix:
        marks = self.materials.marks
        if not self.table.is_regression:
            return marks.mix(rows, np.ones(len(rows)))._replace(span=len(self.table))
        color, distinct = marks.color(0), len(set(rows))
        segments = segments_of((color, marks.tint(color)), (distinct, len(rows) - distinct))  # the repeats are pale
        return Mix(segments, tuple(marks.chip(row) for row in rows.tolist() if marks.has_chips), len(self.table))

    # Boosting

    def adaboost(self) -> Iterator[Slide]:
        members = self.ensemble.members
        several = paragraphs(self.say("several") * (len(self.table.classes.values) > 2), "aside")
        yield self.slide(
            "method",
            numbered(self.say("method_steps")),
            [*self.definitions(), Paragraph(self.say("signs"), "aside"), *several],
        )
        for number, member in enumerate(members, 1):
            wrong = self.wrong(member)
            alike = paragraphs(self.say("one_class") * (not member.tells_apart), "aside")
            yield self.slide(
                "round",
                [self._bars(member, self._bar_rows, member.before)],
                [self.materials.picture(member.tree), *alike],
                self.say_worked(member),
                0.68,
                number=number,
                count=wrong.sum(),
            )
            bars = self._bars(member, self._bar_rows, member.after, member.before)
            yield self.slide("reweigh", [bars], below=self.weights_worked(member), number=number)
        yield self._votes("vote", self.vote_worked(self.closest_vote()), out_of_bag=False)

    def boosting(self) -> Iterator[Slide]:
        ensemble = self.ensemble
        coded = paragraphs(self.say("coded", label=self.coded) * bool(self.coded), "aside")
        yield self.slide("method", [*numbered(self.say("method_steps")), *coded], self.definitions())
        first = ensemble.members[0]
        yield self.slide("start", [self._bars(first, self._bar_rows, first.before)], below=[self.start_worked()])
        for number, member in enumerate(ensemble.members, 1):
            tree = replace(self.materials.picture(member.tree, member.training.table), decimals=self.formulas.digits)
            rows = [row for leaf in self.leaves(member).values() for row in self._bar_rows if row in leaf]
            bars = self._bars(member, rows, member.before, member.predictions, "predicted")
            yield self.slide("round", [bars], [tree], self.leaves_worked(member)[:2], 0.68, number=number)
            row = max(self._bar_rows, key=lambda each: abs(member.before[each]) - abs(member.after[each]))
            before, after = (self.squares.figure(np.mean(each**2)) for each in (member.before, member.after))
            bars, below = self._bars(member, rows, member.after, member.before), self.step_worked(number, row)
            yield self.slide("shrink", [bars], below=below, number=number, before=before, after=after)

    @cached_property
    def _bar_rows(self) -> list[int]:
        """All the rows, or those of the table's excerpt, or a spread with some that each tree gets wrong."""
        if len(self.table) <= _MOST_BARS:
            return list(range(len(self.table)))
        wrong = [self.wrong(each) for each in self.ensemble.members if self.many.kind == "adaboost"]
        named = [int(mask.argmax()) for each in wrong for mask in (each, ~each)]
        return sorted(list(dict.fromkeys([*named, *spread_rows(len(self.table), EXCERPT_ROWS)]))[:_MOST_BARS])

    def _bars(
        self, member: Member, rows: list[int], values: Array, marks: Array | None = None, marks_are: str = "earlier"
    ) -> RowBars:
        """Residuals keep one scale through all the rounds."""
        wording, are_weights = self.materials.wording, self.many.kind == "adaboost"
        rounds, wrong = [member] if are_weights else self.ensemble.members, self.wrong(member)
        sides = [side[rows] for each in rounds for side in (each.before, each.after)]
        every = np.concatenate([*sides, (values if marks is None else marks)[rows]])
        bars = tuple(
            RowBar(
                self._chip(row, are_weights and bool(wrong[row])),
                float(values[row]),
                self.formulas.figure(values[row]),
                None if marks is None else float(marks[row]),
            )
            for row in rows
        )
        keys = {"bars": True, "hollow": are_weights, marks_are: marks is not None}
        heading = wording.facts(*(self.say(key) for key in keys if keys[key]), self._excerpt(rows))
        described = wording.some([f"{each.chip.text}: {each.text}" for each in bars], _MOST_BARS)
        return RowBars(
            heading, self.say("each"), bars, min(float(every.min()), 0), float(every.max()), f"{heading}: {described}"
        )

    # Many trees

    def curve(self) -> Iterator[Slide]:
        """The error as trees are added: out of the bag, or else on the training rows."""
        many, theme = self.many, self.materials.marks.theme
        errors = [many.error(many.answers(each)) for each in many.outputs(out_of_bag=many.is_bagged)]
        points = tuple((float(number), error) for number, error in enumerate(errors, 1) if not np.isnan(error))
        if len(points) <= len(self.ensemble.members):
            return

        def text(error: float) -> str:
            return self.squares.figure(error) if self.table.is_regression else percent_text(error, 1)

        series, first = [Series(points, theme.ink, self.say("curve_line"))], points[0][1]
        if many.is_bagged:
            first = float(np.nanmean([many.error(each.answers(out_of_bag=True)) for each in many.members]))
            series.append(Series(((1.0, first), (float(len(errors)), first)), theme.muted, self.say("one_tree"), True))
        highest = max(first, *(error for _, error in points))
        up = round_axis(self.say("error"), highest, in_percent=not self.table.is_regression)
        found = self.say("curve_points", first=text(first), last=text(errors[-1]), count=len(errors))
        verdict = self.say("better" if errors[-1] < first and text(errors[-1]) != text(first) else "no_better")
        picture = LineChart(
            Plot(tuple(series), round_axis(self.say("trees_axis"), len(errors)), up), found.replace("\n", " ")
        )
        yield self.slide("curve", [picture], [*bulleted(found), Paragraph(verdict, "strong")], share=0.6)

    def boundaries(self) -> Iterator[Slide]:
        """Another ensemble, on the one or two features that can be plotted, with more and more trees."""
        wording, learner = self.materials.wording, self.materials.explanation.learner
        features = plotted_features(self.materials.explanation.node(0))
        table = replace(self.table, features=features)
        learner = replace(learner, options=replace(learner.options, prefer=()))
        ensemble = grow_ensemble(self.many.kind, table, learner, _MANY_TREES, self.materials.seed)
        most = len(ensemble.members)
        sizes = sorted({min(size, most) for size in (1, len(self.ensemble.members), most)})
        if len(sizes) < 2:
            return
        named = wording.listing([wording.quoted_name(each.name) for each in features])
        for size in sizes:
            picture = boundary_picture(ensemble.first(size), self.materials.marks)
            stage = "first" if size == 1 else "last" if size == sizes[-1] else "next"
            text = (
                Paragraph(self.say(f"boundary_{stage}"), "strong"),
                Paragraph(self.say("boundary_key", features=named, count=size), "aside"),
            )
            yield self.slide("boundary", [picture], text, share=0.68, count=size)


def _first_difference(one: nx.DiGraph, other: nx.DiGraph) -> tuple[int, int, int] | None:
    """The highest place where two trees ask about different features: its depth, and its node in each."""
    places = [(0, 0, 0)]
    for depth, first, second in places:
        if one.succ[first] and other.succ[second]:
            if feature_of(one, first) != feature_of(other, second):
                return depth, first, second
            places += ((depth + 1, *pair) for pair in zip(one.succ[first], other.succ[second], strict=True))
    return None
