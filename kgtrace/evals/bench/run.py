"""A benchmark from start to end."""

import math
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from kgtrace.agents.student.folder import Student, find_student
from kgtrace.api.runs import read_traces, trace
from kgtrace.cohort.cases import PAPER_SPLIT_WARNING, Cases, sample_visits
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.observation import report_follow_up
from kgtrace.cohort.outcomes import had_before
from kgtrace.cohort.targets import Target, load_targets, looked_for
from kgtrace.errors import InputError
from kgtrace.evals.bench.arms import Arm, Predicted, Size, rules
from kgtrace.evals.bench.fits import Fits
from kgtrace.evals.bench.page import render_report
from kgtrace.evals.bench.results import Comparison, Results
from kgtrace.evals.bench.settings import BenchSettings
from kgtrace.files.cache import text_digest
from kgtrace.files.folders import Layout
from kgtrace.files.progress import note, warn
from kgtrace.files.run_folder import RUN_FILE, RunInfo, begin_run, versions_of
from kgtrace.graph.store import Graph
from kgtrace.linking.placement import place
from kgtrace.llm.address import NO_MODEL, locate
from kgtrace.risk.pairs import Pairs, too_coarse
from kgtrace.schema import Trace
from kgtrace.settings import Sampling
from kgtrace.tools.context import Context

RESULTS_FILE, REPORT_FILE = "results.json", "report.html"
BENCH_LAYOUT = Layout(
    RUN_FILE,
    {RUN_FILE: RunInfo, RESULTS_FILE: Results},
    state=("arms/*.npy", "risk-all", "risk-[0-9]*"),
    results=(RESULTS_FILE,),
    reports=(REPORT_FILE,),
)
ENOUGH_POSITIVES = 20
_SAMPLE_VISITS = 40
_LIBRARIES = ("kgtrace", "scikit-learn", "xgboost" if sys.platform == "darwin" else "xgboost-cpu")
Named = str | Path | Sequence[str] | None


def check_models(settings: BenchSettings) -> None:
    _model_arms(settings)


def _model_arms(settings: BenchSettings) -> list[tuple[Arm, str, Student | None]]:
    """A student of ours stands beside the smallest size that covers every pair which it has seen."""
    arms = []
    for size, model in dict.fromkeys([*((None, model) for model in settings.models), *settings.students]):
        student = find_student(locate(model, _base_url(model, settings), settings.allow_remote), None)
        seen = student.card.pairs_seen if student else 0
        if isinstance(size, int) and seen > size:
            raise InputError(
                f"{model} has seen {seen:,} pairs, its validation pairs and its teacher's included, so it is no "
                f"student of size {size:,}. Pass --student {seen}={model} --sizes {seen}."
            )
        if student and size is None:
            size = next((each for each in settings.sizes if each == "all" or each >= seen), "all")
        arm = Arm(name=model, kind="model") if size is None else Arm(name=f"Student {model}", kind="student", size=size)
        arms.append((arm, model, student))
    return arms


def _base_url(model: str, settings: BenchSettings) -> str | None:
    return None if model.startswith("hf/") else settings.base_url


def run_bench(
    cohort: Cohort, graph: Graph, named: Named, settings: BenchSettings, sources: dict[str, str], out: Path
) -> Results:
    design, history = cohort.definition, settings.protocol == "patient"
    targets = looked_for(load_targets(named), design.when, design.followed)
    context = Context(graph, settings.protocol, settings.embedder)
    for target in targets:
        place(target, context.lexicon)
    context.leave_out_mined_from(cohort, settings.split_seed)
    visits = sample_visits(cohort, Sampling(protocol=settings.protocol, split_seed=settings.split_seed))
    tested = [visit for visit in visits if visit.split == "test"][
        : settings.limit and math.ceil(settings.limit / len(targets))
    ]
    training = sum(visit.split == "train" for visit in visits)
    if not (tested and training):
        raise InputError(
            f"A benchmark needs pairs to train and to test on, and has {training:,} and {len(tested):,}. Add patients."
        )
    models = _model_arms(settings)
    for _, model, student in models:
        seen = student.among(cohort).count_trained_on(visit.patient_id for visit in tested) if student else 0
        if student and seen and (settings.protocol, settings.split_seed) != ("paper", student.card.split_seed):
            raise InputError(
                f"{model} was trained on {seen:,} of the test patients, so their scores would prove nothing. "
                f"Pass --split-seed {student.card.split_seed}, as in its teacher's run."
            )
    test = Pairs.of(cohort, tested, targets, history)
    is_coarse = too_coarse(Pairs.of(cohort, visits, targets, history)) | too_coarse(test)
    test = replace(test, labels=np.where(is_coarse, np.nan, test.labels))
    sizes, min_positives, notes = _plan(settings, training, test)
    if coarse := [target.key for target in compress(targets, is_coarse)]:
        notes.append(f"Coarse codes hide too many outcomes of {', '.join(coarse)}, so these are not scored.")
    for text in notes:
        warn(text)
    report_follow_up(cohort.follow_up)
    notes += [cohort.follow_up] if cohort.follow_up else []
    info = _info(cohort, graph, targets, settings, sources)
    with BENCH_LAYOUT.opened(out) as held:
        begin_run(out, info)
        fits = Fits(cohort, targets, context, settings, sizes, test, out.absolute())
        arms = {arm: [predicted] for arm, predicted in rules(test.records, targets, history).items()} | fits.run()

        def traced(model: str, folder: str, visits: int, **options: Any) -> list[Trace]:
            run = out / "runs" / folder
            options |= settings.model_dump(include={"protocol", "split_seed", "allow_remote", "embedder"})
            options |= {
                "targets": named,
                "limit": max(len(Cases(cohort, tested[:visits], targets, history)), 1),
                "base_url": _base_url(model, settings),
            }
            trace(cohort, graph, model, run, split="test", **options)
            return read_traces(run)

        note("Writing sample traces.")
        samples = {
            "The risk model": traced(
                NO_MODEL, fits.kept_model.name, min(_SAMPLE_VISITS, len(tested)), risk=fits.kept_model
            )
        }
        for arm, model, student in models:
            folder = f"{re.sub(r'[^A-Za-z0-9.]+', '-', model)[-60:]}-{text_digest(model)[:6]}"
            samples[arm.name] = traced(
                model, folder, len(tested), score_only=bool(student and not student.card.explains)
            )
            arms[arm] = [_predicted(samples[arm.name], test, targets)]
        note("Resampling patients.")
        comparison = Comparison(test, [target.key for target in targets], arms, min_positives)
        lost, is_case = (
            test.outcomes.lost & test.counted,
            ~(had_before(cohort, [v.position for v in tested], targets)[1] & design.new_onset),
        )
        counts = {
            "training_pairs": training,
            "test_pairs": len(tested),
            "test_patients": len({visit.patient_id for visit in tested}),
            "unlabelled_cases": int((np.isnan(test.labels) & is_case & ~lost).sum()),
            "lost_cases": int(lost.sum()),
        }
        results = Results(
            **info.model_dump(include={"sources", "inputs", "versions"}),
            settings=settings.model_dump(mode="json", exclude={"base_url", "allow_remote"})
            | {"min_positives": min_positives, "design": design.flags, "when": design.when or "at the next visit"},
            counts=counts,
            notes=notes,
            arms=list(comparison.results.values()),
            headline_new_onset=comparison.headline(True),
            headline=[] if design.new_onset else comparison.headline(False),
            graph_adds=comparison.graph_adds(),
            differences=comparison.differences(),
            subgroups=list(comparison.subgroups()),
        )
        held.write(RESULTS_FILE, results.model_dump_json(indent=1) + "\n")
        note(f"The report is {held.write_report(REPORT_FILE, render_report(results, comparison, samples))}.")
    return results


def _plan(settings: BenchSettings, training: int, test: Pairs) -> tuple[list[Size], int, list[str]]:
    """The sizes that can be drawn, the positives that a target needs, and what a reader must be told."""
    notes, positives = [], np.nansum(test.labels, axis=0)
    sizes: list[Size] = list(
        dict.fromkeys("all" if size == "all" or size >= training else size for size in settings.sizes)
    )
    if large := [f"{size:,}" for size in settings.sizes if size != "all" and size >= training]:
        notes.append(f"There are {training:,} training pairs, so all of them stand in for {' and '.join(large)}.")
    needed = settings.min_positives or (ENOUGH_POSITIVES if positives.max() >= ENOUGH_POSITIVES else 1)
    if not ((positives >= needed) & (test.labels == 0).any(axis=0)).any():
        raise InputError(
            f"No target has both negative test cases and {needed} or more positive ones, so none can be scored. "
            "Check --targets with `kgtrace cohort`, or widen --limit or --min-positives."
        )
    if positives.max() < ENOUGH_POSITIVES:
        notes.append(f"No target has {ENOUGH_POSITIVES} positive test cases. These figures cannot tell the arms apart.")
    if settings.protocol == "paper":
        notes.append(PAPER_SPLIT_WARNING)
    return sizes, needed, notes


def _info(
    cohort: Cohort, graph: Graph, targets: Sequence[Target], settings: BenchSettings, sources: dict[str, str]
) -> RunInfo:
    """Sizes, seeds and models may be added to a benchmark. These may not change."""
    fixed = settings.model_dump(mode="json", include={"protocol", "split_seed", "limit", "embedder"})
    defined = text_digest(*(target.model_dump_json() for target in targets))
    return RunInfo(
        settings={"command": "bench", **fixed, "targets": [target.key for target in targets]}
        | cohort.definition.model_dump(mode="json", include={"at", "washout", "new_onset", "followed"}),
        inputs={"patients": cohort.digest, "graph": graph.digest, "targets": defined},
        sources=sources,
        versions=versions_of(_LIBRARIES),
    )


def _predicted(traces: Sequence[Trace], test: Pairs, targets: Sequence[Target]) -> Predicted:
    by_key = {found.key: found for found in traces}
    table = [
        [by_key.get((visit.patient_id, visit.visit_id, target.key)) for target in targets] for visit in test.visits
    ]
    fields = ("best_probability", "verdict")
    return Predicted(
        *(np.array([[found and getattr(found, field) for found in row] for row in table], float) for field in fields)
    )
