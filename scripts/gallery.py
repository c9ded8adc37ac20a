"""Rebuilds the gallery in outputs/: python scripts/gallery.py"""

from pathlib import Path

import dtviz

OUTPUTS = Path(__file__).parent.parent / "outputs"
THEMES = ("default", "textbook", "print", "dark")
THEMED = ("pdf", "svg", "html", "pptx", "tex", "dot", "mmd")


def save(output, name, *suffixes):
    """Returns a Markdown link to each file."""
    (OUTPUTS / name).parent.mkdir(parents=True, exist_ok=True)
    output.save(*(OUTPUTS / f"{name}.{suffix}" for suffix in suffixes))
    return " · ".join(f"[{suffix}]({name}.{suffix})" for suffix in suffixes)


def shown(figure, name, *suffixes):
    save(figure, name, "png")
    return f'<img src="{name}.png" width="380" alt="{name}"><br>{save(figure, name, *suffixes)}'


def main():
    melons, weather, penguins = dtviz.id3("watermelon"), dtviz.id3("weather"), dtviz.c45("penguins")
    figures = {
        "The watermelon table": shown(
            dtviz.draw(melons), "watermelon", "pdf", "svg", "html", "txt", "rules", "dict", "json", "graphml"
        ),
        "Three classes": shown(dtviz.draw(dtviz.id3("contact-lenses")), "contact-lenses", "pdf"),
        "`--highlight 8`": shown(dtviz.draw(melons, data="watermelon", highlight="8"), "highlight", "pdf"),
        "C4.5, `--show +histogram --levels 3`": shown(
            dtviz.draw(penguins, data="penguins", show="+histogram", levels=3), "histograms", "pdf"
        ),
    }
    figures |= {
        f"`--theme {theme}`": shown(dtviz.draw(weather, theme=theme), f"themes/{theme}", *THEMED) for theme in THEMES
    }
    documents = {
        "Slides, in Chinese": save(dtviz.slides("watermelon"), "slides/watermelon", "pdf", "pptx"),
        "Slides, in English": save(dtviz.slides("weather"), "slides/weather", "pdf", "pptx", "tex"),
        "A worksheet": save(dtviz.worksheet("watermelon"), "slides/worksheet", "pdf"),
        "Its answers": save(dtviz.worksheet("watermelon", answers=True), "slides/answers", "pdf"),
        "A report": save(dtviz.report("penguins", algorithm="c45"), "report/penguins", "html", "pdf", "md", "docx"),
    }
    rows = [f"| {name} | {links} |" for name, links in (documents | figures).items()]
    lines = [
        "# Gallery",
        "",
        "`python scripts/gallery.py` rebuilds this folder.",
        "",
        "| What | Files |",
        "|---|---|",
        *rows,
    ]
    (OUTPUTS / "README.md").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
