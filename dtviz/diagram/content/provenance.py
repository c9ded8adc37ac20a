"""What a picture must say about the model that its tree came from, so that no figure on it is misread."""

from collections.abc import Sequence

from dtviz.diagram.content.formatting import decimals_for, fixed, mean_text, percent_text, printable
from dtviz.diagram.content.language import Language, language_of
from dtviz.diagram.content.wording import Wording
from dtviz.tree.info import Origin


def model_notes(wording: Wording) -> list[str]:
    """Sentences for the top of the picture."""
    origin = wording.origin
    if origin.kind == "summary":
        shown = "probabilities" if origin.classes else "numbers" if wording.info.is_regression else "classes"
        summary = wording.sentences(
            wording.words("model.imitates", model=printable(origin.name or "")),
            wording.words(f"model.{'beside' if origin.counted_from_data else 'alone'}.{shown}"),
        )
        return [summary, _fidelity(wording, origin)] if origin.held_out else [summary]
    notes = [
        wording.sentences(*_printout(wording, origin)),
        wording.sentences(_which_tree(wording, origin), _leaves(wording, origin)),
        wording.sentences(*_counts(wording, origin)),
        wording.sentences(*_branches(wording, origin)),
    ]
    return [note for note in notes if note]


def name_of_predictions(target: str | None, features: Sequence[str]) -> str:
    """The target of a summary, named so that no rule of it passes for one about the true outcomes."""
    words = Language(language_of([target or "", *features]))
    return words("model.predicted", target=target) if target else words("model.prediction")


def _printout(wording: Wording, origin: Origin) -> list[str]:
    if not origin.printed:
        return []
    keys = ["printed", *["rounded"] * origin.rounded, *["missing_unknown"] * origin.missing_unknown]
    return [wording.words(f"model.{key}", library=printable(origin.library or "")) for key in keys]


def _which_tree(wording: Wording, origin: Origin) -> str:
    if origin.count == 1:
        return ""
    which = wording.words("model.one_of", model=printable(origin.name or ""), index=origin.index, count=origin.count)
    if wording.info.boosted or origin.printed:
        return which
    return wording.sentences(which, wording.words("model.vote" if origin.kind == "vote" else "model.forest"))


def _leaves(wording: Wording, origin: Origin) -> str:
    words = wording.words
    if not wording.info.boosted:
        return words.optional(f"model.leaf.{origin.leaf_value}")
    if origin.printed:
        return words("model.printed_score")
    outcome = _outcome(wording, origin)
    has_several_outputs = len(origin.classes) > 2 or (origin.output is not None and not origin.classes)
    trees = words("model.trees_of_output" if has_several_outputs else "model.all_trees", outcome=outcome)
    result = words.optional(f"model.link.{origin.link}", outcome=outcome) or words("model.link.other")
    if origin.kind == "forest":
        return words("model.averaged", trees=trees, result=result)
    if origin.base_score:
        return words("model.added_to", trees=trees, start=wording.number(origin.base_score), result=result)
    if origin.base_score is None and origin.library == "scikit-learn":  # it starts from another model's prediction
        return words("model.added_to", trees=trees, start=words("model.own_start"), result=result)
    in_first_round = origin.index < (len(origin.classes) if has_several_outputs else 1)
    start = words("model.holds_start") if origin.library == "LightGBM" and in_first_round else ""
    return wording.sentences(words("model.added", trees=trees, result=result), start)


def _outcome(wording: Wording, origin: Origin) -> str:
    """What a booster's scores count toward: a class, or the target."""
    words, named = wording.words, wording.info.target is not None
    if origin.output is None:
        return wording.target if named else words("model.target")
    if origin.output not in range(len(origin.classes)):
        return words("model.output", number=origin.output)
    label = origin.classes[origin.output]
    # The table may have names for the classes that the model knows only by number.
    if named and (not wording.classes or label in wording.classes):
        return f"{wording.target} = {wording.outcome(label)}"
    return words("model.class", label=wording.outcome(label))


def _counts(wording: Wording, origin: Origin) -> list[str]:
    """Which rows the nodes count, and whether their figures are weighted."""
    words, task = wording.words, "numbers" if wording.info.is_regression else "classes"
    if origin.counted_from_data or origin.true_counts:
        given = words("model.given_rows") if origin.counted_from_data else ""
        if wording.info.boosted or origin.printed:
            return [given]
        rows = "weighted" if origin.weighted else origin.sample or "training"
        return [given, words.optional(f"model.own.{task}.{rows}")]
    if wording.info.boosted and origin.library == "XGBoost" and not origin.printed:
        return [words("model.cover")]
    # AdaBoost's regressor draws its rows by their weights, and does not know how many different ones it drew.
    only_draws = origin.kind == "vote" and origin.sample == "bootstrap"
    sample = "" if only_draws else words.optional(f"model.sample.{origin.sample}")
    is_weighted = only_draws or (origin.weighted and not wording.info.boosted)
    return [sample, words(f"model.weighted.{task}") if is_weighted else ""]


def _branches(wording: Wording, origin: Origin) -> list[str]:
    notes = []
    if origin.indicators_unsure:
        notes.append(wording.words("model.yes_means"))
    if origin.missing_number is not None:
        notes.append(wording.words("model.missing_number", number=f"{origin.missing_number:g}"))
    if origin.coded and origin.library != "LightGBM":
        notes.append(wording.words("model.coded", features=wording.some(list(map(wording.name, origin.coded)), 4)))
    return notes


def _fidelity(wording: Wording, origin: Origin) -> str:
    if origin.classes and origin.r2 is not None and origin.rmse is not None:
        rmse = mean_text(origin.rmse, 1 if origin.rmse >= 0.1 else decimals_for(origin.rmse))
        return wording.words("model.probability_r2", r2=fixed(origin.r2, 2), rmse=rmse, count=origin.held_out)
    if origin.agreement is not None and origin.baseline is not None and not origin.classes:
        share, baseline = percent_text(origin.agreement, 1), percent_text(origin.baseline, 1)
        return wording.words("model.agreement", share=share, baseline=baseline, count=origin.held_out)
    if origin.r2 is None or origin.rmse is None:
        return wording.words("model.constant", count=origin.held_out)
    rmse = mean_text(origin.rmse, decimals_for(origin.rmse))
    return wording.words("model.r2", r2=fixed(origin.r2, 3), rmse=rmse, count=origin.held_out)
