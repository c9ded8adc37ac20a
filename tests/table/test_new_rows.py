"""New rows are read as the tree's own table was, unless they prove otherwise."""

import json
from datetime import date

import pytest

import dtviz
from dtviz.table.match import read_matching

MONTH_FIRST = "d,y|01/15/2024,early|03/25/2024,early|09/14/2024,late|11/30/2024,late"
DECIMAL_COMMA = "w;y|900,5;light|2.500,5;light|10.000,5;heavy|20.000,25;heavy"
NO_HEADER = "1,wet,1.5,stay|2,dry,2.5,go|3,wet,7,stay|4,dry,3,go|5,dry,4,go"


@pytest.fixture
def predicted(file, tmp_path):
    """Learns from one text, saves and loads the tree, and predicts another."""

    def predict(training, new, **options):
        dtviz.save_tree(dtviz.id3(file(training), **options), tmp_path / "t.json")
        return dtviz.predict(
            dtviz.load_tree(tmp_path / "t.json"), file(new, "new.csv") if isinstance(new, str) else new
        )

    return predict


def test_rows_that_prove_otherwise_are_believed(predicted, caplog):
    assert predicted(MONTH_FIRST, "d|11/01/2024").classes == ["late"]
    assert "ambiguous" not in caplog.text
    assert predicted(MONTH_FIRST, "d|11/01/2024|25/12/2024").classes == ["early", "late"]
    assert "with the day first. The training table had the month first" in caplog.text
    assert predicted(DECIMAL_COMMA, "w|25.000").classes == ["heavy"]
    assert predicted(DECIMAL_COMMA, "w|25.000|7000.5").classes == ["light", "heavy"]
    assert predicted("w;y|900.5;light|2,500.5;light|20,000.5;heavy", "k;w|a;25,000").classes == ["heavy"]


def test_real_numbers_have_no_decimal_comma(predicted, workbook):
    assert predicted(DECIMAL_COMMA, workbook([["w"], [25.125]])).classes == ["light"]
    assert predicted(DECIMAL_COMMA, {"w": [25.125, 3]}).classes == ["light", "light"]


def test_a_percentage_in_a_sheet_is_a_fraction(predicted, workbook):
    assert predicted("off,y|5%,p|10%,p|30%,q", workbook([["off"], [0.2], [0.21]])).classes == ["p", "q"]


def test_one_column_may_hold_commas_and_spaces(predicted):
    assert predicted(DECIMAL_COMMA, "w|1,5|15000,5").classes == ["light", "heavy"]
    assert predicted("sky,y|very wet,stay|quite dry,go", "sky|quite dry|very wet").classes == ["go", "stay"]


def test_missing_words_are_remembered(predicted):
    training = "sex,n,y|m,1.5,p|m,NA,p|f,1.5,q|f,2.5,q|f,7,q|m,7,p"
    assert predicted(training, "sex|NA|m").leaves == [None, 1]
    assert predicted("t,y|1,p|2,p|-999,q|8,q|9,q", "t|-999|?|NA|1", missing=-999).leaves == [None, None, None, 1]


def test_keep_case_is_remembered(predicted):
    assert predicted("x,y|Yes,p|No,q|No,q", "x|yes").classes == ["p"]
    assert predicted("x,y|Yes,p|No,q|No,q", "x|yes", keep_case=True).classes == ["q"]


def test_a_time_zone_is_remembered(predicted):
    training = "t,y|2024-01-01 08:00+08:00,am|2024-01-01 16:00+08:00,pm"
    assert predicted(training, "t|2024-01-01 05:00Z|2024-01-01 03:00Z|2024-01-01 11:00").classes == ["pm", "am", "am"]


def test_future_two_digit_years_are_remembered(predicted):
    soon = [f"15-Mar-{(date.today().year + ahead) % 100:02}" for ahead in (-1, 0, 1, 2, 8)]
    training = "d,y|" + "|".join(f"{day},{label}" for day, label in zip(soon, "ppqq", strict=False))
    assert predicted(training, f"d|{soon[4]}").classes == ["q"]


def test_a_branch_on_a_date_takes_the_whole_day(predicted):
    assert predicted("d,y|2024-01-01,p|2024-01-02,q", "d|2024-01-01 23:00|2024-01-02 00:00").classes == ["p", "q"]


def test_columns_without_a_header_are_remembered(predicted):
    assert predicted(NO_HEADER, "9,wet,2").classes == ["stay"]
    assert predicted(NO_HEADER, "9,wet,2,go|10,dry,2,go", columns="id,sky,heat,plan").accuracy == 0.5
    assert predicted(NO_HEADER, "sky|dry", columns="id,sky,heat,plan").classes == ["go"]
    with pytest.raises(dtviz.TableError, match="2 cells and no header, and the training table had 4"):
        predicted(NO_HEADER, "wet,2")


def test_counts_and_weights_go_into_the_score(predicted):
    training, new = "x,y,k|a,p,3|b,q,2", "x,y,k|a,p,6|a,q,2|b,p,0|b,,"
    counted, weighted = (predicted(training, new, **{option: "k"}) for option in ("count", "weight"))
    assert (counted.classes, counted.scored, counted.accuracy) == (list("ppqq"), 8, 0.75)
    assert (weighted.scored, weighted.accuracy) == (2, 0.75)
    assert predicted(training, "x,y|a,p|a,q", count="k").accuracy == 0.5


def test_a_test_table_is_read_alike(read, file):
    table = read("d;y;k|01/15/2024;early;2|11/30/2024;late;3", count="k", separator=";")
    test = read_matching(file("d;y;k|11/01/2024;late;4|02/12/2024;early;0|Total;;4", "test.csv"), table, separator=";")
    assert (test.samples, test.features[0].numbers.tolist()) == (4, [(date(2024, 11, 1) - date(1970, 1, 1)).days])


def test_validation_and_highlight_are_read_alike(file):
    validation = file("d,y|11/01/2024,late|02/12/2024,early", "validation.csv")
    tree = dtviz.id3(file(MONTH_FIRST), prune="post", validation=validation)
    assert len(tree) == len(dtviz.prune(tree, validation)) == 3
    assert "This row is predicted y = late" in dtviz.draw(tree, highlight="d=11/01/2024").render("text").decode()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("d,y|01/12/2024,early|03/11/2024,early|09/01/2024,late", {"date_order": "mdy"}),
        ("t,y|1,p|2,p|-999,q|8,q|9,q", {"missing": -999}),
        ("x,y,k|Yes,p,3|yes,q,2|Yes,q,1", {"keep_case": True, "count": "k"}),
        (NO_HEADER, {"columns": "id,sky,heat,plan"}),
        ("k,n,y|a,1,0|b,2,1|a,1,0|Total,4,1", {}),
    ],
)
def test_a_saved_tree_reads_its_own_table_again(file, text, options):
    table = dtviz.read_table(path := file(text), **options)
    tree = dtviz.id3(table)
    again, expected = (dtviz.draw(tree, data=data, show="ids").render("text") for data in (path, table))
    assert again == expected


def test_an_empty_column_is_a_warning(predicted, caplog):
    predicted(MONTH_FIRST, {"d": None})
    assert "empty in every row" not in caplog.text
    predicted(MONTH_FIRST, "d,k|,a|?,b")
    assert "Column 'd' is empty in every row" in caplog.text


def test_a_named_target_must_be_there(file):
    with pytest.raises(dtviz.TableError, match="no column 'truth'"):
        dtviz.predict(dtviz.id3("weather"), "weather", target="truth")
    with pytest.raises(dtviz.OptionError, match="only affects the score"):
        dtviz.predict(dtviz.id3(file("x,y|a,p|b,q")), {"x": ["a"], "k": [2]}, weight="k")


def test_what_is_remembered_is_plain_and_checked(file):
    tree = dtviz.id3(file("w;d;y|1,5;01/15/2024;p|NA;02/15/2024;q|7;03/15/2024;q|2;03/15/2024;q"))
    reading = {"missing_words": ["NA"], "decimal": "comma", "date_orders": {"d": "mdy"}}
    reading["shapes"] = {"d": ["00/00/0000"], "w": ["0,0"]}
    assert json.loads(json.dumps(tree.graph["reading"])) == tree.graph["reading"] == reading
    tree.graph["reading"] = {"decimal": "dot"}
    with pytest.raises(dtviz.TreeError, match="bad entry, 'decimal'"):
        dtviz.predict(tree, {"w": 1, "d": None})


def test_a_unit_is_remembered(file):
    tree = dtviz.id3(file("w,y|" + "|".join(f"{50 + 5 * n} kg,{'light' if n < 3 else 'heavy'}" for n in range(6))))
    for rows in ("w|62 kg|63KG", "w|62|63"):
        assert dtviz.predict(tree, file(rows, "new.csv")).classes == ["light", "heavy"]
    with pytest.raises(dtviz.TableError, match="is in lb, and the tree was learnt on kg"):
        dtviz.predict(tree, file("w|130 lbs", "new.csv"))
