"""Mining, on cohorts whose true effects are known."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from lifelines import CoxPHFitter

import kgtrace
from kgtrace.cohort.cases import split_of
from kgtrace.graph.effects import effect_table
from tests.support.command import run
from tests.support.simulation import simulated

# Enough other categories that the cohort is no registry.
MINOR = [f"L{number:02}" for number in (*range(20, 31), *range(40, 46), *range(50, 61), *range(63, 69))]


def rows_of(size, seed):
    """Gout triples kidney disease. Cataract only shares its ages, and a cough only its amount of care."""
    draw = np.random.default_rng(seed)
    ages, is_male, care = draw.integers(25, 85, size), draw.random(size) < 0.5, draw.gamma(2, 0.5, size)
    gout = draw.random(size) < 0.15
    first = {"M10.9": gout, "H26.9": draw.random(size) < (ages / 100) ** 3, "R05.9": draw.random(size) < care / 5}
    first |= {code: draw.random(size) < care / 6 for code in MINOR} | {"Z00.00": np.ones(size, bool)}
    first["A20.9"] = np.arange(size) < 8
    rate = 0.03 * np.exp(0.04 * (ages - 55)) * np.where(gout, 3, 1) * care
    later = {"N18.9": (draw.random(size) < rate) | first["A20.9"], "Z00.00": first["Z00.00"]}
    return pl.DataFrame(
        [
            (f"person-{person}", visit, code, int(ages[person]), "M" if is_male[person] else "F")
            for visit, codes in enumerate((first, later), 1)
            for code, has in codes.items()
            for person in np.flatnonzero(has)
        ],
        ["patient_id", "visit", "code", "age", "sex"],
        orient="row",
    )


@pytest.fixture(scope="module")
def rows():
    return rows_of(12_000, 0)


@pytest.fixture(scope="module")
def mined(rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mined") / "graph"
    return kgtrace.mine_graph(rows, folder, name="our hospital", population="adults in our hospital")


def effect(graph, earlier, later):
    edges = graph.edges_between(graph.node(f"ICD10:{earlier}"), graph.node(f"ICD10:{later}"))
    return next((edge.effect for edge in edges if edge.forward), None)


def test_a_true_effect_is_found_in_its_direction_and_confounded_ones_are_not(mined, rows):
    found = effect(mined, "M10", "N18")
    assert 2 < found.low < 3 < found.high < 4
    assert (found.measure, found.population, found.origin) == ("relative risk", "adults in our hospital", "mined")
    assert found.adjusted_for == ("age", "sex", "amount of care", "other diagnoses")
    assert effect(mined, "N18", "M10") is None
    ill = rows.filter(code="N18.9")["patient_id"].implode()
    overall = len(ill[0]) / rows["patient_id"].n_unique()
    for code in ("H26.9", "R05.9"):
        assert rows.filter(code=code)["patient_id"].is_in(ill).mean() > 1.3 * overall
        assert effect(mined, code[:3], "N18").direction == "neutral"


def test_incidence_follows_the_true_curve(mined):
    (incidence,) = mined.incidence(mined.node("ICD10:N18"))
    true = 0.03 * np.exp(0.04 * (np.array(incidence.ages) - 55)) * 1.3
    assert incidence.ages == (20, 30, 40, 50, 60, 70, 80)
    assert incidence.window == "at the next visit"
    assert incidence.male[1:] == pytest.approx(true[1:], rel=0.3)


def test_the_graph_holds_no_id_and_no_small_count(mined):
    table = effect_table(mined)
    assert not any(node.startswith("ICD10:A20") for node in mined.table["id"])
    assert min(table["events"].min(), table["exposed"].min()) >= 20
    assert (table["events"] % 10).max() == (table["exposed"] % 10).max() == 0
    said = mined.store.contents()
    assert "person-" not in said.claims.write_json() + said.nodes.write_json()


def test_nothing_of_a_test_patient_reaches_the_graph(mined, rows):
    tested = [patient for patient in rows["patient_id"].unique() if split_of(0, patient) == "test"]
    changed = rows.filter(~(pl.col("patient_id").is_in(tested) & (pl.col("code") == "N18.9")))
    again = kgtrace.mine_graph(changed, "again", name="our hospital", population="adults in our hospital")
    assert again.digest == mined.digest


def test_a_source_that_has_seen_the_test_patients_is_left_out_of_their_risks(mined, rows):
    rows.write_csv("p.csv")
    asked = ("fit", "p.csv", "--graph", mined.place, "--targets", "N18", "--train-size", 50, "--validation-size", 0)
    for out, seed, is_used in (("same", 0, True), ("other", 1, False)):
        done = run(*asked, "--split-seed", seed, "--out", out, "--json")
        assert ("our hospital" in json.loads(done.out)["sources"], "are left out" in done.err) == (is_used, not is_used)


def test_with_a_horizon_the_ratio_is_coxs_though_the_exposed_are_lost_sooner():
    truth = simulated(Path("cohort"), 6000, 0)
    design = {"people": "cohort/people.csv", "at": "start", "horizon": 1826, "split": "all"}
    graph = kgtrace.mine_graph("cohort/events.csv", "graph", **design)
    days = pl.min_horizontal("onset", "end", 1826)
    cases = truth.select("age", pl.col("diabetic") * 1.0, days=days, event=pl.col("onset") == days).to_pandas()
    cox, found = CoxPHFitter().fit(cases, "days", "event").summary.loc["diabetic"], effect(graph, "E11", "I50")
    assert (found.measure, found.window) == ("hazard ratio", "within 5 years")
    expected = [cox[f"exp(coef){end}"] for end in ("", " lower 95%", " upper 95%")]
    assert [found.value, found.low, found.high] == pytest.approx(expected, rel=0.04)


def test_too_small_a_cohort_is_refused_and_leaves_nothing(rows):
    rows.filter(pl.col("patient_id").str.len_chars() < 9).write_csv("few.csv")
    done = run("graph", "mine", "few.csv", "--out", "graph")
    assert (done.code, "nothing to mine" in done.err, Path("graph").exists()) == (2, True, False)
