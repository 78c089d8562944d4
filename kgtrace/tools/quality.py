"""The tool that says how good the risk model is, and how sure of one patient's risk."""

import math

from pydantic import Field

from kgtrace.cohort.targets import Target
from kgtrace.evidence.answers import Line
from kgtrace.evidence.sentences import capitalised, percent
from kgtrace.risk.card import ENOUGH_EVENTS, CaseCard, TargetCard
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.risks import cite_risk, meaning, thinness, why_no_number
from kgtrace.tools.tool import Arguments, DiseaseName, Result, tool


class QualityArguments(Arguments):
    disease: DiseaseName | None = Field(None, description="Leave it out for every disease that the model predicts.")


def auroc_interval(auroc: float, positives: int, negatives: int) -> tuple[float, float]:
    """95%, by Hanley and McNeil (1982). It takes the cases as independent, and so is somewhat narrow."""
    two_positives, two_negatives = auroc / (2 - auroc) - auroc**2, 2 * auroc**2 / (1 + auroc) - auroc**2
    variance = auroc * (1 - auroc) + (positives - 1) * two_positives + (negatives - 1) * two_negatives
    reach = 1.96 * math.sqrt(variance / (positives * negatives))
    return max(auroc - reach, 0), min(auroc + reach, 1)


def _scored(case: CaseCard) -> str:
    if case.auroc is None:
        return "too few events for an AUROC"
    if not (case.positives and case.pairs and case.pairs > case.positives):
        return f"a held-out AUROC of {case.auroc:.2f}, whose count of events is withheld as too small"
    low, high = auroc_interval(case.auroc, case.positives, case.pairs - case.positives)
    basis = f"{case.positives:,} events in {case.pairs:,} cases"
    return f"a held-out AUROC of {case.auroc:.2f} (about {low:.2f} to {high:.2f}), from {basis}"


def _of_target(name: str, card: TargetCard) -> str:
    kinds = {"for new onset": card.new_onset, "for being coded again": card.recurrence}
    said = [f"{kind}, {_scored(case)}" for kind, case in kinds.items() if case] or [f"for all cases, {_scored(card)}"]
    return f"{capitalised(name)}: {'; '.join(said)}."


@tool("Reading the model's card")
async def model_quality(state: ChatState, asked: QualityArguments) -> Result:
    """Which diseases the risk model predicts, what it was fitted on, how well it does, and how sure a risk is."""
    disease, predictor = state.discuss(asked.disease) if asked.disease else None, state.resources.predictor
    if predictor is None or (disease and not disease.target):
        return Result(
            lines=[
                Line(text=f"No model is fitted{f' for {disease.name}' if disease else ''}, so there is none to judge.")
            ]
        )
    card = predictor.model.card
    targets = [disease.target] if disease and disease.target else list(state.resources.targets)
    targets.sort(key=lambda target: -(card.targets[target.key].of_kind(had=False).auroc or 0))
    lines = [Line(text="From the best to the worst for new onset:")] * (len(targets) > 1)
    lines += [Line(text=_of_target(t.name, card.targets[t.key]), bullet=len(targets) > 1) for t in targets]
    if few := [target for target in targets if card.targets[target.key].few_events]:
        which = "It has" if len(targets) == 1 else f"{len(few)} of them have"
        lines.append(
            Line(text=f"{which} under {ENOUGH_EVENTS} new onsets to learn from, so take the figures as rough.")
        )
    lines += _how_sure(state, targets[0]) if disease and state.current else []
    cases, patients = (f"{n:,}" if n is not None else "under 11" for n in (card.training_pairs, card.training_patients))
    inputs = ", ".join(["age", "sex", "diagnoses", *card.visits.with_])
    lines.append(
        Line(text=f"The model was fitted on {cases} cases of {patients} patients. It reads {inputs} and the graph.")
    )
    lines.append(
        Line(
            text="An AUROC of 0.5 is chance, and 1 is perfect. "
            "The model holds no figure for its calibration: `kgtrace report` measures that."
        )
    )
    return Result(lines=[*lines, Line(text=meaning(state))])


def _how_sure(state: ChatState, target: Target) -> list[Line]:
    resources, patient = state.resources, state.patient
    assert resources.predictor
    if (breakdown := resources.breakdowns(patient).get(target.key)) is None:
        return [why_no_number(state, resources.diseases.of_target(target.key))]
    risks = resources.predictor.refitted_risks(patient.record)[:, resources.column(target)]
    text = f"This patient's risk is {percent(breakdown.risk)}. It has no confidence interval."
    if len(risks) > 1:
        span = f"{percent(risks.min())} to {percent(risks.max())}"
        text += f" Fitted on other parts of its patients, the model gives {span}, and the true uncertainty is wider."
    return [Line(text=text, cites=[cite_risk(state, target, breakdown)]), *thinness(state)]
