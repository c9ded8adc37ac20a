"""The tree seen in the table's own space: the plane being cut beside it, or a step function gaining steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from dtviz.diagram.regions.describe import plane_of
from dtviz.documents.model import Slide
from dtviz.documents.slides.content.materials import Materials, phrasebook
from dtviz.documents.slides.content.pictures import PlanePicture
from dtviz.documents.slides.content.split_pictures import with_levels_on_axis
from dtviz.documents.slides.content.trees import TreePicture, describer_for
from dtviz.learn.working.sizes import grow_unpruned, splits_by_gain, splits_of, with_splits
from dtviz.table.model import Numeric
from dtviz.tree.builder import set_info
from dtviz.tree.info import info_of
from dtviz.tree.splits import feature_of
from dtviz.tree.values import value_of

_FRAMES, _SPLITS_SEARCHED = 3, 12


def region_slides(materials: Materials, numbers_only: bool) -> list[Slide]:
    """After the steps, the plane needs no build-up of its own."""
    steps, planes = list(_step_slides(materials)), list(_plane_slides(materials, numbers_only))
    return [*steps, *(planes[-1:] if steps else planes)]


def _plane_slides(materials: Materials, numbers_only: bool) -> Iterator[Slide]:
    """The first splits, as far as they ask about two features only. Nothing, if they ask about just one."""
    tree, columns = materials.finished.tree, materials.table.columns
    features: list[str] = []

    def is_in_plane(node: int) -> bool:
        feature = feature_of(tree, node)
        can_be_plotted = isinstance(columns[feature], Numeric) or not numbers_only
        if len(features) < 2 and feature not in features and can_be_plotted:
            features.append(feature)
        return feature in features

    splits = list(islice(splits_by_gain(tree, is_in_plane), _SPLITS_SEARCHED))
    if len(features) == 2:
        yield from _frames(materials, materials.finished, splits[:_FRAMES], features[0], features[1])


def _step_slides(materials: Materials) -> Iterator[Slide]:
    """A tree of its own, on the numeric feature that does best alone."""
    explanation, table = materials.explanation, materials.table
    if not table.is_regression or not explanation.unpruned.succ[0]:
        return
    cuts = [each for each in materials.split(0).candidates if each.threshold is not None]
    if cuts:
        feature = min(cuts, key=lambda each: each.squared_error).feature
        tree = grow_unpruned(explanation, replace(table, features=(table.columns[feature],)))
        yield from _frames(
            materials, materials.picture(tree), list(islice(splits_by_gain(tree), _FRAMES)), feature, None
        )


def _frames(materials: Materials, whole: TreePicture, splits: Sequence[int], x: str, y: str | None) -> Iterator[Slide]:
    wording, table, tree = materials.wording, materials.table, whole.tree
    say = phrasebook(materials, "plane" if y else "steps")
    earlier: Sequence[object] = ()
    for count, node in enumerate(splits, 1):
        partial = with_splits(tree, splits[:count])
        # Without its algorithm, a tree of two classes is coloured by class like the other slides, and not by rate.
        set_info(partial, replace(info_of(partial), algorithm=None))
        plane = plane_of(describer_for(partial, materials.style, table), table, x, y)
        new_borders = tuple(border for border in plane.borders if border not in earlier)
        earlier, made = plane.borders, frozenset(splits[:count])
        named = {"x": wording.quoted_name(x), "y": y and wording.quoted_name(y)}
        pieces = 1 + sum(len(tree.succ[each]) - 1 for each in made)
        picture = PlanePicture(
            with_levels_on_axis(plane), say("described", count=pieces, **named), new_borders=new_borders
        )
        title = say("first" if count == 1 else "last" if count == len(splits) else "next", count=pieces, **named)
        where = wording.facts(
            say("kicker", **named), wording.where(tree, node), wording.row_count(value_of(tree, node).samples or 0)
        )
        growing = replace(whole, made=made, closed=splits_of(tree) - made, current=node)
        yield Slide(where, title, say("notes"), (picture,), (growing,), left_share=0.54)
