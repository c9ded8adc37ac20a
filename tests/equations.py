"""Evaluates printed equations as a reader with a calculator would, sharing no code with dtviz."""

import math
import re
from itertools import pairwise

_NUMBER = r"\d+(?:\.\d+)?"
_ARITHMETIC = re.compile(r"(?:log₂|ln|exp|[\d.\s()+\-×/²^])+")


def value_of(side):
    """None unless the side is made of numbers alone."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", side).replace("−", "-").removesuffix("%")
    if not _ARITHMETIC.fullmatch(text) or text.count("(") != text.count(")"):  # as in Gini(D, doors = 2)
        return None
    text = re.sub(rf"log₂ ({_NUMBER}(?:/{_NUMBER})?)", r"log2(\1)", text)
    text = re.sub(rf"ln ({_NUMBER}|\((?:[^()]|\([^()]*\))*\))(/{_NUMBER})?", r"ln(\1\2)", text).replace("log2(", "lb(")
    text = re.sub(r"(?<=[\d)]) ?(?=[(le])", " * ", text).replace("×", "*").replace("²", "**2").replace("^", "**")
    return eval(text, {"lb": math.log2, "ln": math.log, "exp": math.exp})


def equalities(line):
    """Each `=` with numbers on both sides: the two values, and how far apart the digits on its right allow them."""
    for run in line.split(" ≈ "):
        for left, right in pairwise(run.split(" = ")):
            if (worked := value_of(left)) is not None and (stated := value_of(right)) is not None:
                is_number = re.fullmatch(r"[−-]? ?[\d,]+(?:\.(\d+))?%?", right)
                yield worked, stated, 0.5 * 10 ** -len(is_number[1] or "") if is_number else 0


def false_equations(lines):
    return [
        line
        for line in lines
        if any(abs(worked - stated) > slack + 1e-12 * max(abs(worked), 1) for worked, stated, slack in equalities(line))
    ]
