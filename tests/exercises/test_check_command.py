import shutil

import pytest
from plain_id3 import read_rows

import dtviz
from support import PROJECT

RIGHT = (
    "{'outlook': {'sunny': {'humidity': {'high': 'no', 'normal': 'yes'}}, 'overcast': 'yes',\n"
    "             'rainy': {'windy': {False: 'yes', True: 'no'}}}}\n"
)


@pytest.fixture
def answers(tmp_path):
    (folder := tmp_path / "answers").mkdir()
    (folder / "a.txt").write_text(RIGHT, "utf-16")  # as PowerShell's > writes it
    (folder / "b.txt").write_bytes(b"\x89PNG\0\xff")
    (folder / "c.txt").write_text("{'humidity': {'high': 'no', 'normal': 'yes'}}")
    return folder


@pytest.mark.parametrize("named", [["answers/*.txt"], ["answers"], ["answers/a.txt", "answers/?.txt"]])
def test_one_unreadable_answer_does_not_stop_the_rest(cli, answers, named):
    status, out, err = cli("check", *named, "--data", "weather")
    verdicts = [line.split(".txt ", 1)[-1] for line in out.splitlines()]
    assert status == 0 and verdicts[0] == "(100%): Correct." and verdicts[1].startswith("(0%): Unreadable.")
    assert verdicts[2] == "(0%): Wrong: at the root, humidity gains 0.152; outlook gains 0.247."
    assert [line.split(",")[0] for line in verdicts[3:]] == [
        f"    Wrong: where humidity = {each}" for each in ("high", "normal")
    ]
    assert err.endswith("1 of 3 correct, 1 wrong, 0 unfinished, 1 unreadable. The mean score is 33%.\n")


def test_marks_keep_a_files_name_as_text(cli, answers, tmp_path):
    (tmp_path / "=1+1.txt").write_text(RIGHT)
    for _ in range(2):  # the second run must not take the first one's marks for an answer
        assert (
            cli("check", "=1+1.txt", "answers", "gone.txt", "--data", "weather", "-o", "answers/marks.csv").status == 0
        )
    marks = read_rows(answers / "marks.csv")
    assert marks[0] == {"answer": "'=1+1.txt", "score": "1", "correct": "true", "message": "Correct."}
    assert [row["correct"] for row in marks[1:]] == ["true", "false", "false", "false"]


def test_a_wildcard_may_match_the_table(cli, tmp_path):
    shutil.copy(PROJECT / "datasets/watermelon.txt", "melons.txt")
    assert cli("draw", "melons.txt", "--format", "dict", "-o", "张三.txt").status == 0
    assert cli("check", "*.txt", "--data", "melons.txt").out == "张三.txt (100%): 正确。\n"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["gone.txt"], "There is no file 'gone.txt'"),
        (["*.dict"], "holds no answers"),
        (["answers", "-o", "marks.pdf"], "names no format"),
        (["answers", "-o", "weather.csv"], "also an input"),
        (["answers", "--prune", "post"], "needs held-out rows"),
    ],
)
def test_bad_input_gets_one_error(cli, answers, arguments, said):
    shutil.copy(PROJECT / "datasets/weather.csv", "weather.csv")
    status, out, err = cli("check", *arguments, "--data", "weather.csv")
    assert (status, out, len(err.splitlines())) == (1, "", 1) and said in err


def test_a_file_may_hold_a_single_leaf(cli, tmp_path):
    (tmp_path / "leaf.txt").write_text("yes\n")
    assert cli("check", "leaf.txt", "--data", "weather", "--max-depth", 0).out == "leaf.txt (100%): Correct.\n"


def test_one_run_marks_every_variant_of_an_exam(cli, tmp_path):
    trees = [dtviz.to_dict(dtviz.id3(table)) for table in dtviz.worksheet("weather", variants=3, seed=7).tables]
    outline = dtviz.to_outline(dtviz.from_dict(trees[1]))
    handed_in = {"a.txt": trees[2], "b-exam-2.txt": trees[1], "c.txt": f"Exam 3, variant 1\n{outline}"}
    for name, answer in handed_in.items():
        (tmp_path / name).write_text(str(answer))
    assert cli("check", "*.txt", "--data", "weather", "--variants", 3, "--seed", 7, "-o", "marks.csv").status == 0
    marks = read_rows(tmp_path / "marks.csv")
    assert [(row["variant"], row["correct"]) for row in marks] == [("3", "true"), ("2", "true"), ("1", "false")]
    assert marks[0]["message"] == "Correct. It states no variant, and fits variant 3 best."
    assert "The tree would be right for variant 2." in marks[2]["message"]
