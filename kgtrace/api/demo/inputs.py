"""Makes the demo's seeded synthetic cohort from facts.yaml."""

import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import yaml

from kgtrace.files.cache import cache_folder, cached, file_digest, text_digest
from kgtrace.schema import Frozen

PATIENTS = 600
SEED = 0
_FACTS = Path(__file__).with_name("facts.yaml")
_FILE = "synthetic-patients.csv"
# All invented: how much each cause multiplies a rate, and how often coders repeat what is chronic.
_RELATIVE_RISK = 2.2
_CODED_AGAIN = 0.9
_UNSEEN_YEARS = 3
_FIRST_DAY = date(2015, 1, 1)
_BETWEEN_VISITS = timedelta(days=350)


class Condition(Frozen):
    code: str | None = None
    rate: float = 0
    acute: bool = False
    risk_for: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    coded_as: dict[str, str | None] = {}


Facts = dict[str, Condition]


def read_facts() -> Facts:
    return {name: Condition(**fields) for name, fields in yaml.safe_load(_FACTS.read_text("utf-8")).items()}


def demo_patients() -> Path:
    folder = cache_folder("demo") / text_digest(file_digest(_FACTS), file_digest(Path(__file__)))[:8]
    return cached(folder, _write, lambda built: (built / _FILE).resolve(strict=True))


def _write(folder: Path) -> None:
    with (folder / _FILE).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_cohort_rows(read_facts()))


def _cohort_rows(facts: Facts) -> Iterator[list[object]]:
    yield ["patient_id", "visit", "visit_id", "code", "system", "title", "age", "sex"]
    # Only random() is used: Python promises that it alone gives the same numbers in every version.
    draw = random.Random(SEED).random
    causes = {name: [n for n, c in facts.items() if name in (*c.risk_for, *c.causes)] for name in facts}
    for number in range(1, PATIENTS + 1):
        age, sex, ill = 40 + int(draw() * 42), "F" if draw() < 0.5 else "M", set[str]()
        for visit in range(1 - _UNSEEN_YEARS, 3 + int(draw() * 3)):
            before, ill = ill, {name for name in ill if not facts[name].acute}
            for name, condition in facts.items():
                present = sum(cause in before or cause in ill for cause in causes[name])
                if draw() < condition.rate * (age / 60) * _RELATIVE_RISK ** min(present, 3):
                    ill.add(name)
            coded = (_as_coded(name, facts, ill) for name in facts if name in ill and draw() < _CODED_AGAIN)
            for shown in filter(None, coded) if visit > 0 else ():
                row = [facts[shown].code, "icd10", shown.capitalize(), age + visit, sex]
                yield [f"synthetic-{number:03}", _FIRST_DAY + visit * _BETWEEN_VISITS, visit, *row]


def _as_coded(name: str, facts: Facts, ill: set[str]) -> str | None:
    return next((instead for other, instead in facts[name].coded_as.items() if other in ill), name)
