import json
import math
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score

import kgtrace
from kgtrace.cohort.cases import make_cases, split_of
from kgtrace.cohort.targets import load_targets
from kgtrace.risk import solver
from kgtrace.risk.descriptions import TIES
from kgtrace.risk.histories import TERMS, Histories
from kgtrace.risk.predictor import Predictor
from kgtrace.risk.priors import COMPANION
from kgtrace.risk.store import load_model
from kgtrace.risk.sums import MOST
from kgtrace.risk.weights import Inputs
from kgtrace.settings import Sampling
from tests.support.command import run
from tests.support.files import write_csv, write_patients

KEYS = ["patient_id", "visit_id", "target"]
FEW = "chronic-kidney-disease,pneumonia"


@pytest.fixture(scope="module")
def rows(synthetic_file):
    return pl.read_csv(synthetic_file, infer_schema=False)


@pytest.fixture(scope="module")
def predictor(risk_folder):
    return Predictor(load_model(risk_folder))


def saved(rows, name="changed.csv"):
    rows.write_csv(name)
    return name


def in_split(split):
    return pl.col("patient_id").map_elements(lambda patient: split_of(0, patient) == split, pl.Boolean)


def test_the_gradient_is_that_of_the_loss():
    draw = np.random.default_rng(0)

    def labels(count):
        return draw.choice([0, 1, np.nan], (count, 2))

    def sparse(*shape):
        return csr_array(draw.random(shape) * (draw.random(shape) < 0.5))

    codes = solver.Vocabulary(
        ["code:a", "ccs:1"],
        sparse(90, 2),
        draw.random((90, 3)),
        draw.random((90, 2, len(TIES))),
        draw.random((90, 2)) < 0.1,
    )
    # Some records are short, and some so long that their sums are cut.
    exposure = csr_array((1 + draw.random((9, 90))) * (draw.random((9, 90)) < np.linspace(0, 1, 9)[:, None]))
    measured = csr_array(draw.choice([-1.0, 1], (9, 80)) * (draw.random((9, 80)) < np.linspace(1, 0, 9)[:, None]))
    inputs = Inputs(draw.random((2, 9, len(TERMS))), exposure, np.arange(90) >= 70, measured, draw.random((9, 2)) < 0.5)
    examples = solver.Examples(inputs, draw.random((9, 2)), labels(9), 1 + draw.random((9, 2)))
    patients = solver.Patients(sparse(4, 90), draw.random((2, 4, len(COMPANION))), labels(4))
    problem = solver._Problem(codes, examples, patients, False)
    point = draw.normal(size=len(problem.scale())) / 2
    steps = np.eye(len(point)) * 1e-6
    slopes = [(problem.loss(point + step)[0] - problem.loss(point - step)[0]) / 2e-6 for step in steps]
    assert problem.loss(point)[1] == pytest.approx(slopes, abs=1e-5)


@given(st.data())
def test_deleting_a_code_that_is_no_known_factor_moves_the_log_odds_by_its_contribution_and_the_count(
    predictor, synthetic, data
):
    record = synthetic.record(data.draw(st.integers(0, len(synthetic) - 1)))
    assume(len(record.events) <= MOST)
    gone = data.draw(st.sampled_from(record.events))
    left = record.model_copy(update={"events": tuple(d for d in record.events if d != gone)})
    after = predictor.breakdowns(left, "new")
    for key, breakdown in predictor.breakdowns(record, "new").items():
        part = breakdown.codes[gone.system, gone.code]
        count = breakdown.others["number of diagnoses"] - after[key].others["number of diagnoses"]
        moved = breakdown.log_odds - after[key].log_odds
        assert part.is_own or part.known or moved == pytest.approx(part.value + count, abs=1e-9)


def test_it_ranks_unseen_patients_better_than_their_history_does(risk_folder, synthetic):
    risks = {row[:3]: row[3] for row in kgtrace.predict(synthetic, risk_folder, all_visits=True).iter_rows()}
    gains = []
    for target in load_targets():
        cases = list(make_cases(synthetic, [target], Sampling(split="test")))
        labels, had = (
            [c.label for c in cases],
            [target.label((d.system, d.code) for d in c.record.events) for c in cases],
        )
        gains.append(roc_auc_score(labels, [risks[case.key] for case in cases]) - roc_auc_score(labels, had))
    assert np.mean(gains) > 0.03


def test_shuffled_visits_cannot_be_predicted(starter, rows):
    visits = rows.group_by("patient_id", "visit", maintain_order=True).agg("code")
    cohort = kgtrace.load_cohort(saved(visits.with_columns(pl.col("code").shuffle(seed=0)).explode("code")))
    card = kgtrace.fit(cohort, starter, "model")
    # By positives, since the AUROC of a target with ten of them is mostly noise.
    aurocs, positives = zip(*((target.auroc, target.positives or 0) for target in card.targets.values()), strict=True)
    assert np.average(aurocs, weights=positives) == pytest.approx(0.5, abs=0.03)


def test_deleting_later_visits_changes_no_earlier_risk(risk_folder, synthetic, rows):
    early = kgtrace.predict(saved(rows.filter(pl.col("visit_id") < "3")), risk_folder, all_visits=True)
    whole = kgtrace.predict(synthetic, risk_folder, all_visits=True).join(
        early, on=KEYS, how="semi", maintain_order="left"
    )
    assert early["risk"].to_list() == pytest.approx(whole["risk"].to_list(), abs=1e-12)


def test_no_test_patient_and_no_undrawn_pair_reaches_a_model(starter, synthetic, rows):
    options = {"targets": FEW, "train_size": 60, "validation_size": 0}
    kgtrace.fit(synthetic, starter, "a", **options)
    model = load_model(Path("a"))
    unused = pl.col("patient_id").map_elements(lambda patient: not model.count_trained_on([patient]), pl.Boolean)
    changed = rows.with_columns(
        code=pl.when(unused).then(pl.lit("N18.4")).otherwise("code"), title=pl.when(~unused).then("title")
    )
    kgtrace.fit(saved(changed), starter, "b", **options)
    assert kgtrace.predict(synthetic, "a").equals(kgtrace.predict(synthetic, "b"))


@pytest.mark.parametrize("split", ["train", "validation"])
def test_a_seen_patients_own_next_visit_changes_nothing_in_their_risk(starter, rows, split):
    rows = rows.filter(pl.col("patient_id") < "synthetic-150")
    patient = rows.filter(in_split(split), pl.col("visit_id") == "2")["patient_id"][0]
    later = (pl.col("patient_id") == patient) & (pl.col("visit_id") > "1")
    changed = rows.with_columns(
        code=pl.when(later).then(pl.lit("J13")).otherwise("code"), title=pl.when(~later).then("title")
    )
    breakdowns = []
    for name, table in (("a", rows), ("b", changed)):
        cohort = kgtrace.load_cohort(saved(table))
        kgtrace.fit(cohort, starter, name, targets=FEW)
        record, predictor = (
            cohort.record(cohort.position(patient) - rows.filter(patient_id=patient)["visit_id"].n_unique() + 1),
            Predictor(load_model(Path(name))),
        )
        breakdowns.append([predictor.breakdowns(record, who)["pneumonia"] for who in (patient, "a stranger")])
    (own, strangers), (own_after, strangers_after) = breakdowns
    assert own.risk == pytest.approx(own_after.risk, rel=1e-5)
    assert (own.threshold, own.reference) == (strangers.threshold, strangers.reference)
    assert strangers.risk != pytest.approx(strangers_after.risk, rel=1e-4)


def test_comorbidity_counts_are_those_of_the_training_patients_and_withheld_below_eleven(predictor, rows):
    model = predictor.model
    seen = rows.filter(in_split("train")).filter(pl.col("visit_id").n_unique().over("patient_id") > 1)
    codes = dict(seen.group_by("patient_id").agg(pl.col("code").str.replace(".", "", literal=True)).iter_rows())
    column = list(model.card.targets).index("pneumonia")
    sizes = []
    for row, (_, code) in enumerate(model.descriptions.codes):
        with_code = [own for own in codes.values() if code in own]
        both, edge = sum("J189" in own for own in with_code), model.fits[-1].comorbidities.edge(row, column)
        has = sum("J189" in own for own in codes.values())
        cells = (both, len(with_code) - both, has - both, len(codes) - len(with_code) - has + both)
        is_told = both and code != "J189" and not any(0 < cell < 11 for cell in cells)
        assert (edge and (edge.with_both, edge.with_code)) == ((both, len(with_code)) if is_told else None)
        sizes.append(both)
    assert {10, 11} & set(sizes)


def test_a_rare_target_gets_a_threshold_that_some_patients_reach(predictor, risk_folder, synthetic):
    risks = kgtrace.predict(synthetic, risk_folder).filter(target="gastrointestinal-hemorrhage")["risk"]
    threshold = predictor.model.card.targets["gastrointestinal-hemorrhage"].threshold
    assert risks.median() < threshold < min(risks.max(), 0.5)


def test_a_target_without_positives_is_reported_and_never_yes(starter_file, synthetic_file):
    Path("t.yaml").write_text("gout: {icd10: [M10]}\nnever: {name: asthma, icd10: [J46]}")
    fitted = run(
        "fit", synthetic_file, "--graph", starter_file, "--targets", "t.yaml", "--train-size", 200, "--out", "m"
    )
    assert (fitted.code, "never has no positive pair" in fitted.err) == (0, True)
    kgtrace.trace(synthetic_file, starter_file, "none", "run", risk="m", targets="never", limit=20)
    assert {(trace.verdict, trace.threshold, trace.risk < 0.05) for trace in kgtrace.read_traces("run")} == {
        (False, None, True)
    }


@pytest.mark.parametrize("with_graph", [False, True])
def test_a_model_of_the_priors_alone_predicts(synthetic, starter, with_graph):
    kgtrace.fit(synthetic, starter, "m", targets=FEW, train_size=0, validation_size=0)
    patients = write_patients("p.csv", {"own": ["N18.5"], "near": ["N19"], "far": ["L70.0"]})
    table = kgtrace.predict(patients, "m", graph=starter if with_graph else None)
    assert table.filter(target="chronic-kidney-disease").sort("risk")["patient_id"].to_list() == ["far", "near", "own"]


def test_a_new_code_is_counted_and_weighed_by_what_is_known_of_it(risk_folder, starter_file):
    patients = write_patients("p.csv", {"own": ["N18.5"], "near": ["N19"], "far": ["L70.0"]})
    result = run("predict", patients, "--risk", risk_folder, "--out", "r.csv")
    assert "has no description: 3." in result.err
    for table in (pl.read_csv("r.csv"), kgtrace.predict(patients, risk_folder, graph=starter_file)):
        risks = dict(table.filter(target="chronic-kidney-disease")["patient_id", "risk"].iter_rows())
        assert risks["own"] > 0.5 > risks["near"] != risks["far"]
    # Only its title and the graph say that kidney failure is near to kidney disease.
    assert risks["near"] > 1.2 * risks["far"]


def test_a_record_that_the_targets_cannot_read_gets_no_risk(risk_folder):
    rows = [["patient_id", "visit", "code", "system"], ["=1+1", 1, "I10", "icd10"], ["b", 1, "100000001", "snomed"]]
    result = run("predict", write_csv("p.csv", rows), "--risk", risk_folder, "--out", "r.csv")
    assert "no risk for 10 cases, most often because the code 100000001 has no English title" in result.err
    table = pl.read_csv("r.csv")
    assert table.columns == [*KEYS, "risk", "already_has", "reference", "reason"]
    assert dict(table.group_by("patient_id").agg(pl.col("risk").null_count()).iter_rows()) == {"'=1+1": 0, "b": 10}


def test_the_dead_get_no_risk(risk_folder, shared):
    folder = shared / "ehr" / "mimic4-demo"
    assert kgtrace.predict(folder, risk_folder)["patient_id"].n_unique() == 100 - 31


def test_one_record_and_a_whole_cohort_give_the_same_terms(mimic4):
    together = Histories.of_visits(mimic4, range(len(mimic4)), True)
    for position in range(0, len(mimic4), 7):
        alone = Histories.of_record(mimic4.record(position)).among(together.codes)
        assert alone.exposure.toarray() == pytest.approx(together.exposure[[position]].toarray())


def test_predict_overwrites_nothing_but_predictions(risk_folder):
    patients = write_patients("p.csv", {"a": ["I10"]})
    before = patients.read_bytes()
    assert [
        run("predict", patients, "--risk", risk_folder, "--out", out).code for out in ("r.csv", "r.csv", patients)
    ] == [0, 0, 2]
    assert patients.read_bytes() == before


@pytest.mark.parametrize("name", ["model.json", "names.json", "arrays.npz"])
def test_a_damaged_model_is_refused(risk_folder, synthetic, name):
    file = shutil.copytree(risk_folder, Path("copy")) / name
    file.write_bytes(file.read_bytes().replace(b"1", b"2"))
    with pytest.raises(kgtrace.KgtraceError, match=r"damaged|newer"):
        kgtrace.predict(synthetic, "copy")


def test_a_newer_model_is_refused(risk_folder, synthetic):
    file = shutil.copytree(risk_folder, Path("copy")) / "model.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 99}))
    with pytest.raises(kgtrace.KgtraceError, match="Upgrade"):
        kgtrace.predict(synthetic, "copy")


@pytest.fixture(scope="module")
def traces(tmp_path_factory, synthetic, starter, risk_folder):
    out = tmp_path_factory.mktemp("run")
    kgtrace.trace(synthetic, starter, "none", out, risk=risk_folder, limit=1500)
    return kgtrace.read_traces(out)


def test_a_trace_carries_the_predicted_risk_and_explains_exactly_its_largest_parts(traces, synthetic, risk_folder):
    risks = {row[:3]: row[3] for row in kgtrace.predict(synthetic, risk_folder, all_visits=True).iter_rows()}
    for trace in traces:
        parts = {item.id: item.contribution for item in (*trace.codes, *trace.absent) if item.contribution is not None}
        assert trace.risk == pytest.approx(risks[trace.key])
        assert sum(parts.values()) + sum(trace.other_contributions.values()) == pytest.approx(
            math.log(trace.risk / (1 - trace.risk))
        )
        weighed = [[cite for cite in step.cites if cite in parts] for step in trace.steps[:-1]]
        assert sorted(cite for cites in weighed for cite in cites) == sorted(parts)
        sizes = [abs(sum(map(parts.get, cites))) for cites in weighed]
        assert sizes == sorted(sizes, reverse=True)
        raising = [sum(map(parts.get, cites)) >= 0.005 for cites in weighed]
        assert [step.direction == "raises" for step in trace.steps[:-1]] == raising
        assert (trace.verdict, trace.problems) == (trace.risk >= trace.threshold, ())


def test_kidney_disease_lowering_hypertension_is_called_an_artefact_of_coding(traces):
    steps = [step for trace in traces if trace.target == "essential-hypertension" for step in trace.steps]
    lowering = [step.text for step in steps if step.direction == "lowers" and "(N18" in step.text]
    assert lowering
    assert all("artefact of coding" in text for text in lowering)


def test_a_risk_model_must_fit_the_run(synthetic, starter, risk_folder):
    Path("t.yaml").write_text("pneumonia: {icd10: [J13]}")
    for options, message in (
        ({"targets": "septicemia"}, "no target"),
        ({"targets": "t.yaml"}, "other codes"),
        ({"protocol": "paper"}, "protocol"),
    ):
        with pytest.raises(kgtrace.KgtraceError, match=message):
            kgtrace.trace(synthetic, starter, "none", "run", risk=risk_folder, **options)
    kgtrace.trace(synthetic, starter, "none", "run", limit=2)
    with pytest.raises(kgtrace.KgtraceError, match="'risk model' has changed"):
        kgtrace.trace(synthetic, starter, "none", "run", limit=2, risk=risk_folder)
