import pytest
from plain_id3 import every_tree, post_pruned, read_rows, values_of

import dtviz
from dtviz.tree.walk import depth_of
from support import PROJECT, pdf_text, squeezed


def key_trees(key):
    return [dtviz.to_dict(each.final) for each in key.exercises]


@pytest.mark.parametrize(
    ("name", "file", "count"), [("watermelon", "watermelon.txt", 50), ("weather", "weather.csv", 4)]
)
def test_a_plain_id3_solves_every_variant_with_no_tie(name, file, count, tmp_path):
    original = read_rows(PROJECT / "datasets" / file)
    target = list(original[0])[-1]
    values = {column: set(each) for column, each in values_of(original, None).items() if column != "编号"}
    key = dtviz.worksheet(name, variants=count, seed=7, answers=True)
    key.save(tmp_path / "exam.csv")
    trees = key_trees(key)
    for number, tree in enumerate(trees, 1):
        rows = read_rows(tmp_path / f"exam-{number}.csv")
        assert len(rows) == len(original)
        assert {column: set(each) for column, each in values_of(rows, None).items()} == values
        # Any feature within this margin of the best would count as a tie, and give a second tree.
        assert every_tree(rows, values_of(rows, target), target, margin=0.0499) == [tree]
    assert len(set(map(str, trees))) == count
    assert {depth_of(dtviz.from_dict(tree)) for tree in trees} == {2}
    assert {len(each.nodes) for each in key.exercises} == {3}


def test_the_seed_picks_the_variants_and_more_of_them_keep_the_first():
    def trees(count, seed):
        return key_trees(dtviz.worksheet("watermelon", variants=count, seed=seed))

    first = trees(2, None)
    assert first == trees(3, 0)[:2] != trees(2, 1)


def test_each_variant_has_held_out_rows_that_cut_one_split(tmp_path):
    exam = dtviz.worksheet("watermelon", variants=3, prune="post")
    exam.save(tmp_path / "exam.csv")
    for number, tree in enumerate(key_trees(exam), 1):
        rows, held = (read_rows(tmp_path / f"exam-{number}{part}.csv") for part in ("", "-held-out"))
        (grown,) = every_tree(rows, values_of(rows, "好瓜"), "好瓜")
        assert post_pruned(grown, rows, held, "好瓜") == [tree] != [grown]


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("weather-numeric", {"algorithm": "c45"}),
        ("penguins", {"algorithm": "cart"}),
        ("penguins", {"target": "body_mass_g", "max_depth": 2}),
        ("contact-lenses", {"criterion": "gain-ratio"}),
        ("iris", {"max_depth": 1}),
    ],
)
def test_a_variants_table_marks_its_own_key_and_no_other(data, options, tmp_path):
    exam = dtviz.worksheet(data, variants=2, **options)
    exam.save(tmp_path / "exam.csv")
    marking = {name: value for name, value in options.items() if name != "target"}
    for table in (tmp_path / "exam-1.csv", exam.tables[0]):
        assert [dtviz.check(tree, table, **marking).correct for tree in key_trees(exam)] == [True, False]


def test_the_command_numbers_sheets_and_keys_alike(cli, tmp_path):
    assert cli("worksheet", "weather", "--variants", 2, "-o", "exam.pdf", "-o", "exam.csv").status == 0
    assert cli("worksheet", "weather", "--variants", 2, "--answers", "-o", "key.pdf").status == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        f"{stem}-{number}.{suffix}"
        for number in (1, 2)
        for stem, suffix in [("exam", "pdf"), ("exam", "csv"), ("key", "pdf")]
    }
    rows = "".join(f"{n}{''.join(row.values())}" for n, row in enumerate(read_rows(tmp_path / "exam-2.csv"), 1))
    assert rows in squeezed(pdf_text("exam-2.pdf")) and rows in squeezed(pdf_text("key-2.pdf"))
    assert rows not in squeezed(pdf_text("exam-1.pdf"))


@pytest.mark.parametrize(
    ("table", "arguments", "said"),
    [
        ("a,y\np,x\nq,z\n", ["--variants", 2, "-o", "e.pdf"], "Cannot make --variants 2"),
        ("a,b,y\np,u,x\nq,v,x\n", ["--variants", 2, "-o", "e.pdf"], "Cannot make --variants 2"),
        ("a,b,y\np,u,x\nq,v,z\n", ["-o", "e.csv"], "Add --variants"),
        ("a,b,y\np,u,x\nq,v,z\n", ["--variants", 2, "--format", "pdf"], "a file for each variant"),
    ],
)
def test_one_clear_error_and_no_file(table, arguments, said, cli, tmp_path):
    (tmp_path / "t.csv").write_text(table)
    status, out, err = cli("worksheet", "t.csv", *arguments)
    assert (status, out, len(err.splitlines())) == (1, "", 1) and said in err
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]


def test_a_note_says_how_to_read_a_table_that_would_be_misread(tmp_path, caplog):
    rows = [{"a": a, "size": size, "y": "xz"[a == "p"]} for a in "pqr" for size in ("10.5", "20.5", "30.5")]
    dtviz.worksheet(rows, variants=1, categorical="size").save(tmp_path / "exam.csv")
    assert "Give categorical='size' when you mark" in caplog.text


def test_a_column_with_an_order_keeps_it_among_its_fewer_values():
    (table,) = dtviz.worksheet("bank", algorithm="cart", variants=1).tables
    month = table.columns["month"]
    assert [month.values[code].lower()[:3] for code in month.order] == ["may", "jun", "jul", "aug"]
