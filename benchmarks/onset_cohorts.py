"""The three cohorts on which new onset of many diseases is measured, each with its targets and its people."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import kgtrace
from benchmarks.measure import DATA
from kgtrace.cohort.cases import IndexVisit, draw_order, sample_visits
from kgtrace.cohort.codes import title_of
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.targets import Target, load_targets, target_from
from kgtrace.risk.pairs import Pairs
from kgtrace.settings import Sampling
from scripts.atlas.build import household, households_with

EHR = DATA / "ehr"
FEWEST_ONSETS = 25
# From here on, ICD-9 has symptoms, injuries and complications of care.
_AFTER_DISEASES = "780"


@dataclass
class Study:
    name: str
    cohort: Cohort
    targets: list[Target]
    training: list[IndexVisit]
    test: list[IndexVisit]

    def drawn(self, size: int | None, seed: int) -> list[IndexVisit]:
        """As `--train-size` and `--seed` draw them."""
        return sorted(self.training, key=lambda v: draw_order(seed, v.patient_id, v.visit_id))[:size]

    def pairs(self, visits: list[IndexVisit]) -> Pairs:
        return Pairs.of(self.cohort, visits, self.targets, True)


def by_category(name: str, file: str) -> Study:
    cohort = kgtrace.load_cohort(EHR / file)
    visits = sample_visits(cohort, Sampling())
    categories = sorted({code[:3] for system, code in cohort.vocabulary if system == "icd9"})
    named = {code: title for code in categories if code < _AFTER_DISEASES and (title := title_of("icd9", code))}
    targets = [target_from(code, code, {"name": title.lower(), "icd9": [code]}) for code, title in named.items()]
    study = Study(name, cohort, targets, *([v for v in visits if v.split == split] for split in ("train", "test")))
    test = study.pairs(study.test)
    onsets = np.nansum(test.labels * ~test.had, axis=0)
    study.targets = [target for target, count in zip(targets, onsets, strict=True) if count >= FEWEST_ONSETS]
    return study


def meps_years() -> Study:
    """Its test people are the households that the atlas has not seen."""
    cohort = kgtrace.load_cohort(EHR / "meps-years/conditions.csv.gz")
    visits, unseen = sample_visits(cohort, Sampling()), households_with("test", cohort.index["patient_id"].unique())
    training, test = ([v for v in visits if (household(v.patient_id) in unseen) == side] for side in (False, True))
    return Study("meps-years", cohort, load_targets(EHR / "onset_targets.yaml"), training, test)


STUDIES: dict[str, Callable[[], Study]] = {
    "uci": lambda: by_category("uci", "uci-diabetes130/diabetic_data.csv.gz"),
    "meps": lambda: by_category("meps", "meps/conditions.csv.gz"),
    "meps-years": meps_years,
}
