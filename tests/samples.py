"""Trees that several tests draw."""

import random

import dtviz
from support import AWKWARD_LABELS


def awkward_tree(labels=AWKWARD_LABELS):
    """Each label as a branch, as a feature and as a class."""
    return dtviz.from_dict({"root": {label: {label: {"only": label}} for label in labels}})


def random_tree(seed, words=("a", "yes", "清晰", "a rather long value that has to wrap", "Łódź", "x" * 40)):
    dice = random.Random(seed)
    columns = {f"{dice.choice(words)} {n}": dice.randint(2, 5) for n in range(dice.randint(1, 5))}
    columns["class"] = dice.choice([2, 2, 3, 12])
    values = {name: [f"{dice.choice(words)}{n}" for n in range(size)] for name, size in columns.items()}
    rows = [
        {"number": dice.randrange(50) / 4} | {name: dice.choice(values[name]) for name in columns}
        for _ in range(dice.randint(3, 60))
    ]
    return dtviz.id3(rows, keep=list(columns)[:-1])


def chain(depth):
    nested = "end"
    for level in reversed(range(depth)):
        nested = {f"q{level}": {"stop": "no", "go": nested}}
    return dtviz.from_dict(nested)


def awkward_rows():
    """A table, and the labels in it that mean something to Markdown, HTML, Jinja, typst, TeX or a spreadsheet."""
    labels = ["<script>", "{{ x }}", "#import", "a|b", "*a*", "=1+1", "$x_1$", "50%~\\"]
    names, values, classes = labels[:3], labels[3:6], labels[6:]
    cells = [(a, b, classes[a == b]) for a in values for b in values] * 2
    return [dict(zip(names, row, strict=True)) for row in cells], labels
