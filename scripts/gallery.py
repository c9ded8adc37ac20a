"""Rebuilds the gallery and the manual's pictures in outputs/. It needs LibreOffice, poppler and Chromium."""

import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import dtviz
import editor_picture
from examples import PAGES, PROJECT, run_examples

OUTPUTS = PROJECT / "outputs"
THEMES = ("default", "textbook", "print", "dark")
THEMED = ("pdf", "svg", "html", "pptx", "tex", "dot", "mmd")


def save(output, name, *suffixes):
    """Returns a Markdown link to each file."""
    (OUTPUTS / name).parent.mkdir(parents=True, exist_ok=True)
    output.save(*(OUTPUTS / f"{name}.{suffix}" for suffix in suffixes))
    return links(name, suffixes)


def links(name, suffixes):
    return " · ".join(f"[{suffix}]({name}.{suffix})" for suffix in suffixes)


def shown(figure, name, *suffixes):
    save(figure, name, "png")
    return f'<img src="{name}.png" width="380" alt="{name}"><br>{save(figure, name, *suffixes)}'


def exam(name, **options):
    """Variants are saved under numbered names."""
    suffixes = ("pdf", "docx")
    save(dtviz.worksheet("watermelon", variants=1, **options), name, *suffixes)
    return links(f"{name}-1", suffixes)


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def illustrate(page):
    """Makes the pictures that a page shows from outputs/PAGE/, by running its examples.

    NAME.png is a file that they write. NAME-N.png is page N of their NAME.pdf, NAME.pptx or NAME.docx.
    """
    folder = OUTPUTS / page.stem
    linked = re.findall(rf"outputs/{page.stem}/([^/\")]+)\.png", page.read_text("utf-8"))
    pictures = [name for name in linked if not (folder / f"{name}.png").exists()]
    if not pictures:
        return
    folder.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch, chdir(scratch):
        run_examples(page, lambda *arguments: run(sys.executable, "-m", "dtviz", *arguments))
        for picture in pictures:
            if Path(f"{picture}.png").exists():
                shutil.copy(f"{picture}.png", folder)
                continue
            name, number = picture.rsplit("-", 1)
            if not Path(f"{name}.pdf").exists():
                run("soffice", "--headless", "--convert-to", "pdf", *Path().glob(f"{name}.*x"))
            run("pdftoppm", "-png", "-r", "100", "-f", number, "-singlefile", f"{name}.pdf", folder / picture)


def main():
    shutil.rmtree(OUTPUTS, ignore_errors=True)
    melons, weather, penguins = dtviz.id3("watermelon"), dtviz.id3("weather"), dtviz.c45("penguins")
    bank, iris = dtviz.fit("bank"), dtviz.cart("iris", ignore=["sepallength", "sepalwidth"], max_leaves=4)
    figures = {
        "The watermelon table": shown(
            dtviz.draw(melons), "watermelon", "pdf", "svg", "html", "txt", "rules", "dict", "json", "graphml"
        ),
        "A business table: `bank`": shown(dtviz.draw(bank), "bank", "pdf", "html", "pptx", "sql", "py", "xlsx"),
        "`--layout outline --width 85mm`": shown(dtviz.draw(bank, layout="outline", width="85mm"), "outline", "pdf"),
        "A numeric target": shown(dtviz.draw(dtviz.fit("penguins", "body_mass_g")), "regression", "pdf"),
        "`dtviz regions`": shown(dtviz.regions(iris, "iris"), "regions", "pdf"),
        "Three classes": shown(dtviz.draw(dtviz.id3("contact-lenses")), "contact-lenses", "pdf"),
        "`--highlight 8`": shown(dtviz.draw(melons, data="watermelon", highlight="8"), "highlight", "pdf"),
        "C4.5, `--show +histogram --levels 3`": shown(
            dtviz.draw(penguins, data="penguins", show="+histogram", levels=3), "histograms", "pdf"
        ),
    }
    figures |= {
        f"`--theme {theme}`": shown(dtviz.draw(weather, theme=theme), f"themes/{theme}", *THEMED) for theme in THEMES
    }
    boosting = dtviz.slides("watermelon-numeric", ensemble="adaboost")
    reader = {"noun": "customers", "outcome": "subscribed"}
    documents = {
        "A lecture on ID3, in Chinese": save(dtviz.slides("watermelon"), "slides/watermelon", "pdf", "pptx", "html"),
        "A lecture on ID3, in English": save(dtviz.slides("weather"), "slides/weather", "pdf", "pptx", "tex"),
        "A lecture on CART": save(dtviz.slides("iris", algorithm="cart"), "slides/cart", "pdf"),
        "A lecture on AdaBoost": save(boosting, "slides/adaboost", "pdf"),
        "An exam": exam("exam/exam"),
        "Its key": exam("exam/key", answers=True),
        "A report": save(dtviz.report("bank"), "report/bank", "html", "pdf", "md", "docx"),
        "A deck of findings": save(dtviz.report("bank", **reader), "report/findings", "pptx"),
    }
    rows = [f"| {name} | {files} |" for name, files in (documents | figures).items()]
    lines = [
        "# Gallery",
        "",
        "`python scripts/gallery.py` rebuilds this folder. `dtviz datasets` gives the credit for each table.",
        "",
        "| What | Files |",
        "|---|---|",
        *rows,
    ]
    (OUTPUTS / "README.md").write_text("\n".join(lines) + "\n", "utf-8")
    editor_picture.main()
    for page in PAGES:
        illustrate(page)


if __name__ == "__main__":
    main()
