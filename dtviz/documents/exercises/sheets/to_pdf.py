"""A sheet as a PDF."""

from typing import Any

from dtviz.bundled import template_path
from dtviz.documents.exercises.sheets.blocks import Equations, KeyPicture, SheetBlock, SheetContent
from dtviz.documents.paper import measure_texts
from dtviz.graphics.backends.typst import scene_data, typeset
from dtviz.graphics.fonts import Fonts


def write(sheet: SheetContent, fonts: Fonts) -> bytes:
    questions = [vars(each) | {"blocks": list(map(_plain, each.blocks))} for each in sheet.questions]
    data = vars(sheet) | {"opening": list(map(_plain, sheet.opening)), "questions": questions}
    measure_texts(data, fonts)
    return typeset(template_path("typst", "worksheet.typ").read_text("utf-8"), data, fonts, maths=True)[0]


def _plain(block: SheetBlock) -> dict[str, Any]:
    if isinstance(block, KeyPicture):
        return {"kind": block.kind, "scene": scene_data(block.scene)}
    if isinstance(block, Equations):
        return {"kind": block.kind, "lines": [[each.pieces for each in line] for line in block.lines]}
    return vars(block)
