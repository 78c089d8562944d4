"""The main job on the MIMIC-IV demo: speed, memory, and what the 1.7B model's traces are worth.

Usage: python -m benchmarks.traces WORK_FOLDER. The folder must be new, since its cache is to be cold.
"""

import csv
import gzip
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import kgtrace
from benchmarks.measure import KGTRACE, MIMIC4, SUBGRAPH, measure, report
from kgtrace.schema import Node

CASES = 60
SMALL_MODEL = "hf/HuggingFaceTB/SmolLM2-1.7B-Instruct"


def main(work: Path) -> None:
    work.mkdir(parents=True)
    cache = work / "cache"
    trace = (*KGTRACE, "trace", MIMIC4, "--graph", SUBGRAPH)
    small = (*trace, "--model", SMALL_MODEL, "--out", work / "small", "--limit")
    cost = measure(*small, 20, cache=cache)
    report("20 cases with the model, from a cold cache", cost, "under 15 min", cost.seconds < 900)
    cost = measure(*trace, "--model", "none", "--out", work / "all", cache=cache)
    report("1,750 cases without a model", cost, "under 30 s and 2 GB", cost.seconds < 30 and cost.gigabytes < 2)
    cost = measure(*KGTRACE, "demo", "--out", work / "demo", cache=cache)
    report("The demo", cost, "under 4 min and 8 GB", cost.seconds < 240 and cost.gigabytes < 8)
    report("The demo without a model", measure(*KGTRACE, "demo", "--model", "none", "--out", work / "d", cache=cache))
    cost = measure(*KGTRACE, "--help")
    report("--help", cost, "under 0.5 s", cost.seconds < 0.5)
    report(f"{CASES - 20} more cases with the model", measure(*small, CASES, cache=cache))
    judge(kgtrace.read_traces(work / "small"), kgtrace.read_traces(work / "all")[:CASES])


def judge(traces: list[kgtrace.Trace], by_rule: list[kgtrace.Trace]) -> None:
    verified = sum(not trace.problems for trace in traces)
    report("Pass the verifier", f"{verified} of {len(traces)}", "90%", verified >= 0.9 * len(traces))
    rows = rows_of_graph_file()
    edges = [
        (edge.relation, *map(spelled, ends))
        for trace in traces
        for path in trace.paths
        for ends, edge in zip(pairwise(path.nodes), path.edges, strict=True)
    ]
    found = sum(edge in rows for edge in edges)
    report("Edges that are rows of the graph file", f"{found} of {len(edges)}", "all", 0 < found == len(edges))
    yes = sum(trace.verdict is True for trace in traces)
    report("Verdicts", f"{yes} Yes, {len(traces) - yes} No", "both", 0 < yes < len(traces))
    labels = np.array([trace.label for trace in traces])
    report("Cases", f"{labels.sum()} positive, from {len({trace.patient_id for trace in traces})} patients")
    probabilities = np.array([trace.probability for trace in traces], float)
    score = roc_auc_score(labels, probabilities)
    report("AUROC of the model", f"{score:.3f} {interval(labels, probabilities, traces)}", "0.70", score >= 0.7)
    had = np.array([trace.already_has for trace in traces])
    report('AUROC of "has had it"', f"{roc_auc_score(labels, had):.3f} {interval(labels, had, traces)}")
    for name, some in (("the model", traces), ("--model none", by_rule)):
        report(f"Right verdicts of {name}", sum(trace.verdict == trace.label for trace in some))
    report('Right verdicts of "always No"', (~labels).sum())


def interval(labels: np.ndarray, scores: np.ndarray, traces: list[kgtrace.Trace]) -> str:
    """95%, by resampling visits. With so few patients it is too narrow, if anything."""
    visits = defaultdict(list)
    for number, trace in enumerate(traces):
        visits[trace.patient_id, trace.visit_id].append(number)
    groups, random = list(visits.values()), np.random.default_rng(0)
    draws = (np.concatenate([groups[i] for i in random.integers(len(groups), size=len(groups))]) for _ in range(1000))
    found = [roc_auc_score(labels[draw], scores[draw]) for draw in draws if len(set(labels[draw])) == 2]
    return "({:.2f} to {:.2f})".format(*np.percentile(found, [2.5, 97.5]))


def spelled(node: Node) -> tuple[str, str]:
    return node.type, node.id.partition(":")[2].lstrip("0")


def rows_of_graph_file() -> set[tuple[str, tuple[str, str], tuple[str, str]]]:
    """Read without kgtrace, so that a fault in its reader cannot hide."""
    with gzip.open(SUBGRAPH, "rt", newline="") as file:
        return {(r["relation"], (r["x_type"], r["x_id"]), (r["y_type"], r["y_id"])) for r in csv.DictReader(file)}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
