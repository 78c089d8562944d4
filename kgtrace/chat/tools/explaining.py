"""The tool that says why a risk is as it is, and what speaks against it."""

from typing import Literal

from pydantic import Field

from kgtrace.chat.answers import Line
from kgtrace.chat.desk import Desk
from kgtrace.chat.diseases import Disease
from kgtrace.chat.tools.grounds import best_route, coded, having, thinness, ties, why_no_number
from kgtrace.chat.tools.risks import beside_base_rate, cite_risk, student_risk
from kgtrace.chat.tools.tool import ChatTool, OfDisease
from kgtrace.evidence.account import MOST_CODES, SMALLEST, Account
from kgtrace.evidence.contributions import say_contribution, say_factor
from kgtrace.evidence.findings import say_tie
from kgtrace.evidence.paths import STRONG, strength
from kgtrace.evidence.sentences import capitalised, listing, name_of, say_visits
from kgtrace.schema import AbsentEvidence, CodeEvidence, Trace

_UNCODED_CAUSES = 3


class ExplainArguments(OfDisease):
    side: Literal["for", "against"] = Field("for", description="What raises the risk, or what lowers it.")


async def explain(desk: Desk, asked: ExplainArguments) -> list[Line]:
    disease, patient, sign = desk.subject(asked.disease), desk.patient, 1 if asked.side == "for" else -1
    target = disease.target
    account = desk.clinic.accounts(patient).get(target.key) if target else None
    trace = await desk.student(patient, target, True) if desk.student and target and not patient.died else None
    of_student = _student_steps(desk, disease, trace, sign) if trace else []
    if not (target and account):
        from_graph = ties(desk, disease) if sign > 0 else _uncoded_causes(desk, disease)
        return [*(of_student or [why_no_number(desk, disease)]), having(desk, disease), *from_graph, *thinness(desk)]
    cite = cite_risk(desk, target, account)
    reasons, does = _reasons(desk, disease, account, cite, sign), "raises" if sign > 0 else "lowers"
    lead = f"What {does} it most:" if reasons else f"Nothing in the record {does} it by much."
    lines = [Line(text=f"The risk of {disease.name} is {beside_base_rate(account)}. {lead}", cites=[cite]), *reasons]
    if sign > 0 and not desk.codes_of(disease):
        lines.append(having(desk, disease, of_risk=True))
    if reasons:
        lines.append(Line(text="These are the model's weights, learnt from coding. They are no causes."))
    return [*lines, *of_student, *thinness(desk)]


def _reasons(desk: Desk, disease: Disease, account: Account, cite: str, sign: int) -> list[Line]:
    found: list[tuple[float, Line]] = []
    for code in sorted(account.codes, key=lambda code: -sign * account.codes[code].value)[:MOST_CODES]:
        entry, part = desk.patient.chart.find(*code), account.codes[code]
        assert entry
        if sign * part.value < SMALLEST:
            break
        weighed = CodeEvidence(
            **entry[0].__dict__, id="", contribution=part.value, artefact=part.artefact, comorbidity=part.comorbidity
        )
        text, cites = f"{coded(desk, entry[0])} {say_contribution(weighed, disease.name)}", [desk.code(*entry), cite]
        route = best_route(desk, entry[1], disease) if not (part.is_own or part.artefact) else None
        if route and strength(route) >= STRONG:
            doubt = " Take that weight with care, since the graph ties the two together." * (sign < 0)
            text, cites = f"{text}{doubt} {say_tie(route.path, route.score)}", [*cites, desk.path(route.path)]
        found.append((part.value, Line(text=text, cites=cites, bullet=True)))
    record = desk.patient.record
    if sign * account.uncoded >= SMALLEST:
        absence = having(desk, disease)
        text = f"{absence.text} In the risk model that multiplies the odds {say_factor(account.uncoded)}."
        found.append((account.uncoded, Line(text=text, cites=[*absence.cites, cite], bullet=True)))
    length = "A first visit" if record.visits == 1 else f"A record of {record.visits} visits"
    about = {"age": record.age is not None and f"The age, {record.age},", "sex": record.sex and f"Being {record.sex}"}
    for name, words in (about | {"record length": length}).items():
        if words and sign * account.others[name] >= SMALLEST:
            text = f"{words} multiplies the odds {say_factor(account.others[name])}."
            found.append((account.others[name], Line(text=text, cites=[cite], bullet=True)))
    return [line for _, line in sorted(found, key=lambda reason: -abs(reason[0]))]


def _uncoded_causes(desk: Desk, disease: Disease) -> list[Line]:
    if not disease.nodes:
        return []
    reach, lexicon = desk.clinic.context.reach(disease.nodes), desk.clinic.context.lexicon
    near = [
        node for node in reach.sources()[:40] if strength(reach.routes(node)[0]) >= STRONG and lexicon.is_everyday(node)
    ]
    lacking = [node for node in near if desk.patient.chart.surely_lacks(node)][:_UNCODED_CAUSES]
    if not lacking:
        return [Line(text="The graph offers nothing else against it.")]
    names = [name_of(node) for node in lacking]
    cites = [desk.absent(Disease(name, name, (node,))) for name, node in zip(names, lacking, strict=True)]
    cites += [desk.path(reach.routes(node)[0].path) for node in lacking]
    when = say_visits(desk.patient.record.visits)
    text = f"Tied to it in the graph, and not coded {when}: {listing(names)}."
    return [Line(text=text, cites=cites)]


def _student_steps(desk: Desk, disease: Disease, trace: Trace, sign: int) -> list[Line]:
    lines, known = [student_risk(desk, disease, trace)], trace.evidence.by_id()
    if trace.problems:
        return [*lines, Line(text="Its reasoning did not pass the verifier, and is not shown.")]
    for step in trace.steps:
        if step.direction == ("raises" if sign > 0 else "lowers"):
            cites = []
            for item in map(known.__getitem__, step.cites):
                if isinstance(item, CodeEvidence):
                    cites += [desk.code(*entry) for entry in [desk.patient.chart.find(item.system, item.code)] if entry]
                elif isinstance(item, AbsentEvidence):
                    name = name_of(item.node)
                    cites.append(desk.absent(disease if item.is_target else Disease(name, name, (item.node,))))
                else:
                    cites.append(desk.path(item))
            lines.append(
                Line(text=f"{capitalised(step.direction)} it, says the student: {step.text}", cites=cites, bullet=True)
            )
    return lines


TOOLS = (
    ChatTool(
        "explain",
        "Why the patient's risk of a disease is as it is: the codes and graph paths for it, or against it.",
        "Weighing the evidence",
        ExplainArguments,
        explain,
    ),
)
