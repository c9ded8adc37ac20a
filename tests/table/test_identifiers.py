"""Columns that tell people or things apart, and the groups that they make."""

import numpy as np
import pytest

import dtviz
from dtviz.table.match import read_matching


def table_with(name, values, repeats=6, **options):
    """Each value in that many rows, spread through the table."""
    cells = values * repeats
    rows = range(len(cells))
    return dtviz.read_table({"x": [n % 3 / 2 for n in rows], name: cells, "y": [n % 2 for n in rows]}, **options)


@pytest.mark.parametrize("repeats", [1, 6])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Name", "Zbigniew|Thandiwe|Quill"),
        ("patientID", "17|4|250"),
        ("CUSTOMER_NAME", "Acme|Globex|Initech"),
        ("Subject", "1|2|3"),
        ("sales rep", "Alice Okafor|Tom Berg|Yusuf Kaya"),
        ("Mobile", "555-0134|555-0199|555-0111"),
        ("Home address", "Flat 2, Rose House|The Mill, Stroud|1 The Green"),
        ("学号", "2021001|2021017|2022004"),
        ("客户名称", "华为|小米|联想"),
        ("who", "Alice Okafor|Tom Berg|Yusuf Kaya|Maria Silva"),
        ("who", "Okafor, Alice|Berg, Tom|Kaya, Yusuf"),
        ("经手", "王芳|李建国|欧阳修|张伟"),
        ("reply to", "a@example.com|b@example.org|c@example.com"),
        ("daytime", "+44 7700 900123|(020) 7946 0018|202-555-0143"),
        ("备用", "15900001234|13800002201|18600009876|13900004321|15000007777"),
        ("ref", "11010519491231002X|440524188001010014|110101199003074514"),
        ("ref", "P4400000|P4400037|P4400074"),
        ("What is your name? (optional)", "Zbigniew|Thandiwe|Quill"),
        ("3、您的手机号码是？", "13848139224|15900001234"),
        ("Customer No.", "10234|10877|11902"),
        ("Customer", "CUST-001|CUST-002|CUST-003"),
        ("Doctor", "Kowal|Moyo|Tanaka|Berg|Quill|Okafor"),
        ("invoice", "|".join(str(900 + 37 * n) for n in range(25))),
        ("Subj", "BR|WJ|KK"),
        ("Tree", "|".join(f"O1T{n:02}" for n in range(25))),
        ("villnum", "|".join(str(3 * n) for n in range(25))),
        ("assigned to", "J. Smith|A. Patel|M. Garcia"),
        ("who", "john smith|mary jones|tom lee"),
        ("销售", "小王|老刘|李**|张*明"),
        ("from", "10.199.221.156|10.4.8.15|10.16.23.42"),
        ("车辆", "京A12925|沪B7K301|粤C00417"),
        ("where", "12 Mill Road|3 High Street|221b Baker St"),
    ],
)
def test_an_identifier_is_known_by_its_name_or_its_content(name, cells, repeats):
    assert [(each.name, each.reason) for each in table_with(name, cells.split("|"), repeats).left_out] == [
        (name, "identifier")
    ]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("phone", "yes|no"),
        ("phone", "iPhone 15|Pixel 8|Galaxy S24"),
        ("email", "0|1"),
        ("address", "1|4|12|30"),
        ("address", "U|R"),
        ("customer", "new|returning|VIP"),
        ("owner", "0|1|3"),
        ("owner", "First Owner|Second Owner|Third Owner"),
        ("region", "N. America|S. America|Europe"),
        ("员工(人)", "|".join(str(70 * n) for n in range(30))),
        ("staff", "|".join(str(n * n // 9 + n) for n in range(25))),
        ("branch", "|".join(str(n * n // 9 + n) for n in range(25))),
        ("Lot", "|".join(str(4000 + 370 * n) for n in range(25))),
        ("volume", "14789300|13058517|13228541|21662609"),
        ("subject", "Maths|English|Art"),
        ("plan_id", "1|2|3"),
        ("country name", "France|Peru|Japan"),
        ("paid", "|".join(str(7 * n) for n in range(30))),
        ("NO", "|".join(str(7 * n) for n in range(30))),
        ("Quarter", "Q42010|Q12011|Q22011"),
        ("state", "Georgia|Virginia|New York|Ohio"),
        ("学历", "高中|本科|硕士|博士"),
        ("城市", "郑州|苏州|武汉|沈阳|徐州"),
        ("opened", "20240105|20240211|20240320|20240402|20240530"),
        ("revenue", "12345678|23456789|34567891|45678912|56789123"),
    ],
)
def test_a_feature_that_resembles_one_is_kept(name, cells):
    assert name in table_with(name, cells.split("|")).columns


def test_a_few_classes_may_be_headed_name():
    assert (
        len(dtviz.read_table({"x": [1.5, 2, 3] * 4, "Name": ["setosa", "virginica", "other"] * 4}).target.values) == 3
    )


@pytest.mark.parametrize(
    ("name", "cells"),
    [("Doctor", ["Kowal", "Moyo", "Tanaka", "Berg", "Quill", "Okafor"]), ("Subject", [*range(1, 10)])],
)
def test_a_few_people_in_the_last_column_are_not_taken_for_classes(name, cells):
    with pytest.raises(dtviz.TableError, match="looks like names or identifiers"):
        dtviz.read_table({"x": [1.5, 2, 3] * len(cells), name: cells * 3})


def test_only_serial_numbers_label_the_rows():
    assert table_with("id", ["D3", "D1", "D7"], 1).row_label(0) == "D3"
    assert table_with("id", ["1035", "1406", "1220"], 1).row_label(0) == "1"


def test_numbered_blocks_are_subjects_unless_they_are_a_measure():
    blocks = np.repeat(np.arange(1, 13), 3).tolist()
    assert table_with("mare", blocks, 1).group_count == 12
    assert "week" in table_with("week", blocks, 1).columns


def test_a_few_numbered_firms_are_known_by_their_blocks():
    assert "firm" not in table_with("firm", np.repeat(np.arange(1, 7), 15).tolist(), 1).columns


@pytest.mark.parametrize("rows_each", [1, 3])
def test_a_few_numbered_workers_may_be_listed_once_for_each_machine(rows_each):
    assert "Worker" not in table_with("Worker", np.repeat(np.arange(1, 7), rows_each).tolist(), 3).columns


def test_days_before_an_event_number_no_rows():
    assert "day" in table_with("day", list(range(-60, 0, 2)), 1).columns


PEOPLE = [f"p{n}" for n in range(12)]


def test_a_repeating_identifier_makes_groups():
    table = table_with("patient_id", [*PEOPLE, "P0 ", None], 3)
    assert (table.group_column, table.group_count) == ("patient_id", 12 + 3)  # a row with no id is on its own
    assert table.groups[0] == table.groups[12] == table.groups[14] != table.groups[1]
    assert table.take(np.array([0, 1, 14])).group_count == 2
    assert table_with("patient_id", PEOPLE, ignore="patient_id").group_count == 12
    for other in (table_with("patient_id", PEOPLE, keep="patient_id"), table_with("first_name", PEOPLE)):
        assert other.groups is None


def test_groups_can_be_given():
    table = table_with("ward", list("abc"), group="ward")
    assert (table.group_count, list(table.columns), table.left_out[0].reason) == (3, ["x"], "group")
    assert table_with("ward", list("abc"), 2, group=[1, 1, 1, 1, 2, 2]).groups.tolist() == [0, 0, 0, 0, 1, 1]
    with pytest.raises(dtviz.OptionError, match="both group and target"):
        table_with("ward", list("abc"), group="y", target="y")


def test_rows_to_test_on_are_grouped_alike():
    table = table_with("patient_id", PEOPLE)
    test = read_matching({"x": [0, 1, 0.5], "patient_id": ["q", "r", "q"], "y": [0, 1, 1]}, table)
    assert (test.group_column, test.groups.tolist()) == ("patient_id", [0, 1, 0])
