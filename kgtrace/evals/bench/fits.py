"""Fits every arm at every size and seed, on all cores. Each result is kept, so a stopped benchmark carries on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
from joblib import Parallel, cpu_count, delayed

from kgtrace.cohort.cases import sample_visits
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.known import Known
from kgtrace.evals.bench.arms import (
    NEITHER,
    NO_GRAPH,
    OURS,
    VARIANTS,
    WITH_HISTORY,
    Arm,
    Predicted,
    Size,
    baseline_arm,
    fitted_arms,
    risk_arm,
)
from kgtrace.evals.bench.settings import BenchSettings
from kgtrace.files.cache import text_digest
from kgtrace.files.drafts import clear_drafts
from kgtrace.files.modes import close_to_others
from kgtrace.files.progress import progress_bar
from kgtrace.files.writing import drafting
from kgtrace.risk.baselines import Data, features
from kgtrace.risk.descriptions import Describer, Descriptions
from kgtrace.risk.fitting import Provenance
from kgtrace.risk.leaving import Leaving
from kgtrace.risk.pairs import Pairs
from kgtrace.risk.readings import Scales
from kgtrace.risk.spelling import Speller, title_for
from kgtrace.schema import EXTRA_CODINGS
from kgtrace.settings import Sampling
from kgtrace.tools.context import Context

_MOST_WORKERS = 8
_CACHE_FORMAT = "3"


@dataclass(frozen=True)
class Fits:
    """`sizes` are those that the cohort has pairs for. `out` is absolute, since workers keep their first folder."""

    cohort: Cohort
    targets: Sequence[Target]
    context: Context
    settings: BenchSettings
    sizes: Sequence[Size]
    test: Pairs
    out: Path

    @property
    def kept_model(self) -> Path:
        return self.out / f"risk-{self.sizes[-1]}"

    def run(self) -> dict[Arm, list[Predicted]]:
        """A list of one where there is no sample to draw."""
        clear_drafts(self.out / "arms")
        arms = fitted_arms(self.sizes, self._history)
        runs = [(arm, seed) for arm in arms for seed in range(1 if arm.size in (0, "all") else self.settings.seeds)]
        left = [run for run in runs if not self._file(*run).exists() or self._keeps(*run)]
        left.sort(key=lambda run: (str(run[0].size), run[1]), reverse=True)
        if left:
            with progress_bar() as progress:
                task = progress.add_task("Fits", total=len(runs), completed=len(runs) - len(left))
                work = (delayed(_keep)(fit, self._file(*run)) for run, fit in zip(left, self._work(left), strict=True))
                for _ in Parallel(min(cpu_count(), _MOST_WORKERS), return_as="generator_unordered", batch_size=1)(work):
                    progress.advance(task)
        found: dict[Arm, list[Predicted]] = {}
        for arm, seed in runs:
            close_to_others(self._file(arm, seed))
            found.setdefault(arm, []).append(Predicted(*np.load(self._file(arm, seed), allow_pickle=False)))
        return found

    @property
    def _history(self) -> bool:
        return self.settings.protocol == "patient"

    def _keeps(self, arm: Arm, seed: int) -> bool:
        return (arm.name, arm.size, seed) == (OURS, self.sizes[-1], 0) and not self.kept_model.exists()

    def _file(self, arm: Arm, seed: int) -> Path:
        return self.out / "arms" / f"{text_digest(_CACHE_FORMAT, version('kgtrace'), repr(arm), str(seed))[:16]}.npy"

    @cached_property
    def _described(self) -> Descriptions:
        """A description comes from public sources alone, so one for every code tells no arm of any patient."""
        codes = sorted(self.cohort.vocabulary)
        titled = {code: self.cohort.title(*code) for code in codes}
        # In a cohort of several systems, a fit reads each code as one of its main system.
        for system in sorted({system for system, _ in codes} - {"text", *EXTRA_CODINGS}):
            speller = Speller(system, ())
            for code in codes:
                spelling = speller.spell(code, titled[code])
                titled.setdefault(spelling, title_for(spelling, code, titled[code]))
        return Describer(self.targets, self.context.sources()).describe(titled)

    @cached_property
    def _known(self) -> Known:
        return self.context.epidemiology.known(self.targets)

    def _work(self, runs: Sequence[tuple[Arm, int]]) -> Iterator[Callable[[], Predicted]]:
        described = self._described if any(arm.kind == "risk" for arm, _ in runs) else None
        return self._fits(runs, described)

    def _fits(
        self, runs: Sequence[tuple[Arm, int]], described: Descriptions | None
    ) -> Iterator[Callable[[], Predicted]]:
        settings, drawn = self.settings, None
        for arm, seed in runs:
            size = None if arm.size == "all" else arm.size
            sampling = Sampling(
                protocol=settings.protocol, split="train", train_size=size, seed=seed, split_seed=settings.split_seed
            )
            if sampling != drawn:
                visits = sample_visits(self.cohort, sampling)
                drawn, train = sampling, Pairs.of(self.cohort, visits, self.targets, self._history)
                scales = Scales.of(train.records.readings, train.patients)
                worth = Leaving(self.cohort, train, scales).worth(np.ones(len(visits), bool))
            if arm.kind == "baseline":
                both = (train.records, self.test.records.among(train.records.codes))
                known, unseen = (features(records, scales, arm.name.endswith(WITH_HISTORY)) for records in both)
                data = Data(known, train.labels, worth, train.had, train.patients, unseen, self.test.had)
                yield partial(baseline_arm, arm.name, data, seed)
                continue
            assert described
            provenance = Provenance(
                settings.protocol, self.context.graph.digest, settings.embedder, sampling.model_dump()
            )
            test = self.test.records, [visit.patient_id for visit in self.test.visits]
            folder, variant = self.kept_model if self._keeps(arm, seed) else None, VARIANTS[arm.name](described)
            prior = Known.nothing(len(self.targets)) if arm.name in (NO_GRAPH, NEITHER) else self._known
            yield partial(risk_arm, self.cohort, self.targets, train.visits, variant, prior, provenance, test, folder)


def _keep(fit: Callable[[], Predicted], file: Path) -> None:
    predicted = fit()
    file.unlink(missing_ok=True)
    with drafting(file) as draft, draft.open("wb") as writing:
        np.save(writing, [predicted.probabilities, predicted.decisions])
