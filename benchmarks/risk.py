"""The risk model on UCI and MEPS: its margin over the baselines, its controls, and its speed.

Usage: python -m benchmarks.risk WORK_FOLDER [table] [controls] [speed]. The table resumes in that folder.
"""

import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl

import kgtrace
from benchmarks.measure import DATA, KGTRACE, SUBGRAPH, measure, report
from kgtrace.cohort.cases import Sampling, sample_visits
from kgtrace.cohort.targets import load_targets
from kgtrace.evals.bench.arms import OURS, Arm, Predicted
from kgtrace.evals.bench.results import Comparison, Results
from kgtrace.risk import fitting
from kgtrace.risk.baselines import TUNED
from kgtrace.risk.descriptions import Describer
from kgtrace.risk.pairs import Pairs
from kgtrace.risk.predictor import Predictor
from kgtrace.tools.context import Context

COHORTS = {name: DATA / "ehr" / name / "conditions.csv.gz" for name in ("uci-diabetes130", "meps")}
TARGETS = DATA / "ehr" / "category_targets.yaml"
INPUTS = ("--graph", SUBGRAPH, "--targets", TARGETS)
MARGINS = {400: 0.04, 1000: 0.04, "all": 0.02}


def table(work: Path) -> None:
    for name, file in COHORTS.items():
        measure(*KGTRACE, "bench", file, *INPUTS, "--min-positives", 20, "--out", work / name)
        results = Results.model_validate(json.loads((work / name / "results.json").read_bytes()))
        scores = {(arm.name, arm.size): arm.all_cases.macro for arm in results.arms}
        report(f"{name}, no labels", scores[OURS, 0]["auroc"])
        for size, margin in MARGINS.items():
            ours, what = scores[OURS, size], f"{name}, {size} pairs"
            error = ours["calibration_error"].value
            report(f"{what}, AUROC {ours['auroc']}, calibration error", f"{error:.4f}", "0.02", error <= 0.02)
            rivals = [d for d in results.differences if d.arm.size == size and d.against.kind in ("rule", "baseline")]
            for some in ([d for d in rivals if not d.against.name.startswith(TUNED)], rivals):
                best = min(some, key=lambda difference: difference.all_cases["auroc"].value)
                gain, theirs = best.all_cases["auroc"], scores[best.against.name, best.against.size]["auroc"].value
                report(f"{what}, over {best.against.name} ({theirs:.3f})", gain, str(margin), gain.value >= margin)
        for rival in ("Logistic regression", "Logistic regression, with history", f"{TUNED}, with history"):
            few, theirs = scores[OURS, 400]["auroc"].value, scores[rival, "all"]["auroc"].value
            report(f"{name}, 400 pairs against {rival} on all", f"{few:.3f}, {theirs:.3f}", "a match", few >= theirs)


def controls(_: Path) -> None:
    context, targets = Context(kgtrace.load_graph(SUBGRAPH)), load_targets(TARGETS)
    for name, file in COHORTS.items():
        cohort = kgtrace.load_cohort(file)
        codes = {code: cohort.title(*code) for position in range(len(cohort)) for code in cohort.codes(position)}
        described = Describer(targets, context.sources()).describe(codes)
        shuffled_labels(name, cohort, targets, lambda titled, described=described: described.take(list(titled)))
        without_later_visits(name, file)


def shuffled_labels(name: str, cohort, targets, describe) -> None:
    """Every visit's codes go to another visit for labelling, so that no label says anything of its record."""
    draw, labels = np.random.default_rng(0), fitting.Histories.labels
    train, test = (sample_visits(cohort, Sampling(split=split)) for split in ("train", "test"))
    with patch.object(fitting.Histories, "labels", lambda self, targets: draw.permutation(labels(self, targets))):
        model = fitting.fit_model(cohort, targets, train, [], describe, fitting.Provenance("patient", "", "", {}))
    pairs, predictor = Pairs.of(cohort, test, targets, True), Predictor(model, describe=describe)
    predictor.meet(dict.fromkeys(pairs.records.codes))
    risks, arm = predictor.risks(pairs.records, [visit.patient_id for visit in test]), Arm(name=OURS, kind="risk")
    for what, cases in (
        ("training", pairs),
        ("training and test", replace(pairs, labels=draw.permutation(pairs.labels))),
    ):
        had, keys = pairs.records.labels(targets) == 1, [target.key for target in targets]
        auroc = (
            Comparison(cases, keys, had, {arm: [Predicted.at(risks, 0.5)]}, 20).results[arm].all_cases.macro["auroc"]
        )
        report(f"{name}, AUROC with shuffled {what} labels", auroc, "0.45 to 0.55", abs(auroc.value - 0.5) < 0.05)


def without_later_visits(name: str, file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model, cut = Path(folder, "model"), Path(folder, "cut.csv")
        kgtrace.fit(file, SUBGRAPH, model, targets=TARGETS, train_size=1000, validation_size=0)
        rows = pl.read_csv(file, infer_schema=False)
        rows.filter(pl.col("visit").cast(pl.Int64).rank("dense").over("patient_id") <= 2).write_csv(cut)
        whole, early = (kgtrace.predict(patients, model, all_visits=True) for patients in (file, cut))
    both = early.join(whole, on=["patient_id", "visit_id", "target"], how="left")
    moved = (both["risk"] - both["risk_right"]).abs().fill_null(1).max()
    report(f"{name}, largest change in {both.height:,} risks without later visits", moved, "none", moved < 1e-12)


def speed(_: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model, out = Path(folder, "model"), Path(folder, "risks.csv")
        cost = measure(*KGTRACE, "fit", COHORTS["meps"], *INPUTS, "--out", model)
        report("fit on MEPS", cost, "under 2 min and 2 GB", cost.seconds < 120 and cost.gigabytes < 2)
        for flags in ((), ("--all-visits",), ("--all-visits", "--graph", SUBGRAPH)):
            cost = measure(*KGTRACE, "predict", COHORTS["meps"], "--risk", model, "--out", out, *flags)
            cases = pl.read_csv(out, infer_schema=False).height
            figure = f"{cases:,} cases, {cost}, {cases / cost.seconds:,.0f} a second"
            report(f"predict {' '.join(flags[:2])}", figure, "50,000 a second", cases >= 50_000 * cost.seconds)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (table, controls, speed)}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
