"""What the atlas and a user's own effects do to a risk, and to its explanation."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import kgtrace
from kgtrace.cohort.targets import load_targets
from kgtrace.epidemiology.knowledge import Epidemiology
from kgtrace.epidemiology.known import Known
from kgtrace.evals.quality import quality_of
from kgtrace.evidence.breakdown import chance
from kgtrace.graph.effects import effect_table
from kgtrace.graph.store import atlas
from kgtrace.risk.known_terms import Factors
from kgtrace.risk.store import load_model
from tests.support.files import built, write_csv, write_tsv


def traces(people, targets, graph=None, out="run", **options):
    """Each person is an age, a sex and the codes of one visit."""
    rows = [(name, 1, code, age, sex) for name, (age, sex, codes) in people.items() for code in codes.split()]
    write_csv("p.csv", [("patient_id", "visit", "code", "age", "sex"), *rows])
    kgtrace.trace("p.csv", graph, out=out, targets=targets, visits="last", **options)
    return {(trace.patient_id, trace.target): trace for trace in kgtrace.read_traces(out)}


def raising(trace):
    known = trace.evidence.by_id()
    return {known[step.cites[0]].code: step for step in trace.steps if step.direction == "raises"}


def test_textbook_drivers_are_named_with_no_graph_and_no_label():
    drivers = {
        "stroke": "I48.91 I10 G45.9",
        "heart-failure": "I25.10 I42.0 I35.0",
        "chronic-kidney-disease": "E11.9 I10 N17.9",
        "copd": "F17.210",
    }
    found = traces({key: (70, "M", f"{codes} L70.0") for key, codes in drivers.items()}, list(drivers))
    for key, codes in drivers.items():
        trace = found[key, key]
        assert set(raising(trace)) == set(codes.replace(".", "").split())
        assert (trace.from_prior, trace.problems, trace.risk > trace.reference) == (True, (), True)
        assert all(any(cite.startswith("P") for cite in step.cites) for step in raising(trace).values())
    assert found["heart-failure", "heart-failure"].verdict
    assert not found["copd", "heart-failure"].verdict


def test_age_is_not_linear_and_sex_counts():
    people = {str(age): (age, "F", "L70.0") for age in (5, 35, 85)} | {
        "man": (70, "M", "L70.0"),
        "woman": (70, "F", "L70.0"),
    }
    risk = {key: trace.risk for key, trace in traces(people, "pneumonia,migraine,C61").items()}
    assert risk["5", "pneumonia"] > risk["35", "pneumonia"] < risk["85", "pneumonia"]
    assert risk["5", "migraine"] < risk["35", "migraine"] > risk["85", "migraine"]
    assert risk["man", "c61"] > 30 * risk["woman", "c61"]


def test_codes_of_one_illness_make_one_step_and_count_once():
    people = {"one": (60, "M", "I48.0 L70.0 L57.0"), "three": (60, "M", "I48.0 I48.91 427.31")}
    one, three = (traces(people, "stroke")[name, "stroke"] for name in people)
    (step,) = raising(three).values()
    assert len([cite for cite in step.cites if cite.startswith("C")]) == 3
    shown = [sum(code.contribution or 0 for code in trace.codes) for trace in (one, three)]
    # Each code also has a small weight for its body system.
    assert shown[0] < shown[1] < shown[0] + 0.25


def test_no_driver_is_a_mere_neighbour_in_the_code_tables():
    people = {"liver": (55, "M", "K76.6"), "fatty": (55, "M", "K76.0"), "kidney": (55, "M", "N18.3")}
    people["status"] = (80, "F", "Z66 Z78.1 Z59.00 Z23 Z56.0 Z91.19")
    found = traces(people, "essential-hypertension,conduction-disorders")
    assert set(raising(found["fatty", "essential-hypertension"])) == {"K760"}
    for key in (
        ("liver", "essential-hypertension"),
        ("kidney", "essential-hypertension"),
        ("status", "conduction-disorders"),
    ):
        assert not raising(found[key])


@pytest.mark.parametrize(
    ("target", "ends"),
    [
        ("heart-failure", {"heart failure"}),
        ("coronary-atherosclerosis", {"coronary artery disease", "chronic ischemic heart disease"}),
        ("diabetes-without-complication", {"type 2 diabetes", "type 2 diabetes mellitus"}),
    ],
)
def test_a_cited_effect_ends_at_the_illness_that_the_target_names(target, ends):
    (trace,) = traces({"a": (60, "M", "I12.9 E66.9 E78.5 F10.20 I48.91 F17.210")}, target).values()
    assert trace.paths
    assert {path.nodes[-1].name for path in trace.paths} <= ends


def test_a_snomed_concept_counts_by_its_title():
    rows = [("a", 1, "100000001", "snomed", "Atrial fibrillation (disorder)"), ("b", 1, "I48.91", "icd10", "")]
    write_csv("p.csv", [("patient_id", "visit", "code", "system", "title"), *rows])
    kgtrace.trace("p.csv", out="run", targets="stroke", visits="last")
    assert [trace.paths[0].nodes[0].name for trace in kgtrace.read_traces("run")] == ["atrial fibrillation"] * 2


def own_graph(*effects):
    nodes = """id | category | name | xref
    X:gout | biolink:Disease | gout | ICD10CM:M10
    X:new | biolink:Disease | yaws | ICD10CM:A66"""
    header = "subject | predicate | object | primary_knowledge_source | effect_measure | effect_value | effect_low"
    edges = [f"{header} | effect_high | effect_sex | effect_population"]
    edges += [f"X:gout | biolink:risk_factor_for | X:new | {cells}" for cells in effects]
    return built(write_tsv("nodes.tsv", nodes), write_tsv("edges.tsv", "\n".join(edges)))


def test_a_users_effect_moves_the_risk_and_a_finding_in_men_is_marked_for_a_woman():
    people = {"man": (50, "M", "M10.9"), "woman": (50, "F", "M10.9"), "other": (50, "M", "L70.0")}
    found = traces(people, "A66", own_graph("Our study | HR | 6 | 4 | 9 | male | sailors"))
    man, woman = (raising(found[name, "a66"])["M109"].text for name in ("man", "woman"))
    assert "hazard ratio 6.0, 95% interval 4.0 to 9.0, among sailors (men only); from Our study" in man
    assert ("may not hold" in man, "That was found in men, and may not hold" in woman) == (False, True)
    assert found["man", "a66"].risk > 1.5 * found["other", "a66"].risk
    both = own_graph("Our study | HR | 6 | 4 | 9 | male | sailors", "Another | RR | 2 | 1.5 | 3 | female | nurses")
    assert "among nurses" in raising(traces(people, "A66", both, "both")["woman", "a66"])["M109"].text


def test_the_verifier_refuses_an_effect_that_is_not_the_graphs():
    trace = traces({"a": (70, "M", "I25.10")}, "heart-failure")["a", "heart-failure"]
    (path,), toolbox, cohort = trace.paths, kgtrace.Toolbox(), kgtrace.load_cohort("p.csv")
    edge = path.edges[0].model_copy(update={"effect": path.edges[0].effect.model_copy(update={"value": 9})})
    changed = trace.model_copy(update={"paths": (path.model_copy(update={"edges": (edge,)}),)})
    assert [[p.kind for p in toolbox.verify(each, cohort)] for each in (trace, changed)] == [[], ["path-not-in-graph"]]


@pytest.fixture(scope="module")
def contrary(tmp_path_factory):
    """A cohort in which smokers get less COPD, and people with acne more."""
    draw, size = np.random.default_rng(0), 6000
    smokes, acne = draw.random((2, size)) < 0.4
    gets = draw.random(size) < 0.1 * np.where(smokes, 0.15, 1) * np.where(acne, 3, 1)
    marks = (
        (1, "F17.210", smokes),
        (1, "L70.0", acne),
        (2, "J44.9", gets),
        (1, "Z00.00", gets | True),
        (2, "Z00.00", gets | True),
    )
    rows = [(f"p{person}", visit, code) for visit, code, has in marks for person in np.flatnonzero(has)]
    cohort = kgtrace.load_cohort(pl.DataFrame(rows, ["patient_id", "visit", "code"], orient="row"))
    folder = tmp_path_factory.mktemp("contrary")
    for name, options in {
        "few": {"train_size": 30},
        "all": {},
        "bare": {"train_size": 30, "without_graph": True},
    }.items():
        kgtrace.fit(cohort, out=folder / name, targets="copd", validation_size=0, **options)
    return folder


def test_a_weight_stays_at_what_is_known_until_labels_say_otherwise_and_is_then_flagged(contrary):
    people = {"new": (60, "M", "F17.210 L70.0")}
    few, every, bare = (traces(people, None, out=n, risk=contrary / n)["new", "copd"] for n in ("few", "all", "bare"))
    smoking = [next((c for c in trace.codes if c.code == "F17210"), None) for trace in (few, every, bare)]
    assert (smoking[0].contribution > 0.5, smoking[0].artefact) == (True, None)
    assert (smoking[1].contribution < -0.5, smoking[1].artefact) == (True, "contradicted")
    assert any("against what is known" in step.text for step in every.steps if step.direction == "lowers")
    assert abs(smoking[2].contribution or 0) < 0.2
    assert "L700" not in raising(few)
    assert "The graph has no clear finding on that." in raising(every)["L700"].text


def test_a_model_keeps_its_prior_and_gives_a_cohort_the_risk_that_it_explains(contrary):
    people = {"new": (60, "M", "F17.210 305.1 J45.909 E88.01 L70.0")}
    trace = traces(people, None, risk=contrary / "few")["new", "copd"]
    parts = [*trace.other_contributions.values(), *(item.contribution or 0 for item in (*trace.codes, *trace.absent))]
    assert chance(sum(parts)) == pytest.approx(trace.risk) == kgtrace.predict("p.csv", contrary / "few")["risk"][0]
    assert load_model(contrary / "few").known.sources == ("MEPS 2017-2023", "Olmsted County", "atlas, model-written")
    assert not load_model(contrary / "bare").known


def test_coverage_is_the_share_of_what_codes_add_that_the_steps_cite():
    trace = traces({"a": (70, "M", "I25.10 I48.91")}, "heart-failure")["a", "heart-failure"]
    named = sum(abs(code.contribution) for code in trace.codes)
    hidden = trace.model_copy(update={"other_contributions": trace.other_contributions | {"other codes": -3 * named}})
    assert [quality_of(each)["coverage"] for each in (trace, hidden)] == pytest.approx([1, 0.25])


@given(st.integers(0, 10_000))
def test_the_parts_of_the_known_factors_add_up_to_their_term(seed):
    draw = np.random.default_rng(seed)
    exposure, had = draw.random((4, 9)) * 2 * (draw.random((4, 9)) < 0.6), draw.random((4, 2)) < 0.5
    known = replace(Known.nothing(2), conditions=["any"])
    factors = Factors(known, draw.normal(size=(9, 2)) * (draw.random((9, 2)) < 0.7), draw.integers(0, 5, 9))
    terms = factors.terms(csr_array(exposure), np.full(4, 50.0), [None] * 4, had)[..., -1]
    for column, row in np.ndindex(terms.shape):
        assert factors.parts(exposure[row], column, had[row, column]).sum() == pytest.approx(terms[column, row])


def test_a_code_has_the_same_known_effect_in_either_icd():
    known = Epidemiology([atlas()]).known(load_targets("icd9:428,icd10:I50"))
    effects, illnesses = known.of_codes([("icd9", "42731"), ("icd10", "I4891"), ("icd10who", "I48"), ("drug", "X")])
    assert illnesses == ["atrial fibrillation"] * 3 + [None]
    assert effects[:3] == pytest.approx(np.full((3, 2), effects[1, 1]))
    assert (effects[1, 1] > 0.5, effects[3].any()) == (True, False)


def test_the_atlas_is_small_and_says_where_each_effect_is_from():
    assert sum(file.stat().st_size for file in Path(kgtrace.__file__).with_name("graph").glob("atlas/*")) < 3e6
    table = effect_table(atlas())
    sources = {"MEPS 2017-2023": "mined", "Olmsted County": "mined", "atlas, model-written": "model-written"}
    assert set(table["source", "origin"].rows()) == set(sources.items())
    assert table.filter(origin="mined")["events"].min() > 11


def test_the_published_protocol_uses_no_atlas(starter):
    with pytest.raises(kgtrace.KgtraceError, match="needs --graph"):
        traces({"a": (70, "M", "I10")}, "copd", protocol="paper")
    for options in ({"protocol": "paper"}, {"without_graph": True}):
        (trace,) = traces({"a": (70, "M", "I10")}, "heart-failure", starter, next(iter(options)), **options).values()
        assert trace.risk is None
        assert not any(edge.effect for path in trace.paths for edge in path.edges)
