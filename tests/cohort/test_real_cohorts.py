import csv
import gzip

import pytest
import yaml

import kgtrace
from kgtrace.cohort.codes import ccs_prefixes, ccs_whole_codes
from kgtrace.cohort.targets import load_targets


def test_mimic3_demo_has_the_published_counts(shared):
    summary = kgtrace.load_cohort(shared / "ehr" / "mimic3-demo").summary()
    assert (summary.patients, summary.visits, summary.pairs) == (100, 129, 29)


def test_mimic4_demo_has_the_published_counts(mimic4):
    summary = mimic4.summary()
    assert (summary.patients, summary.visits, summary.pairs) == (100, 275, 175)
    found = [summary.positives[key] for key in ("chronic-kidney-disease", "essential-hypertension", "shock")]
    assert found == [55, 52, 12]


def test_icd9_targets_are_harutyunyans_25_phenotypes(shared):
    definitions = yaml.safe_load((shared / "codes" / "hcup_ccs_2015_definitions.yaml").read_text())
    published = {frozenset(group["codes"]) for group in definitions.values() if group["use_in_benchmark"]}
    every_code = {code for group in definitions.values() for code in group["codes"]}
    ours = {frozenset(c for c in every_code if target.matches("icd9", c)) for target in load_targets("all")}
    assert len(ours) == 25
    assert ours == published


def test_icd10_prefixes_give_each_code_its_ccs_category(shared):
    with gzip.open(shared / "codes" / "ccs_dx_icd10cm_2019_1.csv.gz", "rt") as file:
        published = {row[0].strip("' "): int(row[1].strip("' ")) for row in list(csv.reader(file))[1:]}
    categories = {prefix: number for number, prefixes in ccs_prefixes("icd10").items() for prefix in prefixes}
    whole = {code: {number} for number, codes in ccs_whole_codes("icd10").items() for code in codes}
    for code, number in published.items():
        by_prefix = {categories[code[:n]] for n in range(3, len(code) + 1) if code[:n] in categories}
        assert (by_prefix or whole[code]) == {number}


@pytest.mark.parametrize("code", ["N1830", "N1831", "N18"])
def test_codes_newer_or_coarser_than_the_ccs_table_count(code):
    assert load_targets("chronic-kidney-disease")[0].matches("icd10", code)
