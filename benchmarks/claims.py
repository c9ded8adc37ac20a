"""Whether what a report claims holds on new people and later dates: `python -m benchmarks.claims`.

Each kind of table is simulated with several seeds. The report's figure for unseen rows is set beside what its tree
scores on fresh rows: those of other people, or of the year after the table's two years.
"""

import argparse
import logging
from datetime import date, timedelta
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score

import dtviz
from dtviz.learn.evaluation import ranking_of

NOISE_TABLES = 100


def outcome(signal, dice, as_classes: bool):
    if as_classes:
        return np.where(signal + dice.logistic(size=len(signal)) > 0, "yes", "no")
    return signal + dice.normal(size=len(signal))


def people(dice, is_fresh: bool, as_classes: bool, effect: float):
    """Ten visits of each person. Age and height tell people apart, and each has a level of their own."""
    person = np.repeat(np.arange(1_000 if is_fresh else 150), 10)
    age, height = (dice.integers(low, high, person[-1] + 1)[person] for low, high in ((20, 80), (150, 200)))
    dose, level = dice.uniform(0, 10, len(person)).round(1), dice.normal(0, 1.5, person[-1] + 1)[person]
    y = outcome(level + effect * ((age - 50) / 20 + (dose - 5) / 4), dice, as_classes)
    return {"patient_id": 1_000 + 7 * person, "age": age, "height": height, "dose": dose, "y": y}


def dated(dice, is_fresh: bool, as_classes: bool, trend: float = 0, season: float = 0):
    days = dice.integers(730, 1_095, 4_000) if is_fresh else dice.integers(730, size=1_500)
    dates = [date(2022, 4, 1) + timedelta(int(day)) for day in days]
    is_summer, size = np.isin([each.month for each in dates], (6, 7, 8)), dice.uniform(0, 10, len(days)).round(1)
    y = outcome(trend * (days / 365 - 1.5) + season * (is_summer - 0.25) + (size - 5) / 3, dice, as_classes)
    return {"day": dates, "size": size, "shop": dice.choice(list("pqrs"), len(days)), "y": y}


def claimed_and_true(make, seed: int, as_classes: bool) -> tuple[float, float]:
    dice = np.random.default_rng(seed)
    report, fresh = dtviz.report(make(dice, False, as_classes)), make(dice, True, as_classes)
    predicted = dtviz.predict(report.tree, fresh)
    if not as_classes:
        return report.evaluation.errors.r2, predicted.r2
    chances = predicted.probabilities[:, predicted.labels.index("yes")]
    return ranking_of(report.evaluation, "yes").auc, roc_auc_score(fresh["y"] == "yes", chances)


def noise(seed: int):
    """Of 120 to 3,000 rows and 2 to 11 columns. The target is a number, two classes or three."""
    dice = np.random.default_rng(seed)
    rows, columns = dice.choice([120, 300, 1_000, 3_000]), {}
    for number in range(dice.integers(2, 12)):
        categories = list("pqrstuvw")[: dice.integers(2, 9)]
        columns[f"x{number}"] = dice.normal(size=rows).round(2) if number % 2 else dice.choice(categories, rows)
    shares = [None, [0.5, 0.5, 0], [0.9, 0.1, 0], [0.5, 0.3, 0.2]][seed % 4]
    return columns | {"y": dice.choice(["red", "green", "blue"], rows, p=shares) if shares else dice.normal(size=rows)}


def one_cause(seed: int):
    """A table of noise with one more column, which is all that its target depends on."""
    columns, dice = noise(seed), np.random.default_rng(seed + NOISE_TABLES)
    is_member = dice.random(len(columns.pop("y"))) < 0.4
    return columns | {"member": is_member, "y": outcome(2.0 * is_member - 1, dice, as_classes=seed % 2 == 1)}


SIMULATIONS = {
    "People, nothing to learn": partial(people, effect=0),
    "People, two real causes": partial(people, effect=1),
    "A trend": partial(dated, trend=1),
    "A season": partial(dated, season=2),
    "A trend and a season": partial(dated, trend=1, season=2),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.claims", description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(parser.parse_args().seeds)
    logging.disable(logging.WARNING)
    print("| Claimed / on fresh rows | AUC | R² |\n|---|---|---|")
    for name, make in SIMULATIONS.items():
        means = (np.mean([claimed_and_true(make, seed, each) for seed in seeds], axis=0) for each in (True, False))
        print(f"| {name} | {' | '.join(f'{claimed:.3f} / {true:.3f}' for claimed, true in means)} |", flush=True)
    tables = range(NOISE_TABLES)
    roots = sum(len(dtviz.fit(noise(seed))) == 1 for seed in tables)
    print(f"\nOf {NOISE_TABLES} tables of noise, {roots} give a bare root.")
    exact = sum(
        len(tree := dtviz.fit(one_cause(seed))) == 3 and tree.nodes[0]["feature"] == "member" for seed in tables
    )
    print(f"With one real cause added, {exact} give that one split and no other.")


if __name__ == "__main__":
    main()
