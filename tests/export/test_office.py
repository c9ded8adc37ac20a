"""Every kind of Office file that dtviz writes, checked against the Open XML schemas."""

import re
from importlib.util import find_spec
from io import BytesIO
from zipfile import ZipFile

import pytest

import dtviz
from support import reference, unavailable

# Each is a pattern for the element's path, and a part of the validator's message.
KNOWN_EXCEPTIONS = [
    # The schema for equations is Word's. In a slide, PowerPoint itself styles them with DrawingML's run properties.
    (r"/oMath\[\d+\]/(.*/)?r\[\d+\]$", "Unexpected element 'rPr' found"),
    (r"/oMath\[\d+\]/.*/ctrlPr\[1\]$", "Element 'rPr' is not a valid choice"),
]

COMMANDS = [
    "draw watermelon -o out.pptx",
    "draw penguins --layout table --theme dark -o out.pptx",
    "draw weather --width 15mm -o out.pptx",
    "slides weather -o out.pptx",
    "slides contact-lenses --template TEMPLATES/bands.pptx -o out.pptx",
    "slides weather --template TEMPLATES/links-to-a-slide.pptx -o out.pptx",
    "report weather -o out.docx",
    "report watermelon -o old.docx; report weather --template old.docx -o out.docx",
    "worksheet weather -o out.docx",
    "worksheet watermelon-train --prune post --validation watermelon-validation --answers -o out.docx",
    "draw weather -o tree.json; predict tree.json weather -o out.xlsx",
]


@pytest.fixture
def problems_of():
    if not find_spec("openxml_audit"):
        unavailable("openxml-audit is not installed")
    from openxml_audit import FileFormat, OpenXmlValidator

    def problems(path):
        errors = OpenXmlValidator(FileFormat.MICROSOFT_365, max_errors=0).validate(path).errors
        return [
            f"{error.part_uri} {error.path}: {error.description}"
            for error in errors
            if not any(re.search(where, error.path) and text in error.description for where, text in KNOWN_EXCEPTIONS)
        ]

    return problems


@pytest.mark.parametrize("commands", COMMANDS)
def test_an_office_file_is_valid(commands, problems_of, cli, tmp_path):
    templates = str(reference("../cases/templates")) if "TEMPLATES" in commands else ""
    for command in commands.split("; "):
        outcome = cli(*(word.replace("TEMPLATES", templates) for word in command.split()))
        assert outcome.status == 0, outcome.err
    (path,) = tmp_path.glob("out.*")
    assert problems_of(path) == []
    # The validator checks neither of these.
    with ZipFile(path) as package:
        names = package.namelist()
        assert len(names) == len(set(names))
        slides = b"".join(package.read(name) for name in names if name.startswith("ppt/slides/slide"))
    assert [size for size in map(int, re.findall(rb' sz="(\d+)"', slides)) if not 100 <= size <= 400_000] == []


def test_the_validator_finds_a_misplaced_element(problems_of, tmp_path):
    with (
        ZipFile(BytesIO(dtviz.draw(dtviz.id3("weather")).render("pptx"))) as source,
        ZipFile(path := tmp_path / "broken.pptx", "w") as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<a:p>", b"<a:p><a:rPr/>"))
    assert "Unexpected element 'rPr' found" in problems_of(path)[0]


def test_a_deck_lists_its_notes_master_and_drops_its_template_s_thumbnail(cli):
    cli("slides", "weather", "-o", "deck.pptx")
    with ZipFile("deck.pptx") as package:
        (key,) = re.findall(r'<p:notesMasterId r:id="(\w+)"', package.read("ppt/presentation.xml").decode())
        assert re.search(
            f'Id="{key}" Type="[^"]*/notesMaster"', package.read("ppt/_rels/presentation.xml.rels").decode()
        )
        assert [name for name in package.namelist() if "thumbnail" in name] == []


def test_a_report_does_not_open_in_compatibility_mode(cli):
    cli("report", "weather", "-o", "report.docx")
    with ZipFile("report.docx") as package:
        assert re.search(rb'"compatibilityMode"[^>]*w:val="15"', package.read("word/settings.xml"))
