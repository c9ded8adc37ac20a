"""A quiz for a course's site, whose answers are numbers and choices: as a Moodle bank, or as QTI 1.2 for Canvas."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from markupsafe import Markup

from dtviz.diagram.content.formatting import fixed
from dtviz.documents.math import mathml
from dtviz.documents.model import Block, Illustration, Paragraph, spans_of
from dtviz.export.templating import fill

_TABLE = '<table border="1" cellpadding="5" style="border-collapse: collapse; margin-bottom: 1em">'


class Answer(NamedTuple):
    """What one mark is given for: the place of the `right` one among `choices`, or else a number.

    `key` is the same for the same thing in every variant.
    """

    key: str
    label: str
    right: Decimal
    tolerance: Decimal = Decimal(0)
    choices: tuple[str, ...] = ()


def number_answer(key: str, label: str, value: float, tolerance: float, decimals: int) -> Answer:
    return Answer(key, label, Decimal(fixed(value, decimals)), Decimal(f"{tolerance:.3g}") + 0)


def choice_answer(key: str, label: str, choices: Sequence[str], right: int) -> Answer:
    return Answer(key, label, Decimal(right), choices=tuple(choices))


@dataclass(frozen=True)
class QuizPart:
    """Some answers, and the `working` that is shown as feedback.

    `asked` follows the earlier parts, and does not give their answers away. `asked_alone` needs none of them.
    """

    asked: tuple[Block, ...]
    asked_alone: tuple[Block, ...]
    answers: tuple[Answer, ...]
    working: tuple[Block, ...]


@dataclass(frozen=True)
class Quiz:
    """One variant. `task` gives the table and the rules."""

    name: str
    task: tuple[Block, ...]
    parts: tuple[QuizPart, ...]


def moodle_bank(title: str, variants: Sequence[Quiz]) -> str:
    """A category with a cloze question for each variant."""
    questions = []
    for quiz in _with_the_same_answers(variants):
        text, feedback = [_html(quiz.task)], []
        for part in quiz.parts:
            gaps = (f"<p>{_as_text(each.label)} {_gap(each)}</p>" for each in part.answers)
            text += ["<hr>", _html(part.asked), *gaps]
            feedback += ["<hr>", _html((*part.asked_alone[:1], *part.working))]
        questions.append({"name": quiz.name, "text": "\n".join(text), "feedback": "\n".join(feedback[1:])})
    return _filled("moodle.xml", title=title, questions=questions)


def qti_package(title: str, variants: Sequence[Quiz]) -> bytes:
    """A group for each answer, from which Canvas draws one variant's question. So each question has its own table."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for quiz in _with_the_same_answers(variants):
        task = _html(quiz.task)
        for part in quiz.parts:
            asked, feedback = _html(part.asked_alone), _html(part.working)
            for answer in part.answers:
                text = f"{task}<hr>{asked}{_html([Paragraph(answer.label, 'strong')])}"
                item = {"name": answer.label.rstrip(":："), "text": text, "answer": answer, "feedback": feedback}
                groups.setdefault(answer.key, []).append(item)
    # Canvas replaces a quiz that it has imported under the same identifier.
    ident = "dtviz" + sha256(repr((title, groups)).encode()).hexdigest()[:24]
    files = {"imsmanifest.xml": "imsmanifest.xml", f"{ident}/{ident}.xml": "qti.xml"}
    with ZipFile(package := BytesIO(), "w") as archive:
        for name, template in files.items():
            content = _filled(template, ident=ident, title=title, groups=list(groups.values()))
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return package.getvalue()


def _with_the_same_answers(variants: Sequence[Quiz]) -> list[Quiz]:
    """Leaves out what not every variant asks, so that all are worth the same."""
    shared = set.intersection(*({each.key for part in quiz.parts for each in part.answers} for quiz in variants))

    def parts(quiz: Quiz) -> Iterable[QuizPart]:
        for part in quiz.parts:
            if answers := tuple(each for each in part.answers if each.key in shared and len(each.choices) != 1):
                yield replace(part, answers=answers)

    return [replace(quiz, parts=tuple(parts(quiz))) for quiz in variants]


def _gap(answer: Answer) -> str:
    if not answer.choices:
        return f"{{1:NM:={answer.right:f}:{answer.tolerance:f}}}"
    # Moodle decodes the entities of a choice once, and then shows it as HTML.
    choices = [_as_text(each).replace("&", "&amp;") or "&nbsp;" for each in answer.choices]
    return "{1:MCV:" + "~".join("=" * (place == answer.right) + each for place, each in enumerate(choices)) + "}"


def _as_text(text: str) -> str:
    """With an entity for each character that means something in HTML or in a cloze gap."""
    return re.sub(r'[&<>"~#{}\\=%]', lambda found: f"&#{ord(found[0])};", text)


def _html(blocks: Iterable[Block]) -> str:
    """With no picture and no style sheet, which the sites would not keep, and no brace that could open a gap."""
    values = {"spans": spans_of, "maths": lambda line: Markup(mathml(line) + " &emsp; ")}
    shown = [each for each in blocks if not isinstance(each, Illustration)]
    html = fill('{% include "document/blocks.html" %}', {**values, "blocks": shown})
    html = html.replace("<table>", _TABLE).replace('<p class="strong">', '<p style="font-weight: bold">')
    return html.replace("{", "&#123;").replace("}", "&#125;")


def _filled(template: str, **values: Any) -> str:
    return fill(f'{{% include "quiz/{template}" %}}', values)
