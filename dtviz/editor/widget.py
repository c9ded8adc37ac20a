"""The editor in a notebook."""

from typing import Any

import networkx as nx

from dtviz.bundled import template_path
from dtviz.diagram.style import Style
from dtviz.editor.overview import Unseen
from dtviz.editor.session import Exports, Session
from dtviz.errors import OutputError
from dtviz.steering import Steering
from dtviz.table.match import read_matching

try:
    from anywidget import AnyWidget
except ImportError:
    raise OutputError("Editor.widget needs anywidget. Run: pip install anywidget") from None


class EditorWidget(AnyWidget):
    """Steers a tree by hand. `tree` and `editor` are always the current ones."""

    def __init__(self, editor: Steering, test: Any, style: Style) -> None:
        unseen = None if test is None else Unseen(rows := read_matching(test, editor.table), rows.name)
        self._session = session = Session(editor, Exports(editor.table, style, test), unseen)
        self._esm = session.script() + template_path("editor", "widget.js").read_text("utf-8")
        self._css = template_path("editor", "editor.css").read_text("utf-8")
        super().__init__()
        self.on_msg(self._answer)

    @property
    def editor(self) -> Steering:
        return self._session.editor

    @property
    def tree(self) -> nx.DiGraph:
        return self._session.editor.tree

    def _answer(self, _: object, content: dict[str, Any], buffers: object) -> None:
        self.send({"id": content["id"], "reply": self._session.reply_to(content["message"])})
