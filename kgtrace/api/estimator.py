"""The risk model in scikit-learn's manner: frames in, frames out, and no folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from kgtrace.api.inputs import Patients, cohort_of
from kgtrace.api.risk import fitted_model, predicted, predictor_with, scored_cases, visits_to_predict
from kgtrace.cohort.cases import sample_visits
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.design import design_of
from kgtrace.cohort.targets import load_targets
from kgtrace.errors import InputError
from kgtrace.extras import needs_extra
from kgtrace.files.frames import DataFrame
from kgtrace.files.writing import check_output
from kgtrace.graph.store import Graph
from kgtrace.metrics.report import Evaluation, evaluate
from kgtrace.risk.card import Card
from kgtrace.risk.outcomes import ScoredCases, label_table
from kgtrace.risk.predictor import Predictor
from kgtrace.risk.store import load_model, save_model
from kgtrace.schema import kind_of_event
from kgtrace.settings import FitSettings, LabelSettings, PredictSettings, RecordSettings, Sampling, takes

if TYPE_CHECKING:
    from kgtrace.reporting.report import Report

People = str | Path | DataFrame | None
_TEXTS = ("patient_id", "visit_id", "target", "kind", "code", "name")
_SCORES = {"cases": str, "target": str, "metric": str, "value": float, "low": float, "high": float}


class RiskEstimator:
    """Fits and applies a risk model in memory. It learns from all the patients that `fit` is given.

    Each method takes records as a pandas or polars frame, a path or a cohort, and `people` as a frame or a path.
    Outcomes come from the records themselves, so there is no `y`. Tables come back as polars frames.

    Args:
        graph: A graph, or its path. Without one, it has the atlas alone.
        **options: The flags of `kgtrace fit`, such as `targets`, `at`, `horizon`, `new_onset` and `with_`.

    Example:
        >>> model = kgtrace.RiskEstimator("kg.csv", targets="stroke", at="start", horizon=1826, new_onset=True)
        >>> model.fit(train_events, people=train_people)
        >>> model.predict(test_events, people=test_people)
        >>> model.report(test_events, people=test_people).plot_calibration()
    """

    @takes(FitSettings)
    def __init__(self, graph: Graph | str | Path | None = None, **options: Any) -> None:
        FitSettings.checked(options)
        self._params: dict[str, Any] = {"graph": graph, **options}
        self._predictor: Predictor | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, as in scikit-learn."""
        return dict(self._params)

    def set_params(self, **params: Any) -> Self:
        """It must then be fitted again."""
        vars(self).update(vars(type(self)(**self._params | params)))
        return self

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self._params.items() if name != "graph")
        return f"{type(self).__name__}({given})"

    def __sklearn_is_fitted__(self) -> bool:
        return self._predictor is not None

    def fit(self, records: Patients, y: None = None, *, people: People = None) -> Self:
        """Calibration and thresholds come from cross-validation by patient. `card_` then describes the model."""
        if y is not None:
            raise InputError("Outcomes come from the records, so fit takes no y. Give a table of people as people=.")
        graph, self._predictor = self._params["graph"], None
        options = {name: v for name, v in self._params.items() if name not in ("graph", *LabelSettings.model_fields)}
        asked = FitSettings.checked({"split": "all"} | options)
        self._predictor = predictor_with(fitted_model(self._cohort(records, people), graph, asked), graph, asked)
        return self

    @property
    def card_(self) -> Card:
        """The content of `model.json`, once the model is fitted."""
        return self._fitted.model.card

    def predict(self, records: Patients, *, people: People = None, all_visits: bool = False) -> pl.DataFrame:
        """A row a case, as `kgtrace.predict` gives, with `risk`, `already_has` and `reference`."""
        cohort = self._cohort(records, people, labels=False, all_visits=all_visits)
        return predicted(self._fitted, cohort, PredictSettings(all_visits=all_visits))

    def predict_proba(self, records: Patients, *, people: People = None, all_visits: bool = False) -> pl.DataFrame:
        """A row an index, with patient_id, visit_id and a column of risks for each target. No risk is null."""
        risks = self.predict(records, people=people, all_visits=all_visits)
        return risks.pivot("target", list(self.card_.targets), index=["patient_id", "visit_id"], values="risk")

    def labels(self, records: Patients, *, people: People = None) -> pl.DataFrame:
        """A row a case, with its `label`, and with a horizon its `ending` after `days`. It needs no fit.

        A case that is lost before the horizon has no label.
        """
        cohort = self._cohort(records, people)
        targets = self.card_.definitions if self._predictor else load_targets(self._params.get("targets"))
        visits = sorted(sample_visits(cohort, Sampling()), key=lambda visit: visit.position)
        return label_table(cohort, visits, targets).drop("hides")

    def contributions(self, records: Patients, *, people: People = None, all_visits: bool = False) -> pl.DataFrame:
        """A row for each part of each risk: its `kind`, `code`, `name` and `log_odds`. They add up to the risk."""
        cohort, predictor = self._cohort(records, people, labels=False, all_visits=all_visits), self._fitted
        predictor.precompute({code: cohort.title(*code) for code in cohort.vocabulary})
        rows: list[tuple[object, ...]] = []
        for visit in visits_to_predict(cohort, all_visits):
            record = cohort.record(visit.position, history=self.card_.protocol == "patient")
            for key, found in predictor.breakdowns(record, visit.patient_id).items():
                case, others = (visit.patient_id, visit.visit_id, key), found.others | {"not coded": found.uncoded}
                rows += [(*case, "other", None, name, value) for name, value in others.items() if value]
                rows += [
                    (*case, kind_of_event(code[0]), code[1], cohort.title(*code), part.value)
                    for code, part in found.codes.items()
                ]
        return pl.DataFrame(rows, dict.fromkeys(_TEXTS, pl.String) | {"log_odds": pl.Float64}, orient="row")

    def scores(self, records: Patients, *, people: People = None, other_people: bool = False) -> pl.DataFrame:
        """A row for each metric, with its 95% interval: by kind of `cases`, new onset first, and by target or `macro`.

        Patients whom it was fitted on are refused, unless `other_people` vouches that only their ids are alike.
        """
        found = self._evaluation(records, people, other_people)
        rows = [
            (kind, key, metric, *dict(figure).values())
            for kind, scores in (
                ("new onset", found.new_onset),
                ("recurrence", found.recurrence),
                ("all", found.all_cases),
            )
            for key, figures in ({"macro": scores.macro} | {k: t.scores for k, t in scores.targets.items()}).items()
            for metric, figure in figures.items()
        ]
        return pl.DataFrame(rows, _SCORES, orient="row")

    def score(self, records: Patients, y: None = None, *, people: People = None, other_people: bool = False) -> float:
        """The macro AUROC of new onset."""
        if (auroc := self._evaluation(records, people, other_people).new_onset.macro.get("auroc")) is None:
            raise InputError("No target has both a new onset and a case without one here, so there is no AUROC.")
        return auroc.value

    def report(
        self, records: Patients, *, people: People = None, other_people: bool = False, **options: Any
    ) -> "Report":
        """The tables and plots of `kgtrace report`. `options` are `thresholds` and `resamples`."""
        with needs_extra():
            from kgtrace.reporting.report import Report

            return Report.from_cases(self._scored(records, people, other_people), **options)

    def save(self, out: str | Path) -> None:
        """Into a new folder, which every command takes as `--risk`."""
        check_output(folder := Path(out).expanduser())
        save_model(self._fitted.model, folder)

    @classmethod
    def load(cls, risk: str | Path, graph: Graph | str | Path | None = None, **options: Any) -> Self:
        """From a folder that `save` or `kgtrace fit` wrote. Pass `at` to predict at another index than the latest."""
        loaded = cls(graph, **options)
        loaded._predictor = predictor_with(load_model(Path(risk).expanduser()), graph, FitSettings.checked(options))
        return loaded

    @property
    def _fitted(self) -> Predictor:
        if self._predictor is None:
            raise InputError("This estimator is not fitted yet. Call fit first.")
        return self._predictor

    def _cohort(self, records: Patients, people: People, labels: bool = True, all_visits: bool = False) -> Cohort:
        """A cohort that is already read must have the design that the estimator was given."""
        asked = PredictSettings.checked(LabelSettings.among(self._params) | {"all_visits": all_visits})
        fitted = self.card_.visits if self._predictor else None
        if not isinstance(records, Cohort):
            return cohort_of(records, asked, fitted, labels, people)
        if (wanted := design_of(asked, records.definition)) != records.definition and not fitted:
            raise InputError(f"These patients are already read, and not with {wanted.flags}. Pass that to load_cohort.")
        return cohort_of(records, RecordSettings(), fitted, labels, people)

    def _scored(self, records: Patients, people: People, other_people: bool) -> ScoredCases:
        split = "all" if self.card_.settings.get("split") == "all" else None
        cohort = self._cohort(records, people)
        return scored_cases(cohort, self._fitted, RecordSettings(), split=split, other_people=other_people)

    def _evaluation(self, records: Patients, people: People, other_people: bool) -> Evaluation:
        cases, risk = self._scored(records, people, other_people).cases, pl.col("risk")
        said = pl.when(risk.is_not_null()).then((risk >= pl.col("threshold")).fill_null(False))
        return evaluate(cases.with_columns(probability=risk, decision=said, undecided=risk.is_null()))
