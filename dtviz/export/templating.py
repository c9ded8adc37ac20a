"""Filling in Jinja templates. A user's own template runs in Jinja's sandbox."""

from collections.abc import Callable
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from dtviz.bundled import template_path
from dtviz.errors import OutputError


def fill(source: str, values: dict[str, Any], escape: Callable[[Any], Any] | None = None) -> str:
    """Fills in a template, which may include the bundled ones. Values are escaped as HTML, or else by `escape`."""
    environment = SandboxedEnvironment(
        loader=FileSystemLoader(template_path()),
        autoescape=escape is None,
        finalize=escape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    try:
        return environment.from_string(source).render(values)
    except TemplateSyntaxError as error:
        raise OutputError(f"The template has a mistake at line {error.lineno}: {error.message}. Fix it.") from None
    except Exception as error:  # a template's expressions can raise anything
        raise OutputError(f"The template cannot be filled in: {error}. Fix it.") from None
