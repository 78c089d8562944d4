"""Fitting a risk model, and predicting with it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from kgtrace.api.inputs import AnyGraph, Patients, cohort_of, folder_named
from kgtrace.api.runs import wait_for
from kgtrace.cohort.cases import IndexVisit, sample_visits
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.observation import report_follow_up
from kgtrace.cohort.pairing import UNPAIRED
from kgtrace.cohort.targets import load_targets, looked_for
from kgtrace.epidemiology.known import Known
from kgtrace.errors import InputError
from kgtrace.evidence.sentences import counted
from kgtrace.files.progress import note, progress_bar, warn
from kgtrace.files.writing import check_output
from kgtrace.graph.store import Graph, atlas, graph_for_patients
from kgtrace.linking.placement import place
from kgtrace.linking.vectors import Embedder
from kgtrace.risk.batches import Batch, Scored, batches_of, score, scoring
from kgtrace.risk.card import Card
from kgtrace.risk.descriptions import Describer, Sources
from kgtrace.risk.fitting import Provenance, fit_model
from kgtrace.risk.model import FOLDS, RiskModel
from kgtrace.risk.outcomes import ScoredCases, risk_table, scored_cases_of
from kgtrace.risk.predictor import Predictor
from kgtrace.risk.store import load_model, save_model
from kgtrace.runs.cluster import check_scheduler, connected
from kgtrace.runs.risks import count_trained_on, predictor_for, report_caveats
from kgtrace.settings import (
    ClusterSettings,
    FitSettings,
    PredictSettings,
    RecordSettings,
    RemoteSettings,
    Sampling,
    Settings,
    takes,
)
from kgtrace.tools.context import Context


@takes(FitSettings)
def fit(patients: Patients, graph: AnyGraph = None, out: str | Path | None = None, **options: Any) -> Card:
    """Fit a risk model on the training patients, and choose its thresholds on the validation patients.

    Given a `split`, it reads only those patients, and cross-validates.

    Args:
        patients: A path, a pandas or polars frame, or a cohort from `load_cohort`.
        graph: A path, or a graph from `load_graph`. Without one, only the atlas is used.
        out: A new folder for the model.
        **options: The flags of `kgtrace fit`, such as `targets`, `horizon`, `new_onset` and `with_`.

    Returns:
        The content of `model.json`: for each target, its events, threshold and held-out AUROC.

    Example:
        >>> card = kgtrace.fit("patients.csv", out="model", targets="heart-failure", new_onset=True)
        >>> card.targets["heart-failure"].new_onset.auroc
    """
    asked, folder = FitSettings.checked(options), folder_named(out)
    check_output(folder)
    model = fitted_model(patients, graph, asked)
    save_model(model, folder)
    return model.card


def fitted_model(patients: Patients, graph: AnyGraph, asked: FitSettings) -> RiskModel:
    protocol, split, train_size = asked.protocol, asked.split, asked.train_size
    sampling, chosen = Sampling.within(dict(asked)), load_targets(asked.targets)
    cohort, loaded = cohort_of(patients, asked), graph_for_patients(graph, asked.allow_remote)
    chosen = looked_for(chosen, cohort.definition.when, cohort.definition.followed)
    context = Context.of(loaded, protocol, asked)
    context.leave_out_mined_from(cohort, asked.split_seed)
    sources: Sources | Embedder = context.vectors if asked.without_graph else context.sources()
    known = Known.nothing(len(chosen)) if asked.without_graph else context.epidemiology.known(chosen)
    for target in chosen:
        place(target, context.lexicon)
    visits = sample_visits(cohort, sampling)
    training = [visit for visit in visits if split or visit.split == "train"]
    validation = [visit for visit in visits if not split and visit.split == "validation"]
    if not training and train_size != 0:
        raise InputError(
            f"There is nothing to learn from: no {split or 'training'} patient {_has_a_case(cohort)}. "
            "--split all uses every patient, and `kgtrace cohort` shows who is left out."
        )
    drawn = sum(visit.split == "train" for visit in training)
    if train_size and drawn < train_size:
        warn(f"--train-size is {train_size:,}, but there are only {drawn:,} training pairs.")
    settings = sampling.model_dump(exclude={"visits", "protocol", "test_size"}) | {
        "split": split,
        "patients": cohort.digest,
        **({"without_graph": True} if asked.without_graph else {}),
    }
    describe, provenance = (
        Describer(chosen, sources).describe,
        Provenance(protocol, loaded.digest, asked.embedder, settings),
    )
    with progress_bar() as progress:
        task = progress.add_task("Fits", total=FOLDS + 1)
        model = fit_model(
            cohort, chosen, training, validation, describe, known, provenance, lambda: progress.advance(task)
        )
    if training and all(target.pairs == 0 for target in model.card.targets.values()):
        raise InputError(
            "No target can be fitted: the codes are too coarse for them, or of another system. `kgtrace cohort` counts "
            "them. Export full codes, as text, or give --targets a YAML file with prefixes that fit these codes."
        )
    report_follow_up(cohort.follow_up)
    report_caveats(model.card, model.card.targets)
    return model


def _has_a_case(cohort: Cohort) -> str:
    design = cohort.definition
    return "fits the design" if design.at or design.washout or design.followed else "has two visits in a row"


@takes(PredictSettings)
def predict(
    patients: Patients, risk: str | Path, *, graph: Graph | str | Path | None = None, **options: Any
) -> pl.DataFrame:
    """Give each living patient's risks, by default at their last visit.

    Args:
        patients: A path, a pandas or polars frame, or a cohort from `load_cohort`.
        risk: The folder that `fit` wrote.
        graph: A graph that helps to weigh codes which are new to the model.
        **options: The flags of `kgtrace predict`, such as `all_visits` and `at`.

    Returns:
        A polars frame with patient_id, visit_id, target, risk, already_has and reference. The reference is the risk
        among people of like age and sex. Where the record cannot support a risk, `reason` says why.

    Example:
        >>> risks = kgtrace.predict("patients.csv", "model")
        >>> risks.filter(already_has=False).sort("risk", descending=True)
    """
    asked = PredictSettings.checked(options)
    if asked.scheduler:
        check_scheduler(asked.scheduler, asked.allow_remote)
    model = load_model(Path(risk).expanduser())
    return predicted(
        predictor_with(model, graph, asked), cohort_of(patients, asked, model.card.visits, labels=False), asked
    )


def predictor_with(model: RiskModel, graph: Graph | str | Path | None, asked: Settings) -> Predictor:
    card, hosts = model.card, RemoteSettings.within(dict(asked)).allow_remote
    if graph is None and card.graph != atlas().digest:
        return predictor_for(model, None)
    return predictor_for(model, Context(graph_for_patients(graph, hosts), card.protocol, card.embedder))


def visits_to_predict(cohort: Cohort, all_visits: bool) -> list[IndexVisit]:
    if all_visits and cohort.definition.at:
        raise InputError("--at gives each person one case, and --all-visits one a visit. Pass one of them.")
    visits = sorted(sample_visits(cohort, Sampling(visits="all" if all_visits else "last")), key=lambda v: v.position)
    if not visits and (cohort.definition.at or cohort.definition.washout):
        raise InputError(f"Nobody is left to get a risk. {_left_out(cohort)}")
    if not visits:
        raise InputError("Every patient has died, and the dead get no risk. --all-visits gives their earlier visits.")
    return visits


def _left_out(cohort: Cohort) -> str:
    steps = [step for step in cohort.flow[1:] if step.people and step.reason not in UNPAIRED.values()]
    return f"Left out: {'; '.join(f'{step.people:,}, {step.reason}' for step in steps)}." if steps else ""


def predicted(predictor: Predictor, cohort: Cohort, asked: PredictSettings) -> pl.DataFrame:
    model, all_visits, visits = predictor.model, asked.all_visits, visits_to_predict(cohort, asked.all_visits)
    report_caveats(model.card, model.card.targets)
    dead = cohort.index.filter("last")["died" if all_visits else "patient_died"].sum()
    if dead and not cohort.definition.at:
        note(f"There is no risk for {counted(int(dead), 'patient')} who died{', at that visit' if all_visits else ''}.")
    if left_out := _left_out(cohort):
        note(f"Some people get no risk. {left_out}")
    cases = risk_table(cohort, visits, predictor.targets, _risks(predictor, cohort, visits, asked)).drop("threshold")
    if len(reasons := cases["reason"].drop_nulls()):
        commonest = Counter(reasons).most_common(1)[0][0]
        warn(f"There is no risk for {counted(len(reasons), 'case')}, most often because {commonest}. See `reason`.")
    numbers = model.fit_numbers(list({visit.patient_id for visit in visits}))
    if seen := int((numbers < len(model.fits) - 1).sum()):
        note(f"The model has seen {seen:,} of these patients. Each gets the risk of a fit that left them out.")
    return cases


def scored_cases(
    patients: Patients,
    risk: Predictor | str | Path,
    settings: RecordSettings,
    *,
    split: str | None = None,
    graph: Graph | str | Path | None = None,
    other_people: bool = False,
) -> ScoredCases:
    """A model's risks beside their outcomes, under its own design unless the settings say otherwise.

    By default it takes the test split of a cohort that the model has seen, and all of any other.
    `other_people` vouches that ids which the model knows belong to others here.
    """
    predictor = (
        risk if isinstance(risk, Predictor) else predictor_with(load_model(Path(risk).expanduser()), graph, settings)
    )
    if other_people:
        predictor = predictor.for_strangers()
    model, card = predictor.model, predictor.model.card
    cohort = cohort_of(patients, settings, card.visits)
    everyone = cohort.index["patient_id"].unique()
    split = split or ("test" if not other_people and count_trained_on(model, cohort, everyone) else "all")
    sampling = Sampling.checked({"split": split, "protocol": card.protocol, "split_seed": card.settings["split_seed"]})
    visits = sorted(sample_visits(cohort, sampling), key=lambda visit: visit.position)
    if not visits:
        raise InputError(f"No patient {_has_a_case(cohort)} with --split {split}. {_left_out(cohort)}".strip())
    is_published = (card.protocol, split) == ("paper", "test")
    if not (other_people or is_published) and (seen := count_trained_on(model, cohort, (v.patient_id for v in visits))):
        raise InputError(
            f"The risk model was trained on {seen:,} of these patients, so their scores would prove nothing. Give "
            "patients that are new to it. If they are other people with the same ids, pass --other-people."
        )
    report_follow_up(cohort.follow_up)
    parts = _risks(predictor, cohort, visits, ClusterSettings.within(dict(settings)))
    return scored_cases_of(model, cohort, split, visits, parts)


def _risks(predictor: Predictor, cohort: Cohort, visits: Sequence[IndexVisit], asked: ClusterSettings) -> list[Scored]:
    codes = sorted(cohort.vocabulary)
    predictor.precompute({code: cohort.title(*code) for code in codes})
    if new := sum(map(predictor.is_new, codes)):
        more = "" if predictor.has_graph else " With --graph, the graph helps to weigh them."
        note(f"Codes of which the model has no description: {new:,}.{more}")
    read = predictor.model.scales.tests
    if lacking := [cohort.title(*test) or test[1] for test in read if test not in set(cohort.tests)]:
        warn(f"Nobody here has {len(lacking):,} of the {len(read):,} tests that the model reads, such as {lacking[0]}.")
    return wait_for(lambda: _scored(predictor, batches_of(cohort, visits), asked.scheduler, asked.allow_remote))


async def _scored(
    predictor: Predictor, batches: Iterator[Batch], scheduler: str | None, allow_remote: Sequence[str]
) -> list[Scored]:
    if scheduler is None:
        return [await score(predictor, batch) for batch in batches]
    async with connected(scheduler, allow_remote) as cluster:
        return [part async for part in cluster.map(partial(scoring, predictor.without_sources()), batches)]
