import numpy as np
import pytest

import dtviz
from support import reference


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (path := tmp_path / "t.csv").write_text(text, "utf-8")
        return dtviz.read_table(path, **options)

    return read_text


@pytest.fixture
def column(read):
    """One feature with these cells, each twice so that it is no identifier."""
    return lambda cells, **options: read(
        "x;y\n" + "".join(f"{cell};c\n" for cell in cells.split("|") * 2), **options
    ).features[0]


def test_spellings_merge_but_codes_stay_apart(column, caplog):
    assert column("Yes|yes|yes|YES|No").values == ("yes", "No")
    assert column("male|male|ｍａｌｅ|male.|other").values == ("male", "other")
    assert column("Yes|yes|No", keep_case=True).values == ("Yes", "yes", "No")
    assert column("AA|Aa|aa").values == ("AA", "Aa", "aa")
    assert "short codes" in caplog.text


def test_what_is_missing(column, read):
    assert column("EU|NA|None|?|").values == ("EU", "NA", "None")
    assert column("EU|NA|?", missing="EU").values == ("NA", "?")
    numbers, words = read("n,w,y\n1.5,EU,a\nNA,NA,b\n2.5,EU,a\n7,US,b\n").features
    assert numbers.missing.tolist() == words.missing.tolist() == [False, True, False, False]
    assert read("x,y\na,b\nc,\nd,?\n").rows_without_class == 2


@pytest.mark.parametrize(
    ("cells", "options", "kind"),
    [
        ("5|1|3", {}, "number"),
        ("0|1", {}, "category"),
        ("007|012|100", {}, "category"),
        ("5%|1%|3%", {}, "percent"),
        ("2024-03-01|2023-12-31|2024-01-15", {}, "date"),
        ("5|1|3", {"categorical": "x"}, "category"),
        ("0|1", {"numeric": "x"}, "number"),
    ],
)
def test_kinds(column, cells, options, kind):
    assert column(cells, **options).kind == kind


def test_dates_split_in_time_order_and_show_as_dates(read):
    table = read("day,y\n31/12/2023,a\n02/01/2024,b\n15/11/2023,a\n20/02/2024,b\n")
    assert dtviz.to_dict(dtviz.id3(table)) == {"day": {"<= 2024-01-01": "a", "> 2024-01-01": "b"}}


def test_an_ambiguous_date_is_named(column, caplog):
    assert np.diff(column("01/02/2024|01/03/2024|01/04/2024", date_order="mdy").numbers[:3]).tolist() == [1, 1]
    column("01/02/2024|01/03/2024|01/04/2024")
    assert "ambiguous" in caplog.text and "date_order='mdy'" in caplog.text


def test_identifiers(read):
    days = "Day,x,y\n" + "".join(f"D{n},{'ab'[n % 2]},c\n" for n in range(1, 15))
    assert read(days).id_column == "Day"
    assert [each.name for each in read(days, keep="Day").features] == ["Day", "x"]
    titanic = dtviz.read_table(reference("data/titanic.csv"), target="Survived")
    assert [each.name for each in titanic.features] == ["Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,x\n2,y,z\n3,x\n", "Line 3 has too many cells"),
        ("a,a,b\n1,2,x\n", "both named 'a'"),
        ("a,b\n" + "".join(f"{n * n},x\n" for n in range(20)) + "ten,y\n", "line 22 has 'ten'"),
        ('a,b\n"x,1\ny,2\n', 'Line 2 has a " that is never closed'),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(dtviz.TableError, match=message):
        read(text)
