"""Mining a graph of effects and incidence from a cohort."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kgtrace.api.inputs import Patients, cohort_of
from kgtrace.cohort.cases import IndexVisit, sample_visits
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.observation import report_follow_up
from kgtrace.epidemiology.exposures import Exposures
from kgtrace.epidemiology.mined_graph import mined_contents
from kgtrace.epidemiology.mining import Study, mine
from kgtrace.epidemiology.provenance import stamp_of
from kgtrace.errors import InputError
from kgtrace.files.progress import progress_bar
from kgtrace.files.writing import check_output, drafting
from kgtrace.graph.arrays import write_built
from kgtrace.graph.contents import Contents
from kgtrace.graph.store import Graph, load_graph
from kgtrace.metrics.disclosure import FEWEST_PATIENTS
from kgtrace.settings import MineSettings, Sampling, takes


@takes(MineSettings)
def mine_graph(patients: Patients, out: str | Path, **options: Any) -> Graph:
    """Estimate from a cohort which diseases follow which, and write the result as a graph.

    By default only the training patients are read, so that the others can test a model that uses the graph.

    Args:
        patients: A path, a pandas or polars frame, or a cohort from `load_cohort`.
        out: A new folder for the graph. It holds no id and no count under 11, and may be shared.
        **options: The flags of `kgtrace graph mine`, such as `name`, `population` and `horizon`.

    Returns:
        The graph.

    Example:
        >>> graph = kgtrace.mine_graph("patients.csv", "mined", population="adults of one hospital")
    """
    asked, folder = MineSettings.checked(options), Path(out).expanduser()
    check_output(folder)
    cohort = cohort_of(patients, asked)
    visits = sample_visits(cohort, Sampling(split=asked.split, split_seed=asked.split_seed))
    design = cohort.definition
    study = Study(asked.name, asked.population, design.when or "at the next visit", design.followed)
    contents = mined(cohort, visits, study, stamp_of(cohort, asked.split, asked.split_seed))
    report_follow_up(cohort.follow_up)
    with drafting(folder, public=True) as draft:
        draft.mkdir()
        write_built(contents, draft)
    return load_graph(folder)


def mined(cohort: Cohort, visits: Sequence[IndexVisit], study: Study, stamp: str) -> Contents:
    found = []
    if visits and (cases := Exposures.of(cohort, visits)).categories:
        with progress_bar() as progress:
            task = progress.add_task("Diseases", total=len(cases.categories))
            found = mine(cases, study, lambda: progress.advance(task))
    if not any(each.after for each in found):
        raise InputError(
            f"There is nothing to mine in these {len(visits):,} cases: no ICD category came after another in "
            f"{FEWEST_PATIENTS} or more patients, while as many were spared. `kgtrace cohort` counts the cases."
        )
    return mined_contents(found, study.source, stamp)
