"""From every arm's predictions to `results.json`: scores, paired differences, and a breakdown by sex and age."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from pydantic import JsonValue

from kgtrace.evals.bench.arms import NEITHER, NO_GRAPH, NO_TITLES, OURS, Arm, Predicted, Size
from kgtrace.metrics.report import Drawn, Figure, Resamples, Scores, draw_scores, figure, mean_of, new_onset
from kgtrace.metrics.scores import RANKING, Flags
from kgtrace.risk.pairs import Pairs
from kgtrace.schema import Frozen

RESULTS_FORMAT = 1
_COMPARED = (*RANKING, "f1", "brier")
_AGES = ((0, 39), (40, 64), (65, 79), (80, 130))
Runs = Sequence[Predicted]


class ArmResult(Arm):
    """Scores are means over seeds. Intervals come from resampling patients, and `auroc_by_seed` shows the rest."""

    failed: int
    no_probability: int
    auroc_by_seed: list[float]
    all_cases: Scores
    new_onset: Scores


class Difference(Frozen):
    """`arm` minus `against` in macro scores, on the cases that both have, in the same resamples."""

    arm: Arm
    against: Arm
    all_cases: dict[str, Figure]
    new_onset: dict[str, Figure]


class Subgroup(Frozen):
    name: str
    patients: int
    arm: Arm
    scores: Scores


class Results(Frozen):
    """`headline` sets the risk model against the baseline or rule with the best AUROC on these test cases."""

    format: int = RESULTS_FORMAT
    settings: dict[str, JsonValue]
    sources: dict[str, str]
    inputs: dict[str, str]
    versions: dict[str, str]
    counts: dict[str, int]
    notes: list[str]
    arms: list[ArmResult]
    headline: list[Difference]
    graph_adds: list[Difference]
    differences: list[Difference]
    subgroups: list[Subgroup]


class Comparison:
    def __init__(self, test: Pairs, keys: list[str], had: Flags, arms: Mapping[Arm, Runs], min_positives: int) -> None:
        self.test, self.keys, self.arms, self._min_positives = test, keys, arms, min_positives
        self._ids = [visit.patient_id for visit in test.visits]
        self._cases = pl.DataFrame(
            {
                "patient_id": np.repeat(self._ids, len(keys)),
                "target": keys * len(self._ids),
                "label": pl.Series(test.labels.ravel(), nan_to_null=True).cast(pl.Boolean),
                "already_has": had.ravel(),
            }
        )
        self._resamples = Resamples(self._ids)

    def _frame(self, predicted: Predicted) -> pl.DataFrame:
        return self._cases.with_columns(
            probability=pl.Series(predicted.probabilities.ravel(), nan_to_null=True),
            decision=pl.Series(predicted.decisions.ravel(), nan_to_null=True).cast(pl.Boolean),
        )

    def _by_seed(self, runs: Runs) -> tuple[list[Drawn], list[Drawn]]:
        frames = list(map(self._frame, runs))
        every = [draw_scores(frame, self._resamples, self._min_positives) for frame in frames]
        return every, [draw_scores(new_onset(frame, every[0].targets), self._resamples) for frame in frames]

    @cached_property
    def _drawn(self) -> dict[Arm, tuple[list[Drawn], list[Drawn]]]:
        return {arm: self._by_seed(runs) for arm, runs in self.arms.items()}

    @cached_property
    def results(self) -> dict[Arm, ArmResult]:
        labelled = ~np.isnan(self.test.labels)
        return {
            arm: ArmResult(
                **arm.model_dump(),
                failed=(np.isnan(self.arms[arm][0].decisions) & labelled).sum(),
                no_probability=(np.isnan(self.arms[arm][0].probabilities) & labelled).sum(),
                auroc_by_seed=[macro["auroc"][0] for drawn in every if "auroc" in (macro := drawn.macro)],
                all_cases=_mean(every).scores(),
                new_onset=_mean(new).scores(),
            )
            for arm, (every, new) in self._drawn.items()
        }

    def auroc(self, arm: Arm) -> float:
        return float(np.mean(self.results[arm].auroc_by_seed or [0]))

    def best_baseline(self, size: Size) -> Arm:
        rivals = (arm for arm in self.arms if arm.kind == "rule" or (arm.kind, arm.size) == ("baseline", size))
        return max(rivals, key=self.auroc)

    def difference(self, arm: Arm, against: Arm) -> Difference:
        one, other = (self.arms[either][0] for either in (arm, against))
        labelled = ~np.isnan(self.test.labels)
        gaps = [np.isnan(a) != np.isnan(b) for a, b in zip(one.__dict__.values(), other.__dict__.values(), strict=True)]
        if any((gap & labelled).any() for gap in gaps):
            sides = [self._by_seed([_without(run, *gaps) for run in self.arms[either]]) for either in (arm, against)]
        else:
            sides = [self._drawn[arm], self._drawn[against]]
        every, new = (
            {name: figure(ours[name] - theirs[name]) for name in _COMPARED if name in ours and name in theirs}
            for ours, theirs in ((_mean(a).macro, _mean(b).macro) for a, b in zip(*sides, strict=True))
        )
        return Difference(arm=arm, against=against, all_cases=every, new_onset=new)

    @property
    def ours(self) -> list[Arm]:
        return [arm for arm in self.arms if arm.name == OURS]

    def headline(self) -> list[Difference]:
        return [self.difference(arm, self.best_baseline(arm.size)) for arm in self.ours if arm.size is not None]

    def graph_adds(self) -> list[Difference]:
        partners = {OURS: NO_GRAPH, NO_TITLES: NEITHER}
        with_graph = (arm for name in partners for arm in self.arms if arm.name == name)
        return [self.difference(arm, arm.model_copy(update={"name": partners[arm.name]})) for arm in with_graph]

    def differences(self) -> list[Difference]:
        pairs = (
            (arm, other) for arm in self.ours for other in self.arms if other != arm and other.size in (None, arm.size)
        )
        return [self.difference(*pair) for pair in pairs]

    def shown(self) -> list[Arm]:
        """For the curves and the breakdown: the risk model and its best rival at the largest size, and the models."""
        ours = self.ours[-1]
        assert ours.size is not None
        return [ours, self.best_baseline(ours.size), *(arm for arm in self.arms if arm.kind in ("model", "student"))]

    def subgroups(self) -> Iterator[Subgroup]:
        records, scored = self.test.records, list(self.results[self.ours[-1]].all_cases.targets)
        groups = {sex: np.array([own == sex for own in records.sexes]) for sex in ("female", "male")}
        groups |= {f"age {low} to {high}": (records.ages >= low) & (records.ages <= high) for low, high in _AGES}
        for name, members in groups.items():
            rows = pl.Series(np.repeat(members, len(self.keys))) & self._cases["target"].is_in(scored)
            resamples = Resamples(self._cases.filter(rows)["patient_id"])
            for arm in self.shown() if rows.any() else ():
                drawn = _mean([draw_scores(self._frame(run).filter(rows), resamples) for run in self.arms[arm]])
                yield Subgroup(name=name, patients=len(resamples.ids), arm=arm, scores=drawn.scores())


def _without(run: Predicted, no_probability: Flags, no_decision: Flags) -> Predicted:
    return Predicted(np.where(no_probability, np.nan, run.probabilities), np.where(no_decision, np.nan, run.decisions))


def _mean(seeds: Sequence[Drawn]) -> Drawn:
    targets = {
        key: {name: mean_of([drawn.targets[key][name] for drawn in seeds]) for name in draws}
        for key, draws in seeds[0].targets.items()
    }
    return replace(seeds[0], targets=targets)
