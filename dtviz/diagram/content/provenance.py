"""What a picture must say about the model that its tree came from, so that no figure on it is misread."""

from dtviz.diagram.content.formatting import decimals_for, fixed, mean_text, percent_text, printable
from dtviz.diagram.content.phrases import Phrases
from dtviz.tree.origin import Origin, origin_of


def model_notes(phrases: Phrases) -> list[str]:
    """Sentences for the top of the picture."""
    origin = origin_of(phrases.info) or Origin()
    if origin.kind == "summary":
        return [phrases.words("model.summary", model=printable(origin.name or "")), _fidelity(phrases, origin)]
    notes = [
        phrases.sentences(_which_tree(phrases, origin), _leaves(phrases, origin)),
        _counts(phrases, origin),
        phrases.sentences(*_branches(phrases, origin)),
    ]
    return [note for note in notes if note]


def _which_tree(phrases: Phrases, origin: Origin) -> str:
    if origin.count == 1:
        return ""
    which = phrases.words("model.one_of", model=printable(origin.name or ""), index=origin.index, count=origin.count)
    if phrases.info.boosted:
        return which
    return phrases.sentences(which, phrases.words("model.vote" if origin.kind == "vote" else "model.forest"))


def _leaves(phrases: Phrases, origin: Origin) -> str:
    words = phrases.words
    if not phrases.info.boosted:
        key = f"model.leaf.{origin.leaf_value}"
        return words(key) if key in words else ""
    outcome = _outcome(phrases, origin)
    link = "softmax" if origin.link is None and origin.output is not None else origin.link
    result = words(f"model.link.{link}" if f"model.link.{link}" in words else "model.link.other", outcome=outcome)
    several = len(origin.classes) > 2 or (origin.output is not None and not origin.classes)
    trees = words("model.trees_of_output" if several else "model.all_trees", outcome=outcome)
    if origin.kind == "forest":
        return words("model.averaged", trees=trees, result=result)
    if origin.base_score:
        start = phrases.number(origin.base_score).replace("-", "−")
        return words("model.added_to", trees=trees, start=start, result=result)
    added = words("model.added", trees=trees, result=result)
    first_round = origin.index < (len(origin.classes) if several else 1)
    return phrases.sentences(added, words("model.holds_start") if origin.library == "LightGBM" and first_round else "")


def _outcome(phrases: Phrases, origin: Origin) -> str:
    """What a booster's scores count toward: a class, or the target."""
    words, named = phrases.words, phrases.info.target is not None
    if origin.output is None:
        return phrases.target if named else words("model.target")
    if origin.output not in range(len(origin.classes)):
        return words("model.output", number=origin.output)
    label = origin.classes[origin.output]
    # The table may have names for the classes that the model knows only by number.
    if named and (not phrases.classes or label in phrases.classes):
        return f"{phrases.target} = {phrases.outcome(label)}"
    return words("model.class", label=phrases.outcome(label))


def _counts(phrases: Phrases, origin: Origin) -> str:
    words, info = phrases.words, phrases.info
    task = "numbers" if info.is_regression else "classes"
    if info.boosted:
        cover = words("model.cover") if origin.library == "XGBoost" else ""
        if origin.counted_from_data:
            return phrases.sentences(words("model.given_rows"), cover)
        return phrases.sentences(words("model.subsample") if origin.sample else "", cover)
    if origin.counted_from_data:
        rows = "weighted" if origin.weighted else origin.sample or "training"
        learnt_from = words(f"model.rows.{rows}" if f"model.rows.{rows}" in words else "model.rows.training")
        return phrases.sentences(words("model.given_rows"), words(f"model.own.{task}", rows=learnt_from))
    if origin.true_counts:
        return phrases.sentences(
            words("model.true_rows"), words("model.own.classes", rows=words("model.rows.weighted"))
        )
    sample = ""
    if origin.sample == "bootstrap" and origin.kind != "vote":
        sample = words(f"model.bootstrap.{task}")
    elif origin.sample == "subsample":
        sample = words("model.subsample")
    weighted = origin.weighted or (origin.kind == "vote" and origin.sample)
    return phrases.sentences(sample, words(f"model.weighted.{task}") if weighted else "")


def _branches(phrases: Phrases, origin: Origin) -> list[str]:
    notes = [phrases.words("model.missing_by_size")] if origin.missing_by_size else []
    if origin.indicators_unsure:
        notes.append(phrases.words("model.yes_means"))
    if origin.coded and origin.library == "XGBoost":
        notes.append(phrases.words("model.coded", features=phrases.some(list(map(phrases.name, origin.coded)), 4)))
    return notes


def _fidelity(phrases: Phrases, origin: Origin) -> str:
    if origin.agreement is not None and origin.baseline is not None:
        share, baseline = percent_text(origin.agreement, 1), percent_text(origin.baseline, 1)
        return phrases.words("model.agreement", share=share, baseline=baseline, count=origin.held_out)
    if origin.r2 is None or origin.rmse is None:
        return phrases.words("model.constant", count=origin.held_out)
    rmse = mean_text(origin.rmse, decimals_for(origin.rmse))
    return phrases.words("model.r2", r2=fixed(origin.r2, 3), rmse=rmse, count=origin.held_out)
