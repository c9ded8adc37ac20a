"""Feeds damaged tables, trees and themes to dtviz, and prints each kind of traceback: python scripts/fuzz.py SECONDS"""

import logging
import random
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import dtviz
from dtviz.export.into import with_block
from dtviz.importers.tree_file import open_tree

PROJECT = Path(__file__).parent.parent
PIECES = [
    *'",;\t|\n\r\0 ，?-%[]{}():\\\'=\ufeff', "", "NA", "1e308", "-1e308", "1e-320", "1e999",
    "NaN", "inf", "0", "-1", "0.5",
    "9" * 30, "1,234", "2024-02-30", "01/02/03", "0001-01-01", "9999-12-31 23:59:59", "null", "true", "[]", "{}", '"x"',
    '"<="', '"in"', '"date"', "[1]", '{"a": 1}', "None", "纹", "\x07",
]  # fmt: skip
TOKEN = re.compile(r'"[^"\n]*"|\'[^\'\n]*\'|[\w.]+|\[[^\[\]\n]*\]|.', re.S)


def damaged(text: str, dice: random.Random) -> bytes:
    tokens = TOKEN.findall(text)
    values = [place for place, token in enumerate(tokens) if len(token) > 1 or token.isalnum()]
    for _ in range(dice.choice([1, 1, 2, 3, 8])):
        place = dice.choice(values) if dice.random() < 0.7 else dice.randrange(len(tokens))
        tokens[place] = dice.choice(dice.choice([PIECES, PIECES, tokens]))
    content = "".join(tokens).encode(dice.choice(["utf-8"] * 8 + ["utf-16", "gb18030"]))
    return content[: dice.randrange(len(content))] if dice.random() < 0.05 else content


def use_tree(path: Path, dice: random.Random) -> None:
    tree = open_tree(path)
    dtviz.draw(tree).render(dice.choice(["text", "rules", "svg", "html", "dot", "mermaid", "json", "dict", "graphml"]))
    dtviz.predict(tree, "weather-numeric")


def use_table(path: Path, dice: random.Random) -> None:
    options = dice.choice([{}, {"algorithm": "c45"}, {"criterion": "gini"}, {"prune": "pre", "holdout": 0.3}])
    if dice.random() < 0.1:
        dtviz.slides(path, **options).render("beamer")
    elif dice.random() < 0.05:
        dtviz.report(path, **options).render("html")
    else:
        tree = getattr(dtviz, options.get("algorithm", "id3"))(path, **options)
        dtviz.draw(tree, data=path, show="+histogram").render("svg")
        dtviz.predict(tree, path)


def targets() -> list[tuple[str, str, Callable[[Path, random.Random], object]]]:
    tree, data = dtviz.c45("weather-numeric"), PROJECT / "datasets"
    dates = "day,price,y\n" + "".join(f"2024-01-{n + 10},{n * n % 7}.5%,{'ab'[n % 3 > 0]}\n" for n in range(12))
    arff = "@relation r\n@attribute a {x,y}\n@attribute n numeric\n@attribute c {p,q}\n@data\nx,1,p\ny,2,q\nx,3,q\n"
    tables = [dates, arff, *((data / name).read_text("utf-8") for name in ("weather-numeric.csv", "watermelon.txt"))]
    return [
        *((".csv", text, use_table) for text in tables),
        *((".json", dtviz.draw(tree).render("json").decode(), use_tree) for _ in range(2)),
        *((".dict", repr(dtviz.to_dict(tree, stats)), use_tree) for stats in (False, True)),
        (
            ".toml",
            (PROJECT / "templates/themes/default.toml").read_text(),
            lambda path, _: dtviz.to_dot(tree, theme=path),
        ),
        (".md", "```\na\n```\n<!-- dtviz:t -->\nb\n<!-- /dtviz:t -->\n", lambda path, _: with_block(path, "t", "x")),
    ]


def main() -> None:
    logging.disable()
    warnings.simplefilter("error", RuntimeWarning)
    dice, end, kinds, runs, choices = random.Random(), monotonic() + float(sys.argv[1]), set(), 0, targets()
    with TemporaryDirectory() as folder:
        while monotonic() < end:
            suffix, text, use = dice.choice(choices)
            (path := Path(folder, f"input{suffix}")).write_bytes(content := damaged(text, dice))
            runs += 1
            try:
                use(path, dice)
            except dtviz.DtvizError:
                pass
            except Exception as error:
                ours = [each for each in traceback.extract_tb(error.__traceback__) if "dtviz" in each.filename][-1]
                if (kind := (type(error), ours.filename, ours.lineno)) not in kinds:
                    kinds.add(kind)
                    print(f"{ours.filename}:{ours.lineno}: {error!r:.200}\n    {content!r:.700}", flush=True)
    print(f"{runs:,} inputs, {len(kinds)} kinds of traceback")


if __name__ == "__main__":
    main()
