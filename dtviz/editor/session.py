"""One person's steering: its history, its files, and the reply to each message from the page."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import networkx as nx
from jinja2.utils import htmlsafe_json_dumps

import dtviz
from dtviz.bundled import template_path
from dtviz.diagram.content.language import Language
from dtviz.diagram.content.wording import Wording
from dtviz.diagram.style import Style
from dtviz.documents.reports.options import REPORT_SUFFIXES
from dtviz.editor.overview import Picture, Scoreboard, Unseen
from dtviz.editor.panel import NodePanel
from dtviz.errors import DtvizError, OptionError, OutputError, log, unknown
from dtviz.export.formats import SUFFIXES
from dtviz.export.html import css_colors
from dtviz.files import check_writable, read_text, user_path, write_files
from dtviz.graphics.fonts import Fonts
from dtviz.graphics.theme import load_theme
from dtviz.importers.sources import source_of
from dtviz.learn.options import LearnOptions
from dtviz.learn.sampling import hold_out
from dtviz.learn.training import learn
from dtviz.learn.tree_data import with_data
from dtviz.options import given_options, pick
from dtviz.steering import Steering
from dtviz.table.match import read_matching
from dtviz.table.options import ReadOptions
from dtviz.tree.walk import is_leaf

Reply = dict[str, Any]

# Each heading of the Export menu, with its suffixes and their names.
_MENU = {
    "figure": {".pdf": "PDF", ".svg": "SVG", ".png": "PNG", ".pptx": "PowerPoint", ".html": "HTML"},
    "report": {".pdf": "PDF", ".docx": "Word", ".html": "HTML"},
    "deck": {".pptx": "PowerPoint"},
    "rules": {".sql": "SQL", ".py": "Python", ".xlsx": "Excel"},
}
_CHOICES = {kind + suffix: (kind, suffix) for kind, names in _MENU.items() for suffix in names}
_STEPS = ("split", "collapse", "grow", "name", "round", "text", "undo", "redo", "reload")
_QUESTIONS = ("open", "watch", "redraw", "score", "choose", "try", "export")
# The files of the page's script, by their folder under templates/.
_SCRIPTS = {"html": ("elements", "geometry"), "editor": ("controls", "tree", "cut", "panel", "page")}
_HELD_OUT = "# Made without the rows of "


@dataclass(frozen=True)
class Exports:
    """Makes the Export menu's files as the command line would, from a tree and the user's `data` and `test`."""

    data: Any
    style: Style
    test: Any = None
    reading: Mapping[str, Any] = field(default_factory=dict)

    def menu(self, words: Language) -> list[dict[str, Any]]:
        return [
            {"title": words(f"editor.{kind}"), "formats": [{"id": kind + each, "label": names[each]} for each in names]}
            for kind, names in _MENU.items()
        ]

    def file(self, tree: Any, stem: str, choice: str) -> tuple[str, bytes]:
        """The name and the content of one of the menu's files. `tree` is a graph or its file."""
        if choice not in _CHOICES:
            raise OptionError(unknown("export", choice, _CHOICES))
        kind, suffix = _CHOICES[choice]
        if kind in ("report", "deck"):
            look = {name: getattr(self.style, name) for name in given_options(self.style)}
            report = dtviz.report(tree, data=self.data, test=self.test, **{**self.reading, **look})
            return f"{stem}-{kind}{suffix}", report.render(REPORT_SUFFIXES[suffix])
        counted, table = with_data(source_of(tree).tree(), self.data, **self.reading)
        return stem + suffix, dtviz.draw(counted, self.style, data=table).render(SUFFIXES[suffix])


@dataclass(frozen=True)
class _Message:
    """What the page sends. `revision` is that of the tree it shows, and `room` the points that its picture may take.

    `at` is a threshold, text as typed, or lists of the codes of categories.
    """

    action: str
    revision: int | None = None
    node: int = 0
    feature: str | None = None
    at: float | str | list[list[int]] | None = None
    text: str = ""
    format: str = ""
    room: float = 500
    overwrite: bool = False

    @classmethod
    def of(cls, sent: dict[str, Any]) -> "_Message":
        kinds: dict[str, Any] = {**cls.__annotations__, "at": int | float | str | list | None, "room": int | float}
        if "action" not in sent or not all(isinstance(value, kinds.get(name, ())) for name, value in sent.items()):
            raise OptionError("That is no message of this editor's. Load the page again.")
        if sent["action"] not in (*_STEPS, *_QUESTIONS):
            raise OptionError(unknown("action", sent["action"], (*_STEPS, *_QUESTIONS)))
        return cls(**sent)


class OutlineFile:
    """The file that each step is saved to, and what it held when we last read or wrote it.

    The comments at its top are kept. One of them may record the rows that its tree was made without.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.known = self.read()
        self._held_out = ""

    def hold_out(self, options: str, is_new_tree: bool) -> bool:
        """Whether the tree has never met the rows that these options hold out. If so, the file will record that."""
        record = f"{_HELD_OUT}{options}"
        self._held_out = record if is_new_tree or record in (self.known or "").splitlines() else ""
        return bool(self._held_out)

    def read(self) -> str | None:
        return read_text(self.path) if self.path.exists() else None

    @property
    def has_changed(self) -> bool:
        """Whether saving would lose someone else's work."""
        return self.read() not in (self.known, None)

    def write(self, text: str) -> None:
        top = takewhile(lambda line: line.startswith("#"), (self.known or "").splitlines())
        comments = [*(line for line in top if not line.startswith(_HELD_OUT)), self._held_out]
        text = "".join(f"{line}\n" for line in comments if line) + text
        write_files({self.path: text.encode("utf-8", "replace")})
        self.known = self.read()


class Session:
    """Answers the page. `automatic` is the tree to compare with, if it is learnt already. `name` is the table's."""

    def __init__(
        self,
        editor: Steering,
        exports: Exports,
        unseen: Unseen | None = None,
        file: OutlineFile | None = None,
        automatic: nx.DiGraph | None = None,
        name: str = "",
    ) -> None:
        automatic = automatic or learn(editor.table, editor.options)
        wording = Wording(automatic, exports.style, editor.table)
        # The language must not change with the tree.
        self._style: Style = replace(exports.style, lang=wording.words.lang)
        self.words, self._theme = wording.words, load_theme(str(self._style.theme))
        self._fonts = Fonts(self._style.font)
        self._exports, self.file, self.name = exports, file, name or editor.table.name
        self._scores = Scoreboard(automatic, editor.table, unseen, wording)
        self._history, self._place, self._revision = [editor], 0, 0
        self._panel: NodePanel | None = None

    @property
    def editor(self) -> Steering:
        return self._history[self._place]

    def script(self) -> str:
        """A JavaScript module that defines `EditorPage`, for the local page and a notebook alike."""
        setup = {
            "lang": self.words.lang,
            "colors": css_colors(self._theme),
            "exports": self._exports.menu(self.words),
            "words": self.words.under("editor.page"),
        }
        files = (template_path(folder, f"{name}.js") for folder, names in _SCRIPTS.items() for name in names)
        sources = (each.read_text("utf-8") for each in files)
        return "\n".join([f"const setup = {htmlsafe_json_dumps(setup)};", "const { words } = setup;", *sources])

    def save_if_new(self) -> None:
        if self.file and not self.file.read():
            self.file.write(self.editor.outline)

    def reply_to(self, sent: dict[str, Any]) -> Reply:
        """The parts of the page to draw again, or a `problem`. A step that fails changes nothing."""
        try:
            message = _Message.of(sent)
            if message.revision != self._revision:
                # The page's numbers for the nodes may now stand for others.
                note = "step_dropped" if message.action in _STEPS else "other_tab"
                told = {} if message.revision is None else {"note": self.words(f"editor.{note}")}
                return self._whole_page(_Message("open", room=message.room)) | told
            touches_file = message.action in (*_STEPS, "export") and message.action != "reload"
            if touches_file and self.file and not message.overwrite and self.file.has_changed:
                return {"conflict": self.words("editor.file_changed", file=self.file.path.name)}
            return self._step(message) if message.action in _STEPS else self._answer(message)
        except DtvizError as error:
            return {"problem": str(error)}

    def _answer(self, message: _Message) -> Reply:
        match message.action:
            case "open":
                return self._whole_page(message)
            case "redraw":
                return {"tree": self._tree_part(message)}
            case "score":
                return {"scores": self._scores.of(self.editor, self._history[self._place - 1] if self._place else None)}
            case "choose":
                return self._panel_of(message.node).parts(message.feature)
            case "try":
                return {"trial": self._panel_of(message.node).trial(message.feature, message.at)}
            case "export":
                return {"file": self._export(message)}
        return {}

    def _step(self, message: _Message) -> Reply:
        history, place, note = self._history, self._place, ""
        if message.action in ("undo", "redo"):
            place = min(max(place + (1 if message.action == "redo" else -1), 0), len(history) - 1)
        elif (stepped := self._stepped(message)).outline != self.editor.outline:
            history, place = [*history[: place + 1], stepped], place + 1
        elif message.action != "reload":
            is_stuck = message.action == "grow" and is_leaf(stepped.tree, message.node)
            note = self.words("editor.nothing_to_grow" if is_stuck else "editor.unchanged")
        picture = Picture(history[place], self._style, self._fonts)
        if self.file and message.action == "reload":
            self.file.known = self.file.read()
        elif self.file and (place != self._place or message.overwrite):
            self.file.write(history[place].outline)
        node = picture.node_like(self._picture, message.node)
        self._revision += place != self._place
        self._history, self._place, self._picture, self._panel = history, place, picture, None
        return self._whole_page(_Message(message.action, node=node, room=message.room)) | {"note": note}

    def _stepped(self, message: _Message) -> Steering:
        editor, node = self.editor, message.node
        match message.action:
            case "split":
                feature = message.feature or ""
                return editor.split(node, feature, self._panel_of(node).in_editors_terms(feature, message.at))
            case "collapse":
                return editor.collapse(node)
            case "grow":
                return editor.grow(node)
            case "name":
                return editor.name(node, message.text)
            case "round":
                return editor.round()
            case "reload":
                return editor.with_outline(read_text(self.file.path)) if self.file else editor
        return editor.with_outline(message.text)

    @cached_property
    def _picture(self) -> Picture:
        return Picture(self.editor, self._style, self._fonts)

    def _panel_of(self, node: int) -> NodePanel:
        """The last is kept, since a moving cut asks about the same rows many times."""
        if self._panel is None or self._panel.node != node:
            self._panel = NodePanel(self.editor, self._picture.describer, node)
        return self._panel

    def _whole_page(self, message: _Message) -> Reply:
        return {"tree": self._tree_part(message), **self._panel_of(message.node).parts(None)}

    def _tree_part(self, message: _Message) -> Reply:
        picture, wording = self._picture, self._picture.describer.wording
        saved = self.words("editor.saved", file=self.file.path.name) if self.file else ""
        return {
            "revision": self._revision,
            "name": self.name,
            "facts": wording.join(filter(None, [wording.target, *self._scores.rows_used(), saved]), "facts"),
            "outline": self.editor.outline,
            "isTyped": message.action == "text",
            "canUndo": self._place > 0,
            "canRedo": self._place < len(self._history) - 1,
            **picture.part(message.room),
        }

    def _export(self, message: _Message) -> Reply:
        self.save_if_new()
        if self.file and message.overwrite:
            self.file.write(self.editor.outline)
        tree, stem = (self.file.path, self.file.path.stem) if self.file else (self.editor.tree, self.name)
        name, content = self._exports.file(tree, stem, message.format)
        return {"name": name, "content": b64encode(content).decode()}


def open_session(
    source: str,
    data: str | None,
    index: int | None,
    path: Path,
    test: str | None,
    holdout: float | None,
    options: dict[str, Any],
) -> Session:
    """Opens a table's automatic tree, a given tree, or the tree that `path` already holds."""
    style, reading, learning = Style(**pick(Style, options)), pick(ReadOptions, options), pick(LearnOptions, options)
    file, is_table = OutlineFile(path), source_of(source, reading.get("encoding")).kind == "table"
    if is_table:
        check_writable(path, [source])
    if is_table and data is None and file.known:
        log.info(f"Going on from the tree in {path}. To start afresh, give -o another name.")
        source, data, is_table = str(path), source, False
    elif file.known and not (user_path(source).is_file() and path.samefile(user_path(source))):
        raise OutputError(f"Will not overwrite {path}. To go on from it, give it as SOURCE; or give -o another name.")
    if is_table and data is None and index is None:
        editor, table = None, dtviz.read_table(source, **reading)
    else:
        editor = dtviz.edit(source, data=data, index=index, **reading, **learning)
        table = editor.table
    unseen = Unseen(read_matching(test, table, **reading), Path(test).name) if test else None
    if holdout is not None:
        table, held = (sample.of(table) for sample in hold_out(table, holdout, learning.get("seed")))
        is_unseen = file.hold_out(f"--holdout {holdout:g} --seed {learning.get('seed') or 0}", editor is None)
        editor = editor and dtviz.edit(source, data=table, index=index, **learning)
        unseen = Unseen(held, perhaps_seen=not is_unseen)
    automatic = None
    if editor is None:
        editor = dtviz.edit(table, **learning)
        automatic = editor.tree
    exports = Exports(data or source, style, test, reading)
    return Session(editor, exports, unseen, file, automatic, Path(data or source).name)
