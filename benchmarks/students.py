"""A large teacher and its students on new onset in MEPS, beside their base and the risk model.

Usage: python -m benchmarks.students WORK_FOLDER [ARM...]. It resumes in that folder. With arms named, it trains and
runs those alone, so that each can have a core of its own. With none, it does what is left and prints the table.
"""

import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

import kgtrace
from benchmarks import teacher
from benchmarks.measure import report
from kgtrace.agents.student.folder import CARD_FILE, load_student
from kgtrace.cohort.cohort import Cohort
from kgtrace.evals.outcomes import predictions_of
from kgtrace.metrics.report import Draws, Resamples, draw_scores, figure, mean_figure
from kgtrace.schema import Trace

BASE = "hf/HuggingFaceTB/SmolLM2-135M-Instruct"
SMALL_TEACHER = "hf/HuggingFaceTB/SmolLM3-3B"
# Prose from a model that is no student is slow on a CPU, so they write the first cases alone.
FEW = 40
ANSWERS = {"train_size": 1100, "validation_size": 300, "test_size": 0}
STUDENTS = ("student", "labels", "no-graph")
ARMS = ("risk", "prior", "teacher", "base", *STUDENTS)


@dataclass
class Study:
    work: Path

    @cached_property
    def cohort(self) -> Cohort:
        return kgtrace.load_cohort(teacher.PATIENTS, new_onset=True)

    def risk_model(self, without_graph: bool = False) -> Path:
        if not (folder := self.work / f"risk-model{'-without-graph' * without_graph}").exists():
            kgtrace.fit(self.cohort, None, folder, targets=teacher.TARGETS, without_graph=without_graph)
        return folder

    def taught(self, name: str, **options: Any) -> Path:
        run = self.work / f"teacher-{name}{'-calibrated' * ('calibration' in options)}"
        options |= {"targets": teacher.TARGETS, **teacher.RUNS[name]}
        if waiting := teacher.replay(run, teacher.stored_replies(), self.cohort, **options).waiting:
            raise SystemExit(f"{waiting} cases have no stored reply: the evidence is no longer worded as it was.")
        return run

    def student(self, arm: str) -> Path:
        if not (self.work / arm / CARD_FILE).exists():
            bare = arm == "no-graph"
            answers = self.work / f"answers{'-without-graph' * bare}"
            kgtrace.trace(self.cohort, None, "none", answers, risk=self.risk_model(bare), without_graph=bare, **ANSWERS)
            # Validation cases only calibrate, which leaves the AUROC that the other students are compared by as it is.
            options: dict[str, Any] = {"recipe": "smollm2-prose", "validation_size": 300 if arm == "student" else 60}
            if arm == "labels":
                kgtrace.distill(answers, self.work / arm, examples="labels", style="prose", **options)
            else:
                run = self.taught("training-without-graph" if bare else "training")
                kgtrace.distill(run, self.work / arm, answers=answers, **options)
        return self.work / arm

    def traced(self, arm: str) -> list[Trace]:
        """Only the student and the teacher write their reasoning."""
        if arm == "teacher":
            return kgtrace.read_traces(self.taught("test", calibration=self.taught("validation")))
        model = f"hf/{self.student(arm)}" if arm in STUDENTS else BASE if arm == "base" else "none"
        options: dict[str, Any] = {} if model == "none" else {"score_only": arm != "student", "concurrency": 32}
        if arm == "risk":
            options["risk"] = self.risk_model()
        return self._run(arm, model, options | (self._shared_evidence() if arm == "base" else {}))

    def few(self, model: str, **options: Any) -> list[Trace]:
        options |= {"style": "prose", "limit": FEW, **self._shared_evidence()}
        return self._run(f"{model.rpartition('/')[2]}-prose", model, options)

    def _shared_evidence(self) -> dict[str, Path]:
        self.traced("prior")
        return {"evidence": self.work / "test" / "prior"}

    def _run(self, name: str, model: str, options: dict[str, Any]) -> list[Trace]:
        run = self.work / "test" / name
        kgtrace.trace(self.cohort, None, model, run, targets=teacher.TARGETS, **teacher.TEST, **options)
        return kgtrace.read_traces(run)


def scores_of(traces: list[Trace]) -> Draws:
    return draw_scores(predictions_of(traces), Resamples(trace.patient_id for trace in traces)).macro


def explanations(name: str, traces: list[Trace]) -> None:
    patients = [trace.patient_id for trace in traces]
    for what, passes in (
        ("verified", lambda t: not t.problems),
        ("at the first try", lambda t: not (t.problems or t.repaired)),
    ):
        report(f"  {name}, of {len(traces)}, {what}", mean_figure([float(passes(t)) for t in traces], patients))
    report("  tool calls a case", f"{np.mean([len(trace.tool_calls) for trace in traces]):.2f}")


def table(study: Study) -> None:
    ran = {arm: study.traced(arm) for arm in ARMS}
    report("The test", f"{len(ran['risk'])} cases, {sum(bool(t.label) for t in ran['risk'])} onsets")
    draws = {arm: scores_of(traces) for arm, traces in ran.items()}
    for arm, scores in draws.items():
        report(arm, ", ".join(f"{name} {figure(scores[name])}" for name in ("auroc", "brier", "calibration_error")))
        report("  the student, less this", figure(draws["student"]["auroc"] - scores["auroc"]))
        if any(step.author == "model" for trace in ran[arm] for step in trace.steps):
            explanations(arm, ran[arm])
    raw = scores_of(kgtrace.read_traces(study.taught("test")))
    report(
        "teacher, not calibrated", ", ".join(f"{name} {figure(raw[name])}" for name in ("brier", "calibration_error"))
    )
    explanations("base, in prose", study.few(BASE, tool_calls=0))
    explanations(SMALL_TEACHER, few := study.few(SMALL_TEACHER))
    answered = {trace.key for trace in few if trace.probability is not None}
    for arm, traces in {SMALL_TEACHER: few, "risk": ran["risk"], "student": ran["student"]}.items():
        # So few cases leave most targets without an onset, so they are pooled.
        some = predictions_of(trace for trace in traces if trace.key in answered)
        pooled = roc_auc_score(some["label"], some["probability"])
        report(f"  {arm}, on those {len(some)}", f"pooled AUROC {pooled:.2f}, {some['label'].sum()} onsets")
    for arm in STUDENTS:
        card = load_student(study.work / arm).card
        report(arm, f"{card.training_seconds / 60:.0f} minutes of training. {card.against_base}")


if __name__ == "__main__":
    study = Study(Path(sys.argv[1]).resolve())
    study.work.mkdir(parents=True, exist_ok=True)
    for named in sys.argv[2:]:
        study.traced(named)
    if not sys.argv[2:]:
        table(study)
