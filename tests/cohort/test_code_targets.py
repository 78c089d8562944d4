import pytest

import kgtrace
from kgtrace.cohort.targets import load_targets
from tests.support.files import write_patients


@pytest.mark.parametrize(
    ("typed", "name", "inside", "outside"),
    [
        ("I50", "heart failure", "icd10:I5022 icd9:4280", "icd10:I110 icd9:4254"),
        ("icd9:250", "diabetes mellitus", "icd9:25002 icd10:E1122 icd10:E109", "icd10:E2740 icd9:2510"),
        ("n39.0", "urinary tract infection, site not specified", "icd10:N390 icd9:5990", "icd10:N393"),
        ("CCS 108", "congestive heart failure; nonhypertensive", "icd9:39891 icd10:I509", "icd10:I110"),
    ],
)
def test_a_code_or_a_group_is_a_target_in_both_icds(typed, name, inside, outside):
    (target,) = load_targets(typed)
    assert target.name == name
    for codes, expected in ((inside, True), (outside, False)):
        assert {target.matches(*code.split(":")) for code in codes.split()} == {expected}


def test_a_phecode_takes_in_those_below_it(shared, monkeypatch):
    with pytest.raises(kgtrace.KgtraceError, match="fetch phecodes"):
        load_targets("phecode:296.2")
    monkeypatch.setenv("KGTRACE_PHECODES", str(shared / "codes"))
    (target,) = load_targets("phecode:296.2")
    assert [target.matches("icd9", code) for code in ("311", "29620", "29640")] == [True, True, False]


def test_a_files_target_needs_only_codes(tmp_path):
    (file := tmp_path / "t.yaml").write_text("i48: {icd10: I48}\nmine: {ccs: 158}\nboth: {ccs: [100, 101]}")
    targets = load_targets(file)
    assert [target.name for target in targets] == ["atrial fibrillation and flutter", "chronic kidney disease", "both"]
    assert [targets[2].matches("icd10", code) for code in ("I214", "I2510", "I509")] == [True, True, False]


@pytest.mark.parametrize(
    ("typed", "cause"), [("V45", "icd9:V45 or icd10:V45"), ("ccs:999", "no CCS group"), ("I59", "no ICD code")]
)
def test_a_code_that_is_none_or_two_is_refused(typed, cause):
    with pytest.raises(kgtrace.KgtraceError, match=cause):
        load_targets(typed)


def test_every_ccs_group_is_traced_at_once_with_a_node_or_without(starter):
    patients = write_patients("p.csv", {"a": ["I10 E11.9", "I50.9"]})
    summary = kgtrace.trace(patients, starter, "none", "run", targets="ccs:all")
    assert summary.verified == summary.cases == 283
    assert [trace.target for trace in kgtrace.read_traces("run") if trace.label] == ["ccs-108"]
