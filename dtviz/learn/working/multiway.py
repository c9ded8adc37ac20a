"""The working of ID3 and C4.5: one feature as a candidate at one node."""

import numpy as np

from dtviz.learn.criteria import GINI, gain_ratio
from dtviz.learn.grower.encoding import MISSING_CODE, FeatureGroup
from dtviz.learn.grower.histogram import histogram
from dtviz.learn.grower.multiway import C45Splitter, MultiwaySplitter
from dtviz.learn.grower.split_rules import EACH_CATEGORY
from dtviz.learn.working.model import Candidate, Curve, Exclusion
from dtviz.learn.working.row_sets import divided, row_set, split_figures
from dtviz.learn.working.scored_node import ScoredNode


def multiway_candidate(node: ScoredNode, splitter: MultiwaySplitter, feature: int) -> Candidate:
    encoded, whole, scores = node.encoded, node.whole, node.scores
    column, codes = encoded.columns[feature], encoded.codes(feature, whole.rows).astype(np.intp)
    known = codes != MISSING_CODE
    lower, upper = scores.lower[feature].item(), scores.upper[feature].item()
    threshold = splitter.threshold(encoded, feature, lower, upper) if upper else None
    if threshold:
        tests, places = threshold.tests(column), (codes > threshold.code).astype(np.intp)
    else:
        tests, places = ([] if encoded.numeric[feature] else EACH_CATEGORY.tests(column)), codes - 1
    branches = divided(encoded.table, whole, tests, np.where(known, places, len(tests)))
    # A numeric feature with no cut keeps its known rows together, and so scores nothing.
    figures = split_figures(whole, branches or [row_set(encoded.table, whole.rows[known], whole.weights[known])])
    penalty = node.growth.chooser.cut_penalty(scores.cuts[feature], node.batch.counts.sum())
    reaches_average = node.choice.reaches_average
    return Candidate(
        feature=column.name,
        exclusion=_exclusion(node, splitter, feature),
        branches=branches,
        missing_rows=whole.rows[~known],
        **figures,
        gain_ratio=gain_ratio(figures["gain"] - penalty, np.array(figures["split_information"])).item(),
        threshold=threshold.value if threshold else None,
        curve=_curve(node, splitter, feature) if threshold else None,
        mdl_correction=penalty.item(),
        reaches_average=None if reaches_average is None else reaches_average[feature].item(),
    )


def _exclusion(node: ScoredNode, splitter: MultiwaySplitter, feature: int) -> Exclusion | None:
    if node.choice.valid[feature].item():
        return None
    if node.is_constant(feature):
        return "constant"
    if node.scores.separates[feature].item():
        return "penalty"
    return "small-branches" if isinstance(splitter, C45Splitter) else "one-class"


def _curve(node: ScoredNode, splitter: MultiwaySplitter, feature: int) -> Curve:
    encoded, batch, impurity = node.encoded, node.batch, splitter.impurity
    code_bits = len(encoded.distinct_numbers(feature)).bit_length()
    group = FeatureGroup(slice(feature, feature + 1), numeric=True, ordered=True, code_bits=code_bits)
    counted = histogram(encoded, group, batch)
    cuts = splitter.allowed_cuts(encoded, group, counted)
    before, after = impurity.weighted_of(counted.known), cuts.scored(impurity).remainder
    decrease = np.maximum(before - after, 0) / batch.counts.sum()
    lower, upper = (encoded.numbers(feature, counted.codes(cuts.places + step)) for step in (0, 1))
    scores = np.maximum(node.whole.gini - decrease, 0) if impurity is GINI else decrease
    return Curve(lower / 2 + upper / 2, scores, lower, upper)
