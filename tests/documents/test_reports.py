import re
import shlex
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from docx import Document
from markdown_it import MarkdownIt
from sklearn import metrics

import dtviz
from dtviz.documents.reports.writers.markdown import _escape
from dtviz.learn import evaluation
from dtviz.learn.sampling import stratified_folds
from samples import awkward_rows
from support import AWKWARD_LABELS, PROJECT, mermaid_script, office_to_pdf, pdf_text, reference, squeezed

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def section(report, name):
    return next(each for each in report.content().sections if each.name == name).blocks


def summary(report):
    return " ".join(section(report, "summary")[0].texts)


@pytest.mark.parametrize(
    ("table", "format"), [("watermelon", "markdown"), ("penguins", "markdown"), ("weather", "html")]
)
def test_snapshots(table, format, text_snapshot, steady):
    assert steady(dtviz.report(table).render(format).decode()) == text_snapshot


@pytest.mark.parametrize("table", ["penguins", "contact-lenses"])
def test_the_metrics_are_scikit_learns(table):
    report = dtviz.report(table, max_depth=2)
    actual, predicted = report.evaluation.actual, report.evaluation.predicted
    _, accuracies, confusion, per_class, _ = section(report, "quality")
    assert [list(map(int, row[1:])) for row in confusion.rows] == metrics.confusion_matrix(actual, predicted).tolist()
    assert float(accuracies.rows[0][1][:-1]) == pytest.approx(100 * metrics.accuracy_score(actual, predicted), abs=0.05)
    precision, recall, *_ = metrics.precision_recall_fscore_support(actual, predicted, average=None)
    for name, *shown, _ in per_class.rows:
        code = report.evaluation.labels.index(name)
        assert [float(each[:-1]) for each in shown] == pytest.approx(
            [100 * precision[code], 100 * recall[code]], abs=0.05
        )


@pytest.mark.parametrize("options", [{"algorithm": "c45"}, {"prune": "post", "holdout": 0.3}])
def test_each_row_is_predicted_by_a_pruned_tree_that_never_saw_it(options):
    table = dtviz.load_dataset("penguins")
    predicted = dtviz.report(table, **options).evaluation.predicted
    for (training, _), (test, _) in stratified_folds(table, 10):
        tree = dtviz.fit(table.take(training), **options)
        assert predicted[test].tolist() == dtviz.predict(tree, table.take(test)).codes.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_random_labels_are_no_better_than_the_baseline(seed):
    cells = np.random.default_rng(seed).choice(list("abc"), (300, 7))
    text = summary(dtviz.report(cells, columns=list("ABCDEFG"), algorithm="id3"))
    assert "no better than that baseline" in text and "overfits" in text


def test_the_summary_says_what_can_be_trusted():
    assert "clearly better" in summary(dtviz.report("penguins"))
    assert "too small" not in summary(dtviz.report("penguins"))
    assert "too small" in summary(dtviz.report("weather"))


def test_a_test_table():
    report = dtviz.report("watermelon-train", test="watermelon-validation", prefer="脐部")
    assert report.evaluation.accuracy == pytest.approx(3 / 7)
    assert report.evaluation.by_depth[:2] == pytest.approx([3 / 7, 5 / 7])


def test_importance_is_the_share_of_weighted_gain():
    shares = evaluation.importances(dtviz.id3("weather"))
    assert shares == pytest.approx({"outlook": 0.246750 / 0.940286, "humidity": 0.368790, "windy": 0.368790}, abs=1e-5)


def test_nothing_private_gets_into_a_report():
    report = dtviz.report(source := reference("data/titanic.csv"), "Survived", max_depth=3)
    texts = [report.render(format).decode() for format in ("html", "markdown")]
    texts += [Document(BytesIO(report.render("docx"))).element.xml, dtviz.draw(report.tree).render("json").decode()]
    for text in texts:
        text = re.sub(r"base64,[\w+/=]+", "", text)
        assert [each for each in ("Braund", "PC 17599", "C123", str(source.parent)) if each in text] == []


def test_the_command_makes_the_same_report(cli):
    Path("my data.csv").write_bytes((PROJECT / "datasets" / "penguins.csv").read_bytes())
    options = {
        "algorithm": "c45",
        "prune": False,
        "ignore": ["year", "sex"],
        "rename": {"island": "the isle"},
        "seed": 3,
    }
    first = dtviz.report("my data.csv", **options).render("markdown").decode()
    assert cli(*shlex.split(first.splitlines()[-2])[1:]).status == 0
    assert Path("report.md").read_text("utf-8") == first


def test_awkward_labels_appear_as_typed(page, tmp_path):
    rows, labels = awkward_rows()
    dtviz.report(rows).save(*(tmp_path / f"r.{suffix}" for suffix in ("html", "md", "pdf", "docx")))
    (tmp_path / "md.html").write_text(MARKDOWN.render((tmp_path / "r.md").read_text("utf-8")), "utf-8-sig")
    texts = [pdf_text(tmp_path / "r.pdf"), pdf_text(office_to_pdf(tmp_path / "r.docx"))]
    for name in ("r.html", "md.html"):
        page.goto((tmp_path / name).as_uri())
        texts.append(" ".join(page.locator("td, th").all_inner_texts()))
    for text in texts:
        assert [label for label in labels if squeezed(label) not in squeezed(text)] == []


@pytest.mark.parametrize(
    "label", [each for each in AWKWARD_LABELS if each and "\n" not in each] + ["_a_", "- a", "~~a~~"]
)
def test_markdown_reads_any_label_as_text(label):
    _, inline, _ = MARKDOWN.parse(_escape(label))
    assert [(each.type, each.content) for each in inline.children] == [("text", label)]


def test_mermaid_draws_the_markdowns_charts(page):
    charts = [
        each.content
        for each in MARKDOWN.parse(dtviz.report("watermelon").render("markdown").decode())
        if each.info == "mermaid"
    ]
    page.add_script_tag(path=mermaid_script())
    tree, plot = (page.evaluate("async source => (await mermaid.render('m', source)).svg", each) for each in charts)
    assert "纹理" in tree and "深度" in plot


def test_word_has_real_styles():
    document = Document(BytesIO(dtviz.report("weather", page="letter").render("docx")))
    styles = [paragraph.style.name for paragraph in document.paragraphs]
    assert (styles[0], styles.count("Heading 1"), styles.count("Caption")) == ("Title", 7, 10)
    assert (len(document.tables), len(document.inline_shapes)) == (7, 3)
    assert document.sections[0].page_width.inches == 8.5


def test_own_templates(tmp_path):
    def made(name, format, source=None):
        if source:
            (tmp_path / name).write_text(source)
        return dtviz.report("weather", title="a*b", template=tmp_path / name).render(format)

    assert made("t.md", "markdown", "Mine: {{ report.title }}") == b"Mine: a\\*b"
    assert made("t.html", "html", "<h1>{{ report.sections[0].heading }}</h1>") == b"<h1>Summary</h1>"
    assert made("t.typ", "pdf", "#json(bytes(sys.inputs.data)).report.title").startswith(b"%PDF")
    own = Document()
    own.sections[0].header.paragraphs[0].text = "Our letterhead"
    own.add_paragraph("old text")
    own.save(tmp_path / "t.docx")
    document = Document(BytesIO(made("t.docx", "docx")))
    assert (document.sections[0].header.paragraphs[0].text, document.paragraphs[0].text) == ("Our letterhead", "a*b")
    for name, format, source in (
        ("t.md", "markdown", "{{ nothing }}"),
        ("t.html", "html", "{% if %}"),
        ("t.typ", "pdf", "#nothing"),
    ):
        with pytest.raises(dtviz.OutputError, match="template"):
            made(name, format, source)


def test_a_question_with_no_gain_of_its_own_is_still_used():
    report = dtviz.report([{"a": a, "b": b, "xor": a != b} for a in "01" for b in "01"] * 3)
    assert [row[1] for row in section(report, "data")[2].rows[1:]] == ["used by the tree"] * 2
    assert "Taken alone" not in summary(report)
