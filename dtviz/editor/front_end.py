"""The editor's script, which is the same in the local page and in a notebook."""

from jinja2.utils import htmlsafe_json_dumps

from dtviz.bundled import template_path
from dtviz.editor.session import Session
from dtviz.export.html import css_colors

_SHARED = ("elements", "geometry")
_OWN = ("controls", "tree", "cut", "panel", "page")


def script(session: Session) -> str:
    """A JavaScript module's text, which defines `EditorPage` in the session's language and colours."""
    setup = {
        "lang": session.words.lang,
        "colors": css_colors(session.theme),
        "exports": session.exports.menu(session.words),
        "words": session.words.under("editor.page"),
    }
    files = [*(("html", name) for name in _SHARED), *(("editor", name) for name in _OWN)]
    sources = [template_path(folder, f"{name}.js").read_text("utf-8") for folder, name in files]
    return "\n".join([f"const setup = {htmlsafe_json_dumps(setup)};", "const { words } = setup;", *sources])
