"""New onset of many diseases at the next visit, with and without what is known, beside the baselines.

Usage: python -m benchmarks.new_onset WORK_FOLDER [uci] [meps] [meps-years] [speed] [written].
Predictions are kept in that folder, so it resumes. It also leaves the cases there for `benchmarks/retain.py`, whose
predictions it scores at its next run. `speed` times the commands, and `written` checks the atlas's model-written edges.
"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array, csr_matrix

from benchmarks.measure import DATA, KGTRACE, SUBGRAPH, measure, report
from benchmarks.onset_cohorts import EHR, STUDIES, Study
from kgtrace.cohort.cases import IndexVisit
from kgtrace.epidemiology.knowledge import Epidemiology
from kgtrace.epidemiology.known import Known
from kgtrace.evals.bench.arms import risk_arm
from kgtrace.graph.store import Graph, atlas, load_graph
from kgtrace.risk.baselines import TUNED, Data, features, run_baseline
from kgtrace.risk.descriptions import Describer
from kgtrace.risk.fitting import Provenance
from kgtrace.risk.histories import personal_terms
from kgtrace.risk.pairs import Pairs
from kgtrace.risk.predictor import Predictor
from kgtrace.risk.prior_model import prior_model
from kgtrace.risk.readings import Scales
from kgtrace.tools.context import Context
from scripts.atlas.build import household

FEW, SEEDS, RESAMPLES = 400, 3, 200
OURS, NO_GRAPH, SHUFFLED = "kgtrace", "kgtrace without the graph", "kgtrace with the atlas's targets shuffled"
PUBLISHED, BOTH = "kgtrace with the published tables alone", "kgtrace with the atlas and the published tables"
WITH_TITLES = "kgtrace by fit --train-size 0, which also reads the titles"
LOGISTIC, AGE_AND_SEX, RETAIN = "tuned logistic regression", "age and sex alone", "RETAIN"
Size = int | None


def published(work: Path) -> Graph:
    if not (work / "published").exists():
        measure(*KGTRACE, "graph", "merge", DATA / "epidemiology", "--out", work / "published")
    return load_graph(work / "published")


def arms(study: Study, test: Pairs, work: Path) -> Iterator[tuple[str, Size, Callable[[int], np.ndarray]]]:
    """Each gives the test cases' scores from a seed."""
    cohort, targets, context = study.cohort, study.targets, Context(atlas())
    titles, ids = {code: cohort.title(*code) for code in cohort.vocabulary}, [v.patient_id for v in test.visits]
    described = cache(lambda: Describer(targets, context.sources()).describe(titles))

    def known(name: str, seed: int) -> Known:
        graphs = {NO_GRAPH: [], PUBLISHED: [published(work)], BOTH: [atlas(), published(work)]}.get(name, [atlas()])
        found, order = Epidemiology(graphs).known(targets), np.random.default_rng(seed).permutation(len(targets))
        return found.of_other_targets(np.roll(order, 1)[np.argsort(order)]) if name == SHUFFLED else found

    def unfitted(name: str, seed: int) -> np.ndarray:
        """What `trace --model none` gives."""
        predictor = Predictor(prior_model(targets, known(name, seed), cohort.definition))
        predictor.precompute(titles)
        return predictor.estimates(test.records, ids).risks

    def fitted(name: str, size: Size, seed: int) -> np.ndarray:
        """What `fit --validation-size 0` and `predict` give."""
        descriptions = described().without_graph() if name in (NO_GRAPH, PUBLISHED) else described()
        inputs = (descriptions, known(name, seed), Provenance("patient", "", "", {}), (test.records, ids), None)
        return risk_arm(cohort, targets, study.drawn(size, seed), *inputs).probabilities

    def baseline(name: str, size: Size, seed: int) -> np.ndarray:
        """It learns from the cases of new onset alone."""
        train = study.pairs(study.drawn(size, seed))
        both, scales = (train.records, test.records.among(train.records.codes)), Scales.of(None, train.patients)
        if name == AGE_AND_SEX:
            seen, unseen = (csr_matrix(personal_terms(records.ages, records.sexes)) for records in both)
        else:
            seen, unseen = (features(records, scales, True) for records in both)
        labels = np.where(train.had, np.nan, train.labels)
        data = Data(seen, labels, np.ones(labels.shape), train.had, train.patients, unseen, test.had)
        return run_baseline(TUNED, data, seed)[0]

    for name in (OURS, NO_GRAPH, SHUFFLED, PUBLISHED, BOTH):
        yield name, 0, partial(unfitted, name)
        yield name, FEW, partial(fitted, name, FEW)
    yield WITH_TITLES, 0, partial(fitted, OURS, 0)
    for size in (FEW, None):
        for name in (LOGISTIC, AGE_AND_SEX)[: 1 + (not np.isnan(test.records.ages).all())]:
            yield name, size, partial(baseline, name, size)


def export(study: Study, test: Pairs, folder: Path) -> None:
    """Each case as its visits' codes in time order, with its age band and sex as two more codes of each visit."""

    def cases(visits: list[IndexVisit], labels: np.ndarray) -> list[dict[str, object]]:
        found = []
        for visit, row, (age, sex) in zip(
            visits, labels, study.cohort.details([v.position for v in visits])["age", "sex"].rows(), strict=True
        ):
            person = [f"age {age and age // 10}", f"sex {sex}"]
            seen = reversed(study.cohort.known_at(visit.position))
            codes = [[*person, *(code for _, code in study.cohort.codes(position))] for position in seen]
            found.append({"patient": visit.patient_id, "visits": codes, "labels": np.flatnonzero(row == 1).tolist()})
        return found

    sets = {f"{_named(size)}-{seed}": study.drawn(size, seed) for size in (FEW, None) for seed in _seeds(size)}
    document = {name: cases(visits, study.pairs(visits).labels) for name, visits in sets.items()}
    document = {"targets": len(study.targets), "training": document, "test": cases(study.test, test.labels * 0)}
    (folder / "cases.json").write_text(json.dumps(document))


def _named(size: Size) -> str:
    return "all" if size is None else str(size)


def _seeds(size: Size) -> range:
    return range(SEEDS if size == FEW else 1)


def aurocs(test: Pairs, scores: np.ndarray, bands: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The macro AUROC of new onset under each row of `weights`, among pairs of cases from one band."""
    found = []
    for column in range(scores.shape[1]):
        rows = np.flatnonzero(~test.had[:, column] & ~np.isnan(test.labels[:, column]))
        is_onset = test.labels[rows, column] == 1
        onsets, others = rows[is_onset], rows[~is_onset]
        if len(onsets):
            alike = bands[onsets, None] == bands[others]
            above = np.sign(np.nan_to_num(scores[onsets, column, None] - scores[others, column]), dtype=np.float32)
            wins, pairs = (
                ((weights[:, others] @ each.T) * weights[:, onsets]).sum(axis=1) for each in (above * alike, alike)
            )
            found.append(0.5 + np.divide(wins, 2 * pairs, out=np.full(len(pairs), np.nan), where=pairs > 0))
    return np.nanmean(found, axis=0)


def say(figures: np.ndarray, sign: str = "") -> str:
    low, high = np.percentile(figures[1:], [2.5, 97.5])
    return f"{figures[0]:{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"


def table(name: str, work: Path) -> None:
    study, folder = STUDIES[name](), work / name
    folder.mkdir(parents=True, exist_ok=True)
    test = study.pairs(study.test)
    if not (folder / "cases.json").exists():
        export(study, test, folder)
    units = [household(visit.patient_id) if name == "meps-years" else visit.patient_id for visit in study.test]
    names, owners = np.unique(units, return_inverse=True)
    draws = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
    weights = np.vstack([np.ones(len(names)), draws])[:, owners].astype(np.float32)
    decades = np.nan_to_num(test.records.ages // 10) * 2 + (np.array(test.records.sexes) == "male")
    print(f"{name}: {len(study.targets)} targets, {len(study.training):,} training and {len(owners):,} test pairs")
    scored: dict[tuple[str, Size], list[np.ndarray]] = {}
    for arm, size, predict in (*arms(study, test, work), (RETAIN, FEW, None), (RETAIN, None, None)):
        seeds = range(SEEDS) if arm == SHUFFLED else _seeds(size)
        files = [folder / f"{arm}-{_named(size)}-{seed}.npy" for seed in seeds]
        for seed, file in enumerate(files):
            if predict and not file.exists():
                np.save(file, predict(seed))
        if all(file.exists() for file in files):
            each = [[aurocs(test, np.load(file), bands, weights) for bands in (decades * 0, decades)] for file in files]
            scored[arm, size] = whole, within = list(np.mean(each, axis=0))
            print(
                f"  {arm}, {_named(size)} pairs: {say(whole)}; within bands {say(within)}",
                flush=True,
            )
    for ours, other in [((OURS, size), (arm, size)) for arm, size in scored if arm != OURS and size is not None] + [
        ((OURS, FEW), (arm, None)) for arm, size in scored if size is None
    ]:
        whole, within = (say(a - b, "+") for a, b in zip(scored[ours], scored[other], strict=True))
        print(f"  kgtrace at {ours[1]} over {other[0]} at {_named(other[1])}: {whole}; within {within}")


def speed(_: Path) -> None:
    patients, targets = EHR / "meps-years/conditions.csv.gz", ("--targets", EHR / "onset_targets.yaml")
    with tempfile.TemporaryDirectory() as folder:
        for name, graph in (("the atlas", ()), ("PrimeKG's subgraph", ("--graph", SUBGRAPH))):
            model, sizes = Path(folder, name), ("--train-size", FEW, "--validation-size", 0)
            cost = measure(*KGTRACE, "fit", patients, *targets, *graph, *sizes, "--out", model)
            report(f"fit of 138 targets on {FEW} pairs, with {name}", cost, "42 s", cost.seconds < 42)
        out = Path(folder, "risks.parquet")
        report("predict for everyone", measure(*KGTRACE, "predict", patients, "--risk", model, "--out", out))
        cost = measure(*KGTRACE, "graph", "mine", patients, "--split", "all", "--out", Path(folder, "mined"))
        report("mining all of meps-years", cost, "5 min", cost.seconds < 300)


def written(work: Path) -> None:
    """Each model-written tie beside the published ratios of the same two conditions, and beside other pairs."""
    conditions, effects = Epidemiology([atlas(), published(work)]).read
    categories = sorted({prefix[:3] for condition in conditions for prefix in condition.prefixes})
    places = {category: place for place, category in enumerate(categories)}
    # A category stands for a condition only where the condition has all of it.
    cells = [(row, places[p]) for row, c in enumerate(conditions) for p in c.prefixes if len(p) == 3]
    members = csr_array((np.ones(len(cells)), tuple(np.array(cells).T)), shape=(len(conditions), len(categories)))

    def among_categories(some: pl.DataFrame) -> np.ndarray:
        found = np.full((len(categories),) * 2, np.nan)
        for first, last, value in some["subject", "object", "value"].iter_rows():
            found[np.ix_(members[[first]].indices, members[[last]].indices)] = value
        return found

    ours = among_categories(effects.filter(origin="model-written"))
    named = members[[row for row, c in enumerate(conditions) if not c.is_category]].sum(axis=0) > 0
    untied = np.isnan(ours) & np.outer(named, named)
    for (source,), rows in effects.filter(origin="published").group_by("source", maintain_order=True):
        theirs = among_categories(rows)
        groups = {f"written as {grade:g}": ours == grade for grade in np.unique(ours[~np.isnan(ours)])}
        for what, chosen in (groups | {"all written": ~np.isnan(ours), "not written": untied}).items():
            listed = theirs[chosen & ~np.isnan(theirs)]
            figure = f"{len(listed):,} of {chosen.sum():,} listed, median {np.median(listed):.2f}"
            report(f"{source}, {what}", f"{figure}, {(listed > 1).mean():.1%} above 1")


if __name__ == "__main__":
    parts = {name: partial(table, name) for name in STUDIES} | {"speed": speed, "written": written}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
