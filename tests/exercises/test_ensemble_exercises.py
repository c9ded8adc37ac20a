"""Exams on ensembles, solved from the printed sheet alone."""

import re
from collections import Counter
from math import exp, log
from xml.etree import ElementTree

import pytest

import dtviz
from dtviz.documents.exercises.worksheet import table_csv


def given(sheet, name):
    return next(each for each in sheet.sections if each.name == name).blocks[0].texts


def rows_of(table):
    header, *lines = (line.split(",") for line in table_csv(table).decode("utf-8-sig").splitlines())
    return [dict(zip(header, line, strict=True)) for line in lines]


def meets(row, condition):
    name, values = re.fullmatch(r"(\w+) (?:=|is) (.*)", condition).groups()
    return row[name] in re.split(", | or ", values)


def leaves_in(text):
    return re.split(r"\s·\s", text.partition(": ")[2])


def solved(**options):
    """For each variant: its rows, its sheet, and each number that the quiz wants, within its tolerance."""
    exam = dtviz.worksheet("weather", variants=4, **options)
    texts = ElementTree.fromstring(exam.render("moodle")).findall("*/questiontext/text")
    for table, sheet, text in zip(exam.tables, exam.sheets, texts, strict=True):
        gaps = re.findall(r"NM:=(.*?):(.*?)\}", text.text)
        yield rows_of(table), sheet, [pytest.approx(float(right), abs=float(slack)) for right, slack in gaps]


def test_a_student_who_rounds_each_step_of_adaboost_earns_every_mark():
    for rows, sheet, wanted in solved(ensemble="adaboost"):
        weights, votes, found = [round(1 / len(rows), 4)] * len(rows), [Counter() for _ in rows], []
        for tree in given(sheet, "trees"):
            leaves = dict(leaf.split(" → ") for leaf in leaves_in(tree))
            assert len(set(leaves.values())) == 2
            said = [next(label for where, label in leaves.items() if meets(row, where)) for row in rows]
            wrong = [label != row["play"] for label, row in zip(said, rows, strict=True)]
            error = sum(weight for weight, is_wrong in zip(weights, wrong, strict=True) if is_wrong)
            alpha = round(log((1 - error) / error) / 2, 4)
            scaled = [each * exp(alpha if is_wrong else -alpha) for each, is_wrong in zip(weights, wrong, strict=True)]
            weights = [round(each / sum(scaled), 4) for each in scaled]
            found += [error, alpha, weights[wrong.index(True)]]
            for vote, label in zip(votes, said, strict=True):
                vote[label] += alpha
        misses = sum(vote.most_common(1)[0][0] != row["play"] for vote, row in zip(votes, rows, strict=True))
        assert [*found, misses / len(rows)] == wanted and len(wanted) == 10


def test_a_student_who_rounds_each_step_of_boosting_earns_every_mark():
    for rows, sheet, wanted in solved(ensemble="boosting"):
        truth = [float(row["play"]) for row in rows]
        found = [round(sum(truth) / len(rows), 3)]
        residuals = [each - found[0] for each in truth]
        for tree in given(sheet, "trees"):
            for where in leaves_in(tree):
                inside = [place for place, row in enumerate(rows) if meets(row, where)]
                found.append(round(sum(residuals[place] for place in inside) / len(inside), 3))
                for place in inside:
                    residuals[place] = round(residuals[place] - found[-1] / 2, 3)
            found.append(residuals[0])
        assert [*found, sum(each**2 for each in residuals) / len(rows)] == wanted


def test_the_variants_of_a_forest_have_their_own_draws_and_trees_that_tell_rows_apart():
    exam = dtviz.worksheet("watermelon", ensemble="forest", variants=3, lang="en")
    draws = {given(sheet, "samples") for sheet in exam.sheets}
    assert len(draws) == 3 and all("Its root may use only" in text for each in draws for text in each)
    assert all(len(set(tree.predictions)) == 2 for each in exam.exercises for tree in each.ensemble.ensemble.members)


def test_the_bagged_trees_differ_so_that_there_is_something_to_vote_on():
    (exercise,) = dtviz.worksheet("weather", ensemble="bagging").exercises
    assert len({tuple(tree.predictions) for tree in exercise.ensemble.ensemble.members}) == 3
