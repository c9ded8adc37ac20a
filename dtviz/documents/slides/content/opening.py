"""The slides before any measure: the cover, the table, a finished tree, and a good split beside a poor one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from dtviz.diagram.content.formatting import isolated, printable
from dtviz.documents.model import Cover, Paragraph, Room, Slide, SlideBlock, TableRow, TextTable, bulleted
from dtviz.documents.slides.content.choosing import given_cuts, searched_candidate
from dtviz.documents.slides.content.materials import (
    MOST_CHIPS,
    PADDING_EMS,
    Materials,
    RowMarks,
    TaughtSplit,
    phrasebook,
)
from dtviz.documents.slides.content.pictures import CardRow, RowCard, TreePicture
from dtviz.documents.slides.content.split_pictures import MOST_CARDS, branch_cards, candidate_flow, split_scatter
from dtviz.documents.slides.options import SlideOptions
from dtviz.documents.worked.solution import Solution, main_splits
from dtviz.documents.worked.wording import excerpt_of, spread_rows
from dtviz.learn.working.explain import grow_unpruned
from dtviz.learn.working.scoring import Candidate
from dtviz.table.model import Categorical
from dtviz.tree.splits import branches_of, feature_of
from dtviz.tree.values import value_of

EXCERPT_ROWS = 14
# The share of the impurity by which one split must beat another, for a class to see it by eye.
_PLAIN_LEAD = 0.1
_SPLITS_FOR_COLUMNS = 30


def cover(materials: Materials, options: SlideOptions, only_prunes: bool) -> Cover:
    marks, wording, say = materials.marks, materials.wording, phrasebook(materials, "cover")
    target = wording.words("slides.quoted", name=wording.short(wording.whole_target, 26))
    kind = "pruning" if only_prunes else "regression" if marks.table.is_regression else "title"
    title = _typed(materials.style.title) or say(kind, target=target)
    picture = None
    if not marks.table.is_regression:
        rows = materials.explanation.node(0)
        picture = CardRow((RowCard(marks.mix(rows.rows, rows.weights)),), marks.described(rows.counts))
    notes = say("regression_notes" if marks.table.is_regression else "notes")
    subtitle = say("pruning_subtitle" if only_prunes else "subtitle")
    return Cover(title, subtitle, _typed(options.course), _typed(options.author), notes, picture)


def data_slides(materials: Materials, room: Room) -> Iterator[Slide]:
    marks = materials.marks
    table, say = marks.table, phrasebook(materials, "data")
    rows = spread_rows(len(table), MOST_CHIPS if len(table) <= MOST_CHIPS else min(EXCERPT_ROWS, room.lines - 1))
    shown, excerpt = data_table(materials, marks, rows, room.ems)
    size = [say("features", count=len(table.features))]
    size += [] if table.is_regression else [say("classes", count=len(table.classes.values))]
    missing = say("missing") * any("?" in row.cells for row in shown.rows)
    kicker = materials.wording.facts(marks.size(materials.explanation.node(0)), *size, excerpt, missing)
    slide = Slide(kicker, say("title"), say("notes"), (shown,))
    if len(rows) >= room.lines and 2 * marks.width_in_ems(shown) + 2 <= room.ems:
        half = (len(rows) + 1) // 2
        even = shown.rows + (TableRow(("",) * len(shown.header)),) * (len(rows) % 2)  # keeps the halves level
        first, second = (replace(shown, rows=each) for each in (even[:half], even[half:]))
        slide = replace(slide, left=(first,), right=(second,), left_share=0.5)
    yield slide


def data_table(solution: Solution, marks: RowMarks, rows: list[int], ems: float) -> tuple[TextTable, str]:
    """Rows within a width, and what to say if that is only an excerpt. The tree's own features stay longest."""
    tree, table = solution.unpruned, marks.table
    asked = [feature_of(tree, node) for node in main_splits(tree, _SPLITS_FOR_COLUMNS)]
    excerpt = excerpt_of(table, rows, marks.wording, ems - 5 * (table.sizes is not None), asked, PADDING_EMS)
    is_whole = len(rows) == len(table) and len(excerpt.features) == len(table.features)
    key = "slides.data.some_rows" if len(excerpt.features) == len(table.features) else "working.excerpt"
    note = marks.wording.words(key, rows=len(rows), features=len(excerpt.features))
    # With no class to tint the rows, the target's column is what stands out.
    target = len(excerpt.header) - 1 if table.is_regression else None
    return replace(marks.text_table(excerpt), outlined=target), "" if is_whole else note


def intro_slides(materials: Materials) -> Iterator[Slide]:
    say = phrasebook(materials, "intro")
    guess = _first_guess(materials)
    has_cut = any(test.is_threshold for node in guess.made for test in branches_of(guess.tree, node).values())
    points = bulleted(
        say("points"), say("numbers") * has_cut, say("means" if materials.table.is_regression else "classes")
    )
    goal = Paragraph(say("goal" if guess is materials.finished else "better"), "strong")
    yield Slide(say("kicker"), say("title"), say("notes"), (*points, goal), (guess,), left_share=0.38)
    if materials.unpruned.succ[0]:
        yield from _good_and_poor(materials.split(0))


def _first_guess(materials: Materials) -> TreePicture:
    """A small tree on other features than the first splits ask about, so that it gives no answer away.

    It is on categories, and its leaves differ, as far as the table allows.
    """
    explanation, table = materials.explanation, materials.table
    grown, guesses = explanation.unpruned, []
    asked = [feature_of(grown, node) for node in main_splits(grown, 2)]
    for hidden, with_numbers in product((asked, asked[:1]), (False, True)):
        others = [each for each in table.features if each.name not in hidden]
        categories = [each for each in others if isinstance(each, Categorical) and len(each.values) <= MOST_CARDS]
        tree = grow_unpruned(explanation, replace(table, features=tuple(others if with_numbers else categories)), 2)
        if made := frozenset(main_splits(tree, 2)):
            guesses.append(materials.picture(tree).cut_to(made))
            if len({value_of(tree, end).prediction for node in made for end in tree.succ[node] if end not in made}) > 1:
                return guesses[-1]
    return guesses[0] if guesses else materials.finished


def _good_and_poor(split: TaughtSplit) -> Iterator[Slide]:
    wording, say = split.wording, phrasebook(split, "contrast")

    def merit(candidate: Candidate) -> float:
        return candidate.gain if split.criterion.startswith("gain") else candidate.merit

    drawable = [
        each for each in split.candidates if sum(bool(branch.samples) for branch in each.branches) <= MOST_CARDS
    ]
    searched = searched_candidate(split)  # the class is asked for its cut later, and for the winner
    plain = [each for each in drawable if each.threshold is None]
    pools = (
        [each for each in plain if each is not split.winner],
        plain,
        [each for each in drawable if each is not searched],
    )
    impurity = split.working.impurity(split.criterion)
    pool = next((each for each in (*pools, drawable) if _differ(each, merit, impurity)), split.candidates)
    good, poor = max(pool, key=lambda each: (merit(each), each is split.winner)), min(pool, key=merit)
    if merit(good) - merit(poor) < 1e-9:
        return

    def picture(candidate: Candidate, other: Candidate) -> SlideBlock:
        if split.table.is_regression:
            return split_scatter(split, candidate)
        flow = candidate_flow(split, candidate, figures=False)
        return replace(flow, beside=branch_cards(split, other, figures=False))

    kind = "means" if split.table.is_regression else "classes"
    good_name, poor_name = (wording.quoted_name(each.feature) for each in (good, poor))
    ask = say("ask", good=good_name, poor=poor_name)
    left, right = (picture(good, poor),), (picture(poor, good),)
    hint = Paragraph(say(f"{kind}.hint")), *given_cuts(split, good, poor)
    question = Slide(split.kicker, ask, say("ask_notes"), left, right, hint, 0.5)
    yield question
    answer = (Paragraph(say(f"{kind}.answer"), "strong"), *hint[1:])
    yield replace(question, title=say(f"{kind}.title", good=good_name), notes=say("notes"), below=answer)


def _differ(candidates: Sequence[Candidate], merit: Callable[[Candidate], float], impurity: float) -> bool:
    """Whether the best of them is plainly better than the worst."""
    merits = sorted(map(merit, candidates))
    return len(merits) > 1 and merits[-1] - merits[0] > _PLAIN_LEAD * impurity


def _typed(text: str | None) -> str:
    return isolated(printable(text or ""))
