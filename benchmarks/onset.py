"""Five-year risks of new onset in the Olmsted County cohort, beside Cox and weighted logistic regression.

Usage: python -m benchmarks.onset [test] [folds] [simulation].
`test` fits as `kgtrace fit` does and scores the test split. `folds` predicts each fifth of the people from the others,
and so does without the atlas's edges from this cohort.
The baselines and the scores are worked out here from the files, with lifelines and scikit-learn alone.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from lifelines import CoxPHFitter, KaplanMeierFitter
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import kgtrace
from benchmarks.measure import DATA, SUBGRAPH
from kgtrace.cohort.cases import split_of
from tests.support.simulation import simulated

HORIZON, FOLDS = 1826, 5
OLMSTED = DATA / "ehr/olmsted"
TARGETS = {key: entry["icd10"][0] for key, entry in yaml.safe_load((OLMSTED / "targets.yaml").read_text()).items()}
POSSIBLE = {"2085-9": (5, 200), "8480-6": (50, 300), "39156-5": (10, 100)}


def outcomes(people: pd.DataFrame, events: pd.DataFrame, code: str) -> pd.DataFrame:
    """Of those who do not have it at entry."""
    first = events[events.code.str.startswith(code)].groupby("patient_id").day.min().reindex(people.index)
    is_event = first <= np.minimum(people.until, HORIZON)
    days = first.where(is_event, np.minimum(people.until, HORIZON))
    is_death = ~is_event & (people.died == 1) & (people.until <= HORIZON)
    lost = ~is_event & ~is_death & (people.until < HORIZON)
    return pd.DataFrame({"days": days, "event": is_event, "death": is_death, "lost": lost})[~(first <= 0)]


def worth(cases: pd.DataFrame) -> np.ndarray:
    staying = KaplanMeierFitter().fit(cases.days + 0.5 * cases.lost, cases.lost)
    return np.where(cases.lost, 0, 1 / staying.predict(cases.days.to_numpy()).to_numpy())


def features(people: pd.DataFrame, events: pd.DataFrame, measured: bool) -> pd.DataFrame:
    known = events[events.day <= 0]
    codes = known[known.system != "loinc"]
    table = (pd.crosstab(codes.patient_id, codes.code) > 0).reindex(people.index, fill_value=False) * 1.0
    table["age"], table["male"] = (2005 - people.birth_year - 55) / 15, (people.sex == "M") * 1.0
    for code, (low, high) in POSSIBLE.items() if measured else ():
        values = known[(known.code == code) & known.value.between(low, high)].sort_values("day")
        latest = np.log(values.groupby("patient_id").value.last()).reindex(people.index)
        table[code], table[f"no {code}"] = ((latest - latest.median()) / latest.std()).fillna(0), latest.isna() * 1.0
    return table


def by_cox(train: pd.DataFrame, cases: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    """The cumulative incidence, from a model of the disease and one of death."""
    columns, hazards = train.columns[train.std() > 0], []
    for cause in ("event", "death"):
        fitted = CoxPHFitter(penalizer=0.001).fit(
            train[columns].assign(t=cases.days, e=cases[cause]), "t", "e", fit_options={"step_size": 0.3}
        )
        hazards.append(fitted.predict_cumulative_hazard(test[columns]).to_numpy())
    steps = np.diff(hazards[0], axis=0, prepend=0)
    return (np.exp(-(hazards[0] - steps / 2 + hazards[1])) * steps).sum(axis=0)


def by_logistic(train: pd.DataFrame, cases: pd.DataFrame, test: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
    return LogisticRegression(max_iter=1000).fit(train, cases.event, sample_weight=weights).predict_proba(test)[:, 1]


def by_kgtrace(folds: pd.Series, measured: bool) -> pd.DataFrame:
    """A fold of -1 is always trained on."""
    design = {"at": "start", "horizon": HORIZON, "new_onset": True, "with_": "measurements" if measured else None}
    cohort = kgtrace.load_cohort(OLMSTED / "events.csv.gz", people=OLMSTED / "people.csv.gz", **design)
    graph, parts = kgtrace.load_graph(SUBGRAPH), []
    for fold in set(folds) - {-1}:
        if -1 not in set(folds):
            cohort.splits = dict(folds.eq(fold).map({True: "test", False: "train"}))
        with tempfile.TemporaryDirectory() as folder:
            kgtrace.fit(cohort, graph, Path(folder, "model"), targets=OLMSTED / "targets.yaml")
            risks = kgtrace.predict(cohort, Path(folder, "model")).to_pandas()
        parts.append(risks[risks.patient_id.isin(folds.index[folds == fold])])
    return pd.concat(parts).pivot(index="patient_id", columns="target", values="risk")


def compare(on_test: bool) -> None:
    people = pd.read_csv(OLMSTED / "people.csv.gz", dtype={"patient_id": str}, parse_dates=["start", "end"])
    people = people.set_index("patient_id").assign(until=lambda table: (table.end - table.start).dt.days)
    events = pd.read_csv(OLMSTED / "events.csv.gz", dtype={"patient_id": str}, parse_dates=["visit"])
    events["day"] = (events.visit - events.patient_id.map(people.start)).dt.days
    tested = [-(split_of(0, patient) != "test") for patient in people.index]
    folds = pd.Series(tested if on_test else np.random.default_rng(0).integers(FOLDS, size=len(people)), people.index)
    rows = []
    for measured in (True, False):
        table, ours = features(people, events, measured), by_kgtrace(folds, measured)
        for key, code in TARGETS.items():
            cases = outcomes(people, events, code)
            scored = cases[folds[cases.index] >= 0]
            risks = pd.DataFrame({"kgtrace": ours[key].reindex(scored.index)})
            for fold in set(folds) - {-1}:
                known, unseen = cases[folds[cases.index] != fold], cases.index[folds[cases.index] == fold]
                data = (table.loc[known.index], known, table.loc[unseen])
                risks.loc[unseen, "Cox"] = by_cox(*data)
                risks.loc[unseen, "weighted logistic"] = by_logistic(*data, worth(known))
                risks.loc[unseen, "logistic, the lost dropped"] = by_logistic(*data, ~known.lost * 1.0)
            weights = worth(scored)
            for arm, risk in risks.items():
                aurocs = (
                    roc_auc_score(scored.event, risk, sample_weight=w) for w in (weights, weights * ~scored.death)
                )
                rows.append((measured, arm, key, *aurocs, np.average(scored.event, weights=weights) / risk.mean()))
    names = ["AUROC", "AUROC against the living alone", "observed over expected"]
    scores = pd.DataFrame(rows, columns=["measurements", "arm", "target", *names])
    for name in names:
        wide = scores.pivot(index=["measurements", "arm"], columns="target", values=name)
        print(f"\n{name}\n{wide.assign(macro=wide.mean(axis=1)).round(3).to_string()}", flush=True)


def simulation() -> None:
    """Ten cohorts of 10,000 people with known hazards, each scored on the same 6,000 others."""
    design, rows = {"at": "start", "horizon": HORIZON, "new_onset": True, "with_": "measurements"}, []
    with tempfile.TemporaryDirectory() as name:
        files = {"records": Path(name, "events.csv"), "people": Path(name, "people.csv")}
        truth = simulated(Path(name), 6000, 99).to_pandas().set_index("patient_id")
        new, graph = (
            kgtrace.load_cohort(files["records"], people=files["people"], **design),
            kgtrace.load_graph(SUBGRAPH),
        )
        for seed in range(10):
            simulated(Path(name), 10_000, seed)
            model = kgtrace.RiskEstimator(graph, targets="heart-failure", **design).fit(**files)
            risk = model.predict(new).to_pandas().set_index("patient_id").risk.reindex(truth.index)
            fifths = pd.qcut(truth.truth, 5, labels=False)
            ratios = risk.groupby(fifths).mean() / truth.truth.groupby(fifths).mean()
            rows.append(((risk - truth.truth).abs().mean(), risk.mean() / truth.truth.mean(), *ratios))
    table = pd.DataFrame(rows, columns=["mean error", "risk over truth", *(f"fifth {n}" for n in range(1, 6))])
    print(f"Lost: {truth.is_lost.mean():.2f}. True mean risk: {truth.truth.mean():.3f}.")
    print(table.agg(["mean", "min", "max"]).round(3).to_string())


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = {"test": lambda: compare(True), "folds": lambda: compare(False), "simulation": simulation}
    for part in sys.argv[1:] or parts:
        parts[part]()
