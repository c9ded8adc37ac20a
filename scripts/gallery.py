"""Rebuilds the gallery in outputs/: python scripts/gallery.py"""

import shutil
from pathlib import Path

import dtviz
from dtviz.documents.writers.pdf import page_pictures

OUTPUTS = Path(__file__).parent.parent / "outputs"
THEMES = ("default", "textbook", "print", "dark")
THEMED = ("pdf", "svg", "html", "pptx", "tex", "dot", "mmd")
GAIN_SLIDE, PLANE_SLIDE = 13, 26  # for the READMEs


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
    chinese, cart = dtviz.slides("watermelon"), dtviz.slides("iris", algorithm="cart")
    for deck, slide, name in ((chinese, GAIN_SLIDE, "slide.zh.png"), (cart, PLANE_SLIDE, "slide.png")):
        (OUTPUTS / name).write_bytes(page_pictures(deck.laid_out, 100)[slide - 1])
    documents = {
        "A lecture on ID3, in Chinese": save(chinese, "slides/watermelon", "pdf", "pptx"),
        "A lecture on ID3, in English": save(dtviz.slides("weather"), "slides/weather", "pdf", "pptx", "tex"),
        "A lecture on CART": save(cart, "slides/cart", "pdf"),
        "An exam": exam("exam/exam"),
        "Its key": exam("exam/key", answers=True),
        "A report": save(dtviz.report("bank"), "report/bank", "html", "pdf", "md", "docx"),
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


if __name__ == "__main__":
    main()
