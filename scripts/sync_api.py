"""Writes each option into the signature and the docstring of every public function that takes it.

An option is declared once, as a dataclass field. A function names its groups of options in its `given(locals(), ...)`
call. Run this after changing either; a test fails until you do. Give file names to update only those.
"""

import ast
import sys
import textwrap
from dataclasses import fields
from importlib import import_module
from pathlib import Path

from dtviz.api.keywords import keyword_defaults
from dtviz.files import FILE_OPTIONS

API = Path(__file__).parent.parent / "dtviz" / "api"
WIDTH = 120


def annotation(field, default) -> str:
    text, choices = field.metadata["annotation"], field.metadata["choices"]
    if not text:
        text = field.type.__name__ if isinstance(field.type, type) else str(field.type)
        text = text.replace("tuple[str, ...]", "str | Sequence[str]")
        if choices and "Sequence" not in text:
            text = text.replace("str", "Literal[" + ", ".join(f'"{each}"' for each in choices) + "]")
        elif field.name in FILE_OPTIONS:
            text = text.replace("str", "PathLike")
    return f"{text} | None" if default is None and "None" not in text and text != "Any" else text


def description(field) -> str:
    text = field.metadata["help"].replace(" Repeats.", "").replace("\\", "\\\\")
    return f"{text} Default: {field.default}." if field.default and not isinstance(field.default, bool) else text


def options_of(function: ast.FunctionDef, names: dict) -> list:
    """The fields that the function takes, each with its default."""
    for call in ast.walk(function):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "given":
            groups = [names[each.id] for each in call.args[1:]]
            keywords = {each.arg: eval(ast.unparse(each.value), names) for each in call.keywords}
            defaults = keyword_defaults(*groups, **keywords)
            named = {each.name: each for group in groups for each in fields(group)}  # two groups may share an option
            return [(each, defaults[name]) for name, each in named.items() if name in defaults]
    return []


def synced_function(function: ast.FunctionDef, source: str, names: dict) -> str | None:
    """The function's signature and docstring. The parameters that its `Args:` explain are its own, and stay."""
    if not (options := options_of(function, names)):
        return None
    docstring = ast.get_source_segment(source, function.body[0])
    before = docstring.split("\n\n    Options:")[0].split("\n\n    Example:")[0]
    example = docstring[docstring.index("\n\n    Example:") :]
    arguments = function.args
    defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults

    def own(parameters, values):
        return [
            ast.get_source_segment(source, each) + (f" = {ast.get_source_segment(source, value)}" if value else "")
            for each, value in zip(parameters, values, strict=True)
            if f"\n        {each.arg}: " in before
        ]

    options = [(each, default) for each, default in options if f"\n        {each.name}: " not in before]
    keywords = [f"{each.name}: {annotation(each, value)} = {value!r}".replace("'", '"') for each, value in options]
    parameters = [*own(arguments.args, defaults), "*", *own(arguments.kwonlyargs, arguments.kw_defaults), *keywords]
    explained = [
        textwrap.fill(f"{each.name}: {description(each)}", WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 12)
        for each, _ in options
    ]
    return (
        f"def {function.name}(\n"
        + "".join(f"    {each},\n" for each in parameters)
        + f") -> {ast.get_source_segment(source, function.returns)}:\n"
        + f"    {before}\n\n    Options:\n"
        + "\n".join(explained)
        + f"{example}\n"
    )


def synced(path: Path) -> str:
    source = path.read_text("utf-8")
    lines, names = source.splitlines(keepends=True), vars(import_module(f"dtviz.api.{path.stem}"))
    for function in reversed(ast.parse(source).body):
        if isinstance(function, ast.FunctionDef) and (text := synced_function(function, source, names)):
            lines[function.lineno - 1 : function.body[0].end_lineno] = [text]
    return "".join(lines)


def modules() -> list[Path]:
    return [path for path in sorted(API.glob("*.py")) if path.stem != "__init__"]


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or modules()):
        path.write_text(synced(path), "utf-8")
