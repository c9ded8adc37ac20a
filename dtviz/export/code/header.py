"""The comment at the top of a file of code."""

from collections.abc import Iterable
from textwrap import wrap

from dtviz.diagram.content.formatting import printable, weight_text
from dtviz.diagram.content.provenance import model_notes
from dtviz.diagram.drawing import Drawing
from dtviz.table.values import TIME_KINDS
from dtviz.tree.values import value_of
from dtviz.tree.walk import leaves_of, root_of

_WIDTH = 100


def introduction(drawing: Drawing) -> list[str]:
    """Which tree this is."""
    tree, words, info = drawing.tree, drawing.describer.words, drawing.describer.info
    facts = [words.optional(f"algorithm.{info.algorithm}")]
    facts.append(words("code.leaves", count=f"{len(leaves_of(tree)):,}"))
    if rows := value_of(tree, root_of(tree)).samples:
        facts.append(words("code.rows", count=weight_text(rows)))
    key = "code.tree" if info.target is None else "code.tree_for"
    return [
        words(key, target=info.target, facts=words("code.comma").join(filter(None, facts))),
        *model_notes(drawing.describer.wording),
    ]


def prediction_meaning(drawing: Drawing) -> str:
    words, info = drawing.describer.words, drawing.describer.info
    if info.boosted:
        return words("code.score")
    if not info.is_regression:
        return words("code.class")
    has_unit = info.target_kind in ("percent", *TIME_KINDS)
    return words(f"code.number_of.{info.target_kind}" if has_unit else "code.number")


def comment(sentences: Iterable[str], mark: str) -> str:
    """A user's text cannot end the comment with a line break, or prolong it with a backslash as Spark allows."""
    lines = []
    for sentence in sentences:
        text = printable(sentence).replace("${", "$ {")  # Spark would put a variable's text in its place
        lines += wrap(text, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False) or [""]
    return "".join(f"{mark} {line}".rstrip() + (".\n" if line.endswith("\\") else "\n") for line in lines)
