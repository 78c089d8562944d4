"""The commands that evaluate: score, judge, rate and bench."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from kgtrace.api.sources import source_names
from kgtrace.apps.cli.options import (
    GraphOption,
    Json,
    ModelOption,
    Patients,
    flags_of,
    print_json,
    print_result,
)
from kgtrace.errors import InputError
from kgtrace.evals.bench.settings import BenchSettings
from kgtrace.settings import LabelSettings, ServerSettings, TargetSettings

rate = Typer(no_args_is_help=True, rich_markup_mode=None, help="Have clinicians compare two runs' explanations, blind.")
Run = Annotated[Path, Argument(metavar="RUN", help="A run's folder, or an Inspect log.")]
_OTHER = Argument(metavar="OTHER", help="Another, of the same cases.")
Sample = Annotated[int, Option(min=1, help="Draw this many cases.")]
SampleSeed = Annotated[int, Option(help="Draws the cases.")]


def score(
    run: Run,
    min_positives: Annotated[int, Option(min=1, help="Leave out targets with fewer positive cases.")] = 1,
    other_people: Annotated[
        bool, Option("--other-people", help="These are not a student's training patients, though the ids are alike.")
    ] = False,
    json: Json = False,
) -> None:
    """Score a run's predictions and explanations, with intervals."""
    from kgtrace.apps.cli.eval_tables import render_scores
    from kgtrace.evals.outcomes import score_traces, traces_in

    scores = score_traces(traces_in(run), min_positives, other_people)
    print_json(scores.model_dump()) if json else print_result(render_scores(scores))


@flags_of(ServerSettings)
def judge(
    run: Run,
    model: ModelOption,
    other: Annotated[Path | None, _OTHER] = None,
    limit: Sample = 50,
    seed: SampleSeed = 0,
    json: Json = False,
    **options: Any,
) -> None:
    """Have a model compare two runs' explanations.

    The judge is itself tested on corrupted copies.
    """
    from kgtrace.api.runs import wait_for
    from kgtrace.apps.cli.eval_tables import render_judgement
    from kgtrace.evals.comparisons import shared_cases
    from kgtrace.evals.judge import judge_pairs
    from kgtrace.evals.outcomes import traces_in
    from kgtrace.llm.address import locate
    from kgtrace.llm.backends import make_model

    server = ServerSettings.within(options)
    address = locate(model, server.base_url, server.allow_remote)
    if address is None:
        raise InputError("A judge is a language model. Give --model one; `kgtrace score` checks what code can.")
    pairs = shared_cases(traces_in(run), traces_in(other or run), limit, seed)
    judged = wait_for(lambda: judge_pairs(make_model(address), [(a, b if other else None) for a, b in pairs]))
    print_json(judged.model_dump()) if json else print_result(render_judgement(judged, run.name))


@rate.command("export")
def export_ratings(
    run: Run,
    other: Annotated[Path, _OTHER],
    out: Annotated[Path, Option(metavar="FILE.xlsx", help="The workbook. Its key is written beside it.")],
    limit: Sample = 50,
    seed: SampleSeed = 0,
) -> None:
    """Write a workbook that names no run, model, patient or outcome."""
    from kgtrace.evals.comparisons import shared_cases
    from kgtrace.evals.outcomes import traces_in
    from kgtrace.evals.rating import check_workbook, key_file, write_workbook
    from kgtrace.files.progress import note

    check_workbook(out)
    pairs = shared_cases(traces_in(run), traces_in(other), limit, seed)
    write_workbook(pairs, (str(run), str(other)), out, seed)
    note(f"Wrote {len(pairs):,} cases to {out}. Give each rater a copy, and keep {key_file(out)} from them.")


@rate.command("import")
def import_ratings(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Each rater's filled workbook.")],
    key: Annotated[Path, Option(metavar="FILE.key.json", help="The key that export wrote.")],
    json: Json = False,
) -> None:
    """Give the raters' preferences, and their agreement."""
    from kgtrace.apps.cli.eval_tables import render_ratings
    from kgtrace.evals.rating import read_ratings

    ratings = read_ratings(files, key)
    print_json(ratings.model_dump()) if json else print_result(render_ratings(ratings))


@flags_of(TargetSettings, BenchSettings, LabelSettings)
def bench(
    patients: Patients,
    out: Annotated[Path, Option(metavar="DIR", help="The benchmark's folder. The same command resumes it.")],
    graph: GraphOption = "atlas",
    json: Json = False,
    **options: Any,
) -> None:
    """Compare the risk model, baselines and language models.

    All are scored on the same test cases.
    """
    from kgtrace.apps.cli.eval_tables import render_bench
    from kgtrace.cohort.layouts import load_cohort
    from kgtrace.evals.bench.run import BENCH_LAYOUT, check_models, run_bench
    from kgtrace.graph.store import graph_for_patients

    settings = BenchSettings.within(options)
    BENCH_LAYOUT.check(out, [patients, graph, *options.values()])
    check_models(settings)
    cohort = load_cohort(patients, **LabelSettings.among(options))
    loaded = graph_for_patients(graph, settings.allow_remote)
    results = run_bench(cohort, loaded, options["targets"], settings, source_names(patients, graph), out)
    print_json(results.model_dump()) if json else print_result(render_bench(results))
