"""Cohorts, links and risk models as tables for a terminal."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kgtrace.agents.student.card import StudentCard
from kgtrace.cohort.flow import remaining
from kgtrace.cohort.summary import CaseCounts, CohortSummary
from kgtrace.evidence.sentences import percent
from kgtrace.files.progress import printable
from kgtrace.metrics.scores import TITLES
from kgtrace.risk.card import Card, TargetCard
from kgtrace.schema import Link

_HELD = "*"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    made = Table(box=None, pad_edge=False)
    for name in header:
        made.add_column(Text(name), overflow="fold")
    for row in rows:
        made.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    return made


def render_cohort(summary: CohortSummary) -> RenderableType:
    design = summary.definition
    if design.followed or design.at:
        counts = f"{summary.pairs:,} cases, each with what is coded {design.when or 'at the next visit'}"
    else:
        counts = f"{summary.pairs:,} pairs of " + (
            f"a visit and what is coded {design.when}" if design.when else "adjacent visits"
        )
    everyone, *left_out = summary.flow
    steps = [everyone.model_copy(update={"reason": "In the source"})]
    steps += [step.model_copy(update={"reason": f"  less: {step.reason}"}) for step in left_out]
    steps.append(remaining(summary.flow, "In the study"))
    parts: list[RenderableType] = [
        Text(f"{summary.layout}: {summary.patients:,} patients, {summary.visits:,} visits, {counts}.\n"),
        table(("Flow", "People", "Visits"), ((s.reason, f"{s.people:,}", f"{s.visits:,}") for s in steps)),
    ]
    for title, kind in (("New onset", summary.new_onset), ("Recurrence", summary.recurrence)):
        parts += [Text(), _cases_table(title, kind, summary)] if kind else []
    entries = ", ".join(f"{count:,} {system}" for system, count in summary.entries.items())
    notes = ["", *filter(None, [summary.follow_up]), f"Codes: {entries}.", *summary.notes]
    notes += [f"Skipped {count:,}: {reason}." for reason, count in summary.skipped.items()]
    if summary.untitled_codes:
        notes.append(f"Codes that have no title, and are kept: {summary.untitled_codes:,}.")
    if summary.unlabelled:
        notes.append("A visit cannot be labelled where a code is too coarse for a target, or cannot be read.")
    return Group(*parts, *map(Text, notes))


def _cases_table(title: str, kind: Mapping[str, CaseCounts], summary: CohortSummary) -> Table:
    is_followed, rows = summary.definition.followed, []
    for key, counts in kind.items():
        # The share among the labelled alone would mislead: a coarse code is more often the target than not.
        known = 1 - counts.unlabelled / max(counts.cases, 1)
        ends = () if counts.rate is None else (counts.rate * known, counts.rate * known + 1 - known)
        row = {"Had it": summary.already_had[key]} if summary.already_had else {}
        row |= {"Cases": counts.cases, "Events": counts.events}
        row |= {"Died first": counts.deaths, "Lost": counts.lost} if is_followed else {}
        row |= {"Cannot be labelled": counts.unlabelled} if summary.unlabelled else {}
        rate = " to ".join(dict.fromkeys(f"{end:.1%}" for end in ends))
        rows.append(
            {title: key}
            | {name: f"{count:,}" for name, count in row.items()}
            | {"Incidence" if is_followed else "Share": rate}
        )
    return table(list(rows[0]), (list(row.values()) for row in rows))


def render_links(links: Sequence[Link]) -> RenderableType:
    rows = (
        (
            link.code,
            link.title,
            "; ".join(f"{node.name} ({node.id})" for node in link.nodes) or "no node",
            link.method,
            link.score,
            link.status,
        )
        for link in links
    )
    return table(("Code", "Title", "Nodes", "Method", "Score", "Status"), rows)


def _count(count: int | None, otherwise: str = "under 11") -> str:
    return otherwise if count is None else f"{count:,}"


def render_card(card: Card) -> RenderableType:
    cases, tests = (
        "cases" if card.visits.followed or card.visits.at else "pairs",
        f" and {card.tests:,} tests" * bool(card.tests),
    )
    parts: list[RenderableType] = [
        Text(
            f"Fitted on {_count(card.training_pairs)} {cases} of {_count(card.training_patients)} patients, "
            f"with {_count(card.validation_pairs)} validation {cases}. It lists {card.codes:,} codes{tests}.\n"
            f"A risk is the chance that the disease is coded {card.definitions[0].condition}."
        )
    ]
    kinds = {"New onset": False} | ({} if card.visits.new_onset else {"Recurrence": True})
    for title, had in kinds.items():
        header = (
            title,
            "Events",
            "Incidence" if card.visits.followed else "Base rate",
            "Yes from",
            "Held-out AUROC",
            "",
        )
        parts += [Text(), table(header, (_card_row(key, target, had) for key, target in card.targets.items()))]
    shown = [target.of_kind(had) for target in card.targets.values() for had in kinds.values()]
    held = [Text(f"{_HELD} It is under 11, or would give such a count away. `kgtrace cohort` counts all {cases}.")]
    return Group(*parts, *held * any(None in (kind.positives, kind.pairs) for kind in shown))


def _card_row(key: str, target: TargetCard, had: bool) -> tuple[str | None, ...]:
    kind = target.of_kind(had)
    return (
        key,
        "too coarse" if target.too_coarse else f"{_count(kind.positives, _HELD)} of {_count(kind.pairs, _HELD)}",
        None if kind.base_rate is None else percent(kind.base_rate),
        "never" if kind.threshold is None else percent(kind.threshold),
        None if kind.auroc is None else f"{kind.auroc:.3f}",
        "too few events" if target.few_events and not (had or target.too_coarse) else None,
    )


def render_student(card: StudentCard) -> RenderableType:
    chosen = card.chosen
    trained, checked = (_count(card.counts.get(f"{kind} pairs")) for kind in ("training", "validation"))
    new, scores = (
        ", ".join(f"{TITLES[name]} {figure}" for name, figure in kind.items())
        for kind in (chosen.new_onset, chosen.scores)
    )
    return Text(
        f"Trained {printable(card.base)} on {trained} pairs, and kept step {chosen.step:,}.\n"
        f"On the {checked} validation pairs that chose and calibrated it:\n"
        f"New onset: {new or 'too few cases to score'}.\nAll cases: {scores}.\n{card.against_base}\n"
        "Its weights can memorise patients: guard the folder as you guard the records."
    )
