"""The case-control study: `python -m benchmarks.study WORK [meps] [atlas] [synthetic] [embedding] [risk]`."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.preprocessing import scale

import kgtrace
from benchmarks.measure import DATA, KGTRACE, SHARED, SUBGRAPH, measure, report
from benchmarks.risk import COHORTS, TARGETS
from kgtrace.cohort.cases import split_in
from kgtrace.cohort.outcomes import Outcomes
from kgtrace.cohort.phecodes import Phecodes
from kgtrace.cohort.targets import load_targets
from tests.support.biobank import write_biobank

PHECODES = DATA / "codes"


def _study(records: Path, phecode: str, out: Path, *flags: object, graph: object = SUBGRAPH) -> Any:
    given = ("--graph", graph, "--phecode", phecode, "--phecodes", PHECODES, "--out", out)
    cost = measure(*KGTRACE, "study", records, *given, *flags)
    results = json.loads((out / "results.json").read_text())
    report(out.name, f"{cost}\n{cost.output}")
    for arm in results["protocols"]:
        print(f"{arm['protocol']}, {arm['cases']} cases, {arm['features']}: {arm['auc']['value']:.3f}")
    print("SHAP:", "; ".join(entry["name"] for entry in results["shap"]["diagnoses"][:5]))
    return results


def meps(work: Path) -> None:
    """MEPS has three-digit codes, so anxiety is the parent PheCode 300."""
    for name, phecode in (("depression", "296.2"), ("anxiety", "300")):
        _study(COHORTS["meps"], phecode, work / name, "--sizes", "200,1000,all", "--min-diagnoses", 1)
        _study(COHORTS["meps"], phecode, work / f"{name}-twice", "--learners", "logistic,xgboost")


def atlas(work: Path) -> None:
    flags = ("--min-diagnoses", 1, "--learners", "xgboost")
    for name, phecode in (("depression", "296.2"), ("anxiety", "300")):
        _study(COHORTS["meps"], phecode, work / f"{name}-atlas", *flags, graph="atlas")


def synthetic(work: Path) -> None:
    for name in ("planted", "null"):
        if not (work / name).exists():
            write_biobank(work / name, 8000, planted=name == "planted", seed=1)
        flags = ("--factors", work / name / "factors.tsv", "--repeats", 1)
        _study(work / name / "biobank", "296.2", work / f"{name}-study", *flags)


def embedding(work: Path) -> None:
    file, out, cache = work / "kg.csv", work / "full.parquet", work / "cache"
    if not file.exists():
        measure(sys.executable, SHARED / "tools" / "full_size_primekg.py", SUBGRAPH, file)
    cost = measure(*KGTRACE, "graph", "embed", "--graph", file, "--out", out, cache=cache)
    report(
        f"The full-size graph ({cost.output.strip()})", cost, "600 s, 4 GB", cost.seconds < 600 and cost.gigabytes < 4
    )


def risk(work: Path) -> None:
    """Whether the mean vector of a record adds to the risk model's log odds, within the validation patients."""
    cohort, phecodes, file = kgtrace.load_cohort(COHORTS["meps"]), Phecodes(PHECODES), work / "phecodes.parquet"
    if not file.exists():
        measure(*KGTRACE, "graph", "embed", "--graph", SUBGRAPH, "--phecodes", PHECODES, "--out", file)
        kgtrace.fit(cohort, SUBGRAPH, work / "risk", targets=TARGETS)
    table = pl.read_parquet(file)
    vectors = dict(zip(table["phecode"], scale(table.select(r"^v\d+$").to_numpy().astype(float)), strict=True))
    pairs = cohort.index.filter("paired")
    pairs = pairs.filter(pl.Series([split_in(cohort, 0, patient) == "validation" for patient in pairs["patient_id"]]))
    means = np.zeros((len(pairs), table.width - 4))
    for row, position in enumerate(pairs["position"]):
        known = {p for visit in cohort.known_at(position) for code in cohort.codes(visit) for p in phecodes.of(*code)}
        if embedded := [vectors[code] for code in sorted(known) if code in vectors]:
            means[row] = np.mean(embedded, axis=0)
    risks, aurocs = kgtrace.predict(cohort, work / "risk", all_visits=True), []
    for target in load_targets(TARGETS):
        labels = Outcomes.of(cohort, pairs["position"].to_list(), [target]).labels[:, 0] == 1
        own = pairs.join(risks.filter(target=target.key), on=["patient_id", "visit_id"], maintain_order="left")
        if labels.sum() >= 20 and len(own) == len(pairs):
            odds, folds = (
                logit(own["risk"].to_numpy())[:, None],
                list(GroupKFold(5).split(means, groups=pairs["patient_id"])),
            )
            scores = (
                cross_val_predict(
                    LogisticRegression(max_iter=500),
                    np.hstack([odds, weight * means]),
                    labels,
                    cv=folds,
                    method="decision_function",
                )
                for weight in (0, 0.01, 0.03, 0.1, 0.3)
            )
            aurocs.append([roc_auc_score(labels, values) for values in scores])
    report(f"Macro AUROC of {len(aurocs)} targets, as the vectors weigh 0 to 0.3", np.mean(aurocs, axis=0).round(4))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (meps, atlas, synthetic, embedding, risk)}
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
