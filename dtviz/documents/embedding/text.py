"""Markers in Markdown, Quarto, LaTeX and Typst. A filled one is a pair of comments, with its recipe in a third."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from dtviz.documents.embedding.contents import TYPED_MARKER, Contents, Part, alternative_text, marker_of, part_for
from dtviz.documents.embedding.recipes import marker_in
from dtviz.documents.model import runs_of
from dtviz.documents.writers import markdown
from dtviz.errors import OutputError, log
from dtviz.export.pictures import mermaid
from dtviz.graphics.backends import latex
from dtviz.graphics.backends.svg import svg_text
from dtviz.graphics.backends.typst import typeset_scenes

# The room on a page whose size is not known, in points. A narrower column scales the picture down.
_WIDTH, _HEIGHT = 430.0, 540.0
# An article's own narrow column, in the points of a table's usual text.
_LATEX_WIDTH = 380.0
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)", re.DOTALL)
_VERBATIM = re.compile(r"\s*\\(begin|end)\{(verbatim|lstlisting|minted|comment)\*?\}")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class _Block(NamedTuple):
    """The lines for a place, and the picture in a file of its own that they name."""

    lines: list[str]
    picture: bytes | None = None


class _Language(NamedTuple):
    """What opens and closes a comment, the suffix of a linked picture, and the writer, which takes that file's name."""

    opening: str
    closing: str
    picture_suffix: str
    write: Callable[[Part, Contents, str], _Block]

    def comment(self, text: str) -> str:
        return f"{self.opening} {text} {self.closing}".rstrip()

    def comment_in(self, line: str) -> str:
        text = line.strip().removeprefix("\ufeff")
        is_comment = text.startswith(self.opening) and text.endswith(self.closing)
        return text.removeprefix(self.opening).removesuffix(self.closing).strip() if is_comment else ""


class _Place(NamedTuple):
    """From its first line to its last. A typed marker is only one."""

    marker: str
    first: int
    last: int


class TextHost:
    """A text file with markers. Every byte outside them stays, and line ends and indent follow the marker's."""

    advice = "Type {marker} on a line of its own, where the tree goes."

    def __init__(self, path: Path, content: bytes) -> None:
        self._path, self._pictures = path, dict[Path, bytes]()
        self._language = _LANGUAGES.get(path.suffix.lower(), _LANGUAGES[".md"])
        self.takes_mermaid = self._language.picture_suffix == ".svg"
        try:
            self._lines = _LINE.findall(content.decode())
        except UnicodeError:
            raise OutputError(
                f"{path} is not UTF-8 text, nor a .docx or .pptx file. Save it as one of those."
            ) from None

    @property
    def markers(self) -> list[str]:
        return [place.marker for place in self._places()]

    @property
    def recipes(self) -> dict[str, str]:
        texts = [text for place in self._places() if (text := self._recipe_at(place))]
        return {marker_in(text): text for text in reversed(texts)}

    def fill(self, contents: Contents, recipe: str | None) -> bool:
        is_stale = False
        for place in reversed(self._places()):
            if part := part_for(place.marker, contents.name):
                is_stale |= self._fill(place, part, contents, recipe)
        return is_stale

    def files(self) -> dict[Path, bytes]:
        return {self._path: "".join(self._lines).encode(), **self._pictures}

    def _fill(self, place: _Place, part: Part, contents: Contents, recipe: str | None) -> bool:
        language, opening, closing = self._language, self._lines[place.first], self._lines[place.last]
        name = re.sub(r"[^\w-]+", "-", f"{self._path.stem}-{contents.name}") + language.picture_suffix
        block = language.write(part, contents, name)
        old = self._lines[place.first + 1 + bool(self._recipe_at(place)) : place.last]
        is_stale = [line.strip() for line in old] != [line.strip() for line in block.lines]
        if block.picture is not None:
            is_stale |= self._add_picture(self._path.with_name(name), block.picture)
            self._note_missing_package()
        lead = opening[: len(opening) - len(opening.lstrip("\ufeff \t"))]
        end = _line_end(opening) or _line_end(self._lines[0]) or "\n"
        if place.first == place.last:
            closing = lead.lstrip("\ufeff") + language.comment(f"/dtviz:{place.marker}") + _line_end(opening)
            opening = lead + language.comment(f"dtviz:{place.marker}") + end
        lines = [*([language.comment(f"dtviz {recipe}")] if recipe else []), *block.lines]
        inside = [(lead.lstrip("\ufeff") + line if line else "") + end for line in lines]
        self._lines[place.first : place.last + 1] = [opening, *inside, closing]
        return is_stale

    def _add_picture(self, path: Path, picture: bytes) -> bool:
        """Returns whether the file is stale. One that no place links to yet is the user's own."""
        current = path.read_bytes() if path.is_file() and not path.is_symlink() else None
        is_ours = any(path.name in line for each in self._places() for line in self._lines[each.first : each.last])
        if path.is_symlink() or (current not in (None, picture) and not is_ours):
            raise OutputError(f"The picture for {self._path} would replace {path}. Move that file, or rename it.")
        self._pictures[path] = picture
        return current != picture

    def _note_missing_package(self) -> None:
        text = "".join(self._lines)
        if "\\documentclass" in text and not re.search(r"graphic[sx]|tikz|pgf|beamer", text.split("\\begin{doc")[0]):
            log.warning(f"The picture needs \\usepackage{{graphicx}} in {self._path}.")

    def _recipe_at(self, place: _Place) -> str:
        comment = self._language.comment_in(self._lines[place.first + 1]) if place.last > place.first + 1 else ""
        return comment.removeprefix("dtviz ") if comment.startswith("dtviz {") else ""

    def _places(self) -> list[_Place]:
        places, opened = [], None
        for index, line in _outside_examples(self._lines):
            comment = self._language.comment_in(line)
            if opened and comment == f"/dtviz:{opened.marker}":
                places.append(opened._replace(last=index))
                opened = None
            elif comment.startswith(("dtviz:", "/dtviz:")):
                if opened or comment.startswith("/"):
                    raise self._unpaired(opened.marker if opened else comment.removeprefix("/dtviz:"))
                opened = _Place(comment.removeprefix("dtviz:"), index, index)
            elif not opened and (typed := TYPED_MARKER.fullmatch(line.strip().removeprefix("\ufeff"))):
                places.append(_Place(marker_of(typed), index, index))
        if opened:
            raise self._unpaired(opened.marker)
        return places

    def _unpaired(self, marker: str) -> OutputError:
        first, last = (self._language.comment(f"{slash}dtviz:{marker}") for slash in ("", "/"))
        return OutputError(f"In {self._path}, the lines {first} and {last} must come as a pair. Add the missing one.")


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _outside_examples(lines: list[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines, except those in a code fence or a verbatim environment, where a marker is only shown."""
    fence = ""
    for index, line in enumerate(lines):
        if (verbatim := _VERBATIM.match(line)) and fence in ("", "verbatim"):
            fence = "verbatim" if verbatim[1] == "begin" else ""
        elif mark := _FENCE.match(line):
            if not fence and "`" not in mark[2]:
                fence = mark[1]
            elif fence and mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
        elif not fence:
            yield index, line


def _markdown(part: Part, contents: Contents, picture: str) -> _Block:
    def text(words: str, bold: bool = False) -> str:
        # With a space after the stars, or they would not close after Chinese punctuation.
        runs = ((markdown.escape(each.strip()), is_bold) for each, is_bold in runs_of(words, bold) if each.strip())
        return " ".join(f"**{each}**" if is_bold else each for each, is_bold in runs)

    if part == "summary":
        return _Block(["", *(f"- {text(each)}" for each in contents.summary), ""])
    if part == "groups":
        table = contents.groups
        header, *rows = table.lines
        # Pandoc sizes the columns of a wide table by their dashes.
        dashes = ("-" * max(round(each / 5), 3) for each in table.shared_widths(_WIDTH))
        rule = "|".join(each + ":" * (align == "r") for each, align in zip(dashes, table.aligns, strict=True))
        cells = [[text(cell) for cell, _ in header], *([text(*cell) for cell in row] for row in rows)]
        lines = [f"| {' | '.join(row)} |" for row in cells]
        return _Block(["", lines[0], f"|{rule}|", *lines[1:], ""])
    if not contents.linked:
        return _Block(mermaid.write_fenced(contents.drawing).splitlines())
    scene = contents.drawing.whole()
    return _Block(["", f"![{markdown.escape(scene.title)}]({picture})", ""], svg_text(scene).encode())


def _quarto(part: Part, contents: Contents, picture: str) -> _Block:
    block = _markdown(part, contents, picture)
    return _Block(["", "```{mermaid}", *block.lines[1:], ""]) if block.lines[0] == "```mermaid" else block


def _latex(part: Part, contents: Contents, picture: str) -> _Block:
    """LaTeX that needs no package but graphicx, and no font encoding."""

    def text(words: str, bold: bool = False) -> str:
        runs = ((latex.escape(each, contents.drawing.fonts), is_bold) for each, is_bold in runs_of(words, bold))
        written = "".join(f"\\textbf{{{each}}}" if is_bold else each for each, is_bold in runs)
        return written.replace("\\textquotedbl{}", "\\texttt{\\char34}")

    if part == "summary":
        return _Block([r"\begin{itemize}", *(f"\\item{{}}{text(each)}" for each in contents.summary), r"\end{itemize}"])
    if part == "groups":
        table = contents.groups
        shares = (each / _LATEX_WIDTH - 0.0005 for each in table.shared_widths(_LATEX_WIDTH))
        widths = (f"p{{\\dimexpr{each:.3f}\\linewidth-2\\tabcolsep\\relax}}" for each in shares)
        sides = [r"\raggedleft" if align == "r" else r"\raggedright" for align in table.aligns]
        header, *rows = (
            " & ".join(f"{side}{{}}{text(*cell)}" for side, cell in zip(sides, line, strict=True)) + r"\tabularnewline"
            for line in table.lines
        )
        opening = r"{\par\noindent\footnotesize\tabcolsep=3pt\def\arraystretch{1.3}"
        opening += rf"\begin{{tabular}}{{{''.join(widths)}}}"
        return _Block([opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}\par}"])
    fitted = r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
    pdf = typeset_scenes([contents.scene(_WIDTH, _HEIGHT)], "pdf")[0]
    return _Block([f"{fitted}{{\\includegraphics{{{picture}}}}}"], pdf)


def _typst(part: Part, contents: Contents, picture: str) -> _Block:
    """All text is in strings, where no character is markup."""

    def string(words: str) -> str:
        return json.dumps("".join(each for each in words if each >= " " or each == "\n"), ensure_ascii=False)

    def text(words: str, bold: bool = False) -> str:
        runs = runs_of(words, bold)
        return " + ".join(f"strong({string(each)})" if is_bold else string(each) for each, is_bold in runs)

    if part == "summary":
        return _Block(["#list(", *(f"  {text(each)}," for each in contents.summary), ")"])
    if part == "groups":
        table = contents.groups
        header, *rows = (", ".join(text(*cell) for cell in line) for line in table.lines)
        widths = "".join(f"{each:.0f}fr, " for each in table.shared_widths(_WIDTH))
        sides = "".join("right, " if align == "r" else "left, " for align in table.aligns)
        opening = f"#text(size: 0.85em, table(columns: ({widths}), align: ({sides}),"
        return _Block([opening, f"  table.header({header}),", *(f"  {row}," for row in rows), "))"])
    scene = contents.scene(_WIDTH, _HEIGHT)
    line = f"#image({string(picture)}, alt: {string(alternative_text(scene))})"
    return _Block([line], typeset_scenes([scene], "pdf")[0])


_LANGUAGES = {
    ".md": _Language("<!--", "-->", ".svg", _markdown),
    ".qmd": _Language("<!--", "-->", ".svg", _quarto),
    ".tex": _Language("%", "", ".pdf", _latex),
    ".typ": _Language("//", "", ".pdf", _typst),
}
