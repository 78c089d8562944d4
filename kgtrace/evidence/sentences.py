"""The one place that words evidence. A sentence claims no more cause or direction than its relation carries."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from kgtrace.cohort.codes import SHORTEST_CODE, dotted, title_of
from kgtrace.cohort.lab_tests import phenotype_of
from kgtrace.cohort.targets import Target
from kgtrace.evidence.breakdown import RiskBreakdown
from kgtrace.evidence.effects import say_effect
from kgtrace.evidence.paths import STRONG
from kgtrace.evidence.studies import is_reported, say_study
from kgtrace.graph.relations import NEGATED, is_directed, reading_of, sense_of
from kgtrace.linking.titles import tidy
from kgtrace.linking.words import in_sentence, plain_name
from kgtrace.schema import (
    AbsentEvidence,
    Artefact,
    CodeEvidence,
    Coding,
    Edge,
    Event,
    GraphPath,
    Item,
    Node,
    PathEvidence,
    Status,
    Trace,
)

# By a relation's plain name. Where an edge has no direction, the type of its subject, if any, tells who is who.
_VERBS: dict[str, tuple[str | None, str]] = {
    name: (subject, verb)
    for names, subject, verb in (
        ("disease_disease phenotype_phenotype anatomy_anatomy pathway_pathway", None, "is classed with"),
        ("bioprocess_bioprocess molfunc_molfunc cellcomp_cellcomp exposure_exposure", None, "is classed with"),
        ("disease_phenotype_positive", "effect/phenotype", "is a listed feature of"),
        ("disease_phenotype_negative", "effect/phenotype", "is listed as not a feature of"),
        ("disease_protein phenotype_protein", "gene/protein", "is associated with"),
        ("indication", "drug", "is indicated for"),
        ("contraindication contraindicated_in contraindicated_for", "drug", "is contraindicated in"),
        ("off_label_use", "drug", "is used off label for"),
        ("drug_effect", "effect/phenotype", "is a listed side effect of"),
        ("drug_protein", "drug", "interacts with"),
        ("drug_drug protein_protein exposure_protein interacts_with", None, "interacts with"),
        ("physically_interacts_with pharmacologically_interacts_with", None, "interacts with"),
        ("exposure_disease", "exposure", "is an exposure associated with"),
        ("anatomy_protein_present expressed_in", "gene/protein", "is expressed in"),
        ("anatomy_protein_absent", "gene/protein", "is listed as not expressed in"),
        ("bioprocess_protein molfunc_protein cellcomp_protein pathway_protein", "gene/protein", "is annotated with"),
        ("subtype_of subclass_of is_a hyponym_of", None, "is a kind of"),
        ("risk_factor_for risk_factor_of", None, "is a risk factor for"),
        ("can_cause causes", None, "can cause"),
        ("contributes_to", None, "can contribute to"),
        ("predisposes predisposes_to_condition", None, "predisposes to"),
        ("promotes_condition", None, "can promote"),
        ("exacerbates_condition", None, "can worsen"),
        ("associated_with_increased_likelihood_of", None, "is associated with a higher chance of"),
        ("associated_with_decreased_likelihood_of", None, "is associated with a lower chance of"),
        ("affects_likelihood_of affects_risk_for", None, "affects the chance of"),
        ("precedes", None, "comes before"),
        ("prevents preventative_for_condition", None, "can prevent"),
        ("has_phenotype has_manifestation has_symptom", None, "has as a listed feature"),
        ("has_side_effect has_adverse_event", None, "has as a listed side effect"),
        ("has_mode_of_inheritance", None, "is inherited by"),
        ("associated_with gene_associated_with_condition", None, "is associated with"),
        ("genetically_associated_with", None, "is genetically associated with"),
        ("correlated_with", None, "is correlated with"),
        ("positively_correlated_with", None, "is positively correlated with"),
        ("negatively_correlated_with", None, "is negatively correlated with"),
        ("coexists_with", None, "occurs with"),
        ("treats", None, "treats"),
        ("treatment_for", None, "is a treatment for"),
        ("studied_to_treat", None, "has been studied for"),
        ("help_diagnose", None, "helps to assess"),
        ("located_in", None, "is found in"),
        ("occurs_in", None, "occurs in"),
        ("applied_to_treat", None, "has been used to treat"),
        ("treats_or_applied_or_studied_to_treat", None, "has been used or studied for"),
        ("related_to related_condition", None, "is related to"),
        ("occurs_together_in_literature_with", None, "is mentioned in papers with"),
    )
    for name in names.split()
}
_TURNED = {
    "has as a listed feature": "is a listed feature of",
    "has as a listed side effect": "is a listed side effect of",
}
_ARTEFACTS: dict[Artefact, str] = {
    "replaces-target": "Coders use it in place of {}, so it is the code that changes, not the illness.",
    "recodes-target": "That is an artefact of coding: beside it, coders use another code in place of {}.",
    "contradicted": "That is against what is known, and is likely chance or a habit of coding.",
    "crowding": "That is likely an artefact of coding, and no protection: most other codes do the same here.",
}
UNCALIBRATED = "It rests on rates in the general population, and no label of this cohort has calibrated it."
_STATUSES: dict[Status, str] = {
    "history": "past illness",
    "family-history": "a relative's illness",
    "treatment": "a treatment",
    "status": "a status, no illness",
    "external-cause": "an external cause",
}


class Known(Protocol):
    """How far a record reaches: over some visits, and to a day where that is its index."""

    @property
    def visits(self) -> int: ...

    @property
    def at(self) -> str | None: ...


def name_of(node: Node) -> str:
    if node.type == "gene/protein":
        return f"the gene {node.name}"
    # MONDO capitalises only proper names; HPO and DrugBank capitalise every name.
    return in_sentence(node.name) if node.type in ("effect/phenotype", "drug") else plain_name(node.name)


def say_path(path: GraphPath) -> str:
    """Such as "lisinopril is indicated for both hypertension and heart failure"."""
    claims: list[tuple[str, Node, str, list[Node], str]] = []
    middles = path.nodes[1:-1]
    for (start, end), edge in zip(pairwise(path.nodes), path.edges, strict=True):
        subject, verb, other = _claim(start, edge, end, prefer_end=len(middles) == 1 and end in middles)
        denial = "a study did not find that " if is_reported(edge) else "the graph denies that "
        denial, study = denial * edge.relation.startswith(NEGATED), say_basis(edge)
        # To deny "both" would deny less than the graph does.
        is_plain = claims and not (denial or study or claims[-1][4])
        if is_plain and claims[-1][:3] == ("", subject, verb) and len(claims[-1][3]) == 1:
            claims[-1][3].append(other)
        else:
            claims.append((denial, subject, verb, [other], study))
    return "; ".join(
        f"{denial}{name_of(subject)} {verb} {'both ' * (len(others) > 1)}{' and '.join(map(name_of, others))}{study}"
        for denial, subject, verb, others, study in claims
    )


def say_basis(edge: Edge) -> str:
    """What follows a claim: the size of its effect, and who found it in whom. A curated edge has nothing."""
    said = "; ".join(filter(None, (say_effect(edge), say_study(edge)[2:-1])))
    return said and f" ({said})"


def say_tie(path: GraphPath, score: float | None) -> str:
    lead = "In the graph" if score is None or score >= STRONG else "An indirect tie in the graph"
    return f"{lead}: {say_path(path)}."


def _claim(start: Node, edge: Edge, end: Node, prefer_end: bool) -> tuple[Node, str, Node]:
    name, spelled = reading_of(edge.relation)[0], edge.relation.removeprefix(NEGATED)
    subject_type, verb = _VERBS.get(name, (None, None))
    if edge.forward is not None:
        if verb and is_directed(edge.relation):
            swap, verb = sense_of(edge) == (verb in _TURNED), _TURNED.get(verb, verb)
        else:
            swap, verb = not edge.forward, f"has the relation {spelled} to"
    elif verb and subject_type and (start.type == subject_type) != (end.type == subject_type):
        swap = end.type == subject_type
    else:
        swap = prefer_end
        if not verb or subject_type or is_directed(edge.relation):
            verb = f"has the relation {spelled} with"
    return (end, verb, start) if swap else (start, verb, end)


def say_code(code: Event) -> str:
    # An unlisted test's code ends with its unit.
    uncoded = {
        "drug": "a drug",
        "text": "no code",
        "test": "a test",
        "loinc": f"LOINC {code.code.partition(' ')[0]}",
    }.get(code.system)
    number = uncoded if uncoded and code.title else dotted(code.system, code.code)
    return f'"{code.title}" ({number})' if code.title else f"The untitled code {number}"


def say_coded(code: Event, visits: int, status: Status = "current") -> str:
    """In a record of `visits` visits. With its `status`, it also says if the illness is past or a relative's."""
    whose = {"history": " It is a past illness.", "family-history": " It is a relative's illness."}.get(status, "")
    return f"{say_code(code)} {_say_when(code, visits)}.{whose}"


def say_dates(code: Event, dates: Sequence[str]) -> str:
    """What follows `say_coded`, from the dates of a record's visits."""
    if code.last_on or not code.visits_ago or max(code.visits_ago) >= len(dates):
        return ""
    first, last = dates[max(code.visits_ago)], dates[min(code.visits_ago)]
    return f", on {last}" if first == last else f", first on {first} and last on {last}"


def say_value(value: float, unit: str | None) -> str:
    number = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    # UCUM's brackets and braces are for machines.
    plain = (unit or "").translate(str.maketrans("", "", "[]{}"))
    return number + (plain if plain in ("", "%") else f" {plain}")


def _say_measured(code: Event) -> str:
    assert code.measured
    found, phenotype = code.measured, phenotype_of(code.system, code.code, code.measured.level)
    when = f"on {found.time}" if "-" in found.time[1:] else f"at visit {found.time}"
    words = f"was {say_value(found.value, found.unit)} {when}"
    # A value within its range is not called normal: a range is a laboratory's, and no judgement of this patient.
    words += f", which is {found.level}" * (found.level in ("high", "low"))
    if phenotype and (code.title or "").lower() not in phenotype.name.lower():
        words += f" ({in_sentence(phenotype.name)})"
    if found.earlier_mean is None:
        return words
    mean = say_value(float(f"{found.earlier_mean:.3g}"), found.unit)
    return words + (
        f"; before that it was {say_value(found.earlier_mean, found.unit)}"
        if found.earlier == 1
        else f"; the mean of {found.earlier:,} earlier values is {mean}"
    )


def covered_by(target: Target) -> list[str]:
    """The titles of a target's codes, where it has several. A code group may hold more than its name suggests."""
    system: Coding = "icd10" if target.codes.get("icd10") else "icd9"
    firsts = {prefix[:SHORTEST_CODE]: prefix for prefix in sorted(target.codes.get(system, ()), reverse=True)}
    titles = (title_of(system, prefix) for prefix in sorted(firsts.values()))
    found = list(dict.fromkeys(in_sentence(tidy(title)) for title in titles if title))
    return found if len(found) > 1 else []


def say_uncoded(name: str, known: Known) -> str:
    return f"{capitalised(name)} is not coded {say_visits(known)}."


def say_replaced(target: str) -> str:
    return _ARTEFACTS["replaces-target"].format(target)


def absent_name(item: AbsentEvidence, target: str) -> str:
    return target if item.is_target else name_of(item.node)


def evidence_line(item: Item, known: Known, target: str, dates: Sequence[str] = ()) -> str:
    """For a model that reads whole sentences."""
    if isinstance(item, PathEvidence):
        return f"{item.id}: in the graph, {say_path(item)}."
    if isinstance(item, AbsentEvidence):
        return f"{item.id}: {absent_name(item, target)} is not coded {say_visits(known)}."
    notes = {"target": f"a code for {target}", "replaces-target": f"coders use it in place of {target}"}
    note = notes.get(item.role) or _STATUSES.get(item.status)
    when = _say_when(item, known.visits) + say_dates(item, dates)
    line = f"{item.id}: {say_code(item)} {when}{f' [{note}]' if note else ''}."
    return line if item.contribution is None else f"{line} {say_contribution(item, target)}"


def say_reference(case: RiskBreakdown | Trace) -> str | None:
    """A model of version 1 or 2 has only the rate of all its cases."""
    if case.reference is None:
        return None if case.base_rate is None else f"a base rate of {percent(case.base_rate)}"
    alike = " and ".join(name for name in ("age", "sex") if getattr(case, name) is not None)
    having = "have had it too" if case.already_has else "have not had it"
    return f"{percent(case.reference)} for people{f' of like {alike}' if alike else ''} who {having}"


def beside_reference(risk: float, case: RiskBreakdown | Trace) -> str:
    return percent(risk) + (f", against {reference}" if (reference := say_reference(case)) else "")


def say_risk(breakdown: RiskBreakdown) -> str:
    when = f" {breakdown.when}" if breakdown.when else ""
    risk = f"The fitted risk{when} is {beside_reference(breakdown.risk, breakdown)}."
    if breakdown.from_prior:
        risk = f"The risk{when} is {beside_reference(breakdown.risk, breakdown)}. {UNCALIBRATED}"
    if breakdown.threshold is None:
        return f"{risk} It saw no positive case, and so never says Yes."
    subject = "The risk" if breakdown.from_prior else "That"
    return f"{risk} {subject} {say_side(breakdown.risk, breakdown.threshold)}"


def say_side(risk: float, threshold: float) -> str:
    is_near = percent(risk) == percent(threshold)
    side = "reaches" if risk >= threshold else "is just under" if is_near else "is under"
    return f"{side} {percent(threshold)}, where Yes begins."


def say_contribution(code: CodeEvidence, target_name: str, others: Sequence[CodeEvidence] = ()) -> str:
    """With the `others` of its illness."""
    total = sum(each.contribution or 0 for each in (code, *others))
    words = [
        f"In the risk model {'together they multiply' if others else 'it multiplies'} the odds {say_factor(total)}."
    ]
    if code.artefact:
        words.append(_ARTEFACTS[code.artefact].format(target_name))
    elif (seen := code.comorbidity) and not code.conditions:
        share, usual = seen.with_both / seen.with_code, seen.with_target / seen.patients
        # The weight allows for the record's other codes and for time, and the count for neither.
        against = "" if (share > usual) == (total > 0) else ", which points the other way"
        words.append(
            f"A statistic{against}: {target_name} occurs in {seen.with_both:,} of {seen.with_code:,} training "
            f"patients with this code ({percent(share)}), and in {percent(usual)} of all."
        )
    return " ".join(words)


def say_factor(contribution: float) -> str:
    factor = math.exp(contribution)
    return f"by {factor:.1g}" if factor < 0.01 else f"by {factor:.2f}" if factor < 10 else f"by {factor:,.0f}"


def say_weight(contribution: float) -> str:
    """Of a target that is not coded."""
    return f"In the risk model that multiplies the odds {say_factor(contribution)}."


def _say_when(code: Event, visits: int) -> str:
    if code.measured:
        return _say_measured(code)
    if code.last_on:
        return f"was coded {'' if code.visits == 1 else f'at {code.visits} visits, last '}on {code.last_on}"
    earlier = code.visits - (code.when == "index")
    if code.when == "earlier":
        # No "and not at this one": another code may name the same illness now, as after a change to ICD-10.
        return f"was coded at {_of_earlier(earlier, visits)}"
    return f"is coded at this visit and at {_of_earlier(earlier, visits)}" if earlier else "is coded at this visit"


def _of_earlier(count: int, visits: int) -> str:
    if visits == 2:
        return "the earlier visit"
    if count == visits - 1:
        return "both earlier visits" if count == 2 else f"all {count} earlier visits"
    return f"{count} of {visits - 1} earlier visits"


def say_visits(known: Known) -> str:
    if known.at:
        return f"up to {known.at}"
    visits = known.visits
    return "at this visit" if visits == 1 else "at either visit" if visits == 2 else f"at any of the {visits} visits"


def percent(share: float) -> str:
    """With two figures that count, and never as certain."""
    if share < 0.0001 or share > 0.99:
        return "under 0.01%" if share < 0.5 else "over 99%"
    return f"{100 * share:.2g}%"


def listing(names: list[str], word: str = "and") -> str:
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
