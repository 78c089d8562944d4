"""Builds the atlas that ships in kgtrace/graph/atlas.

    python -m scripts.atlas.build EHR_FOLDER OUT

EHR_FOLDER holds `meps-years` and `olmsted`; docs/atlas.md says where they come from. The people of the default test
split, and in the survey their whole households, are left out, so that they can test the atlas.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import kgtrace
from kgtrace.api.mining import mined
from kgtrace.cohort.cases import sample_visits, split_of
from kgtrace.epidemiology.mining import Study
from kgtrace.epidemiology.provenance import stamp_of
from kgtrace.graph.merge import merge_sources
from kgtrace.graph.sources import Source
from kgtrace.settings import Sampling
from scripts.atlas.written import SOURCE, drugs_and_features, written_contents

MEPS = Study("MEPS 2017-2023", "people in US households", "in the next year", has_horizon=False, is_yearly=True)
OLMSTED = Study(
    "Olmsted County",
    "adults in Minnesota with fatty liver disease, and their matched controls",
    "within 5 years",
    has_horizon=True,
)


def household(patient_id: str) -> str:
    return patient_id[:-3]


def households_with(split: str, patient_ids: Iterable[str]) -> set[str]:
    return {household(patient) for patient in patient_ids if split_of(0, patient) == split}


def of_meps(folder: Path) -> Source:
    cohort = kgtrace.load_cohort(folder / "meps-years/conditions.csv.gz")
    unseen = households_with("test", cohort.index["patient_id"].unique())
    visits = [visit for visit in sample_visits(cohort, Sampling()) if household(visit.patient_id) not in unseen]
    return Source(MEPS.source, "graph", mined(cohort, visits, MEPS, stamp_of(cohort, "train", 0)))


def of_olmsted(folder: Path) -> Source:
    design = {"people": folder / "olmsted/people.csv.gz", "at": "2005-01-01", "horizon": 1826, "with_": "measurements"}
    cohort = kgtrace.load_cohort(folder / "olmsted/events.csv.gz", **design)
    visits = [visit for visit in sample_visits(cohort, Sampling()) if visit.split != "test"]
    return Source(OLMSTED.source, "graph", mined(cohort, visits, OLMSTED, stamp_of(cohort, "train", 0)))


def written() -> list[Source]:
    return [Source(SOURCE, "graph", contents) for contents in (written_contents(), drugs_and_features())]


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    summary = merge_sources([*written(), of_meps(data), of_olmsted(data)], out)
    print(f"{out} has {summary.nodes:,} nodes and {summary.edges:,} edges.")
