"""Traces and summaries for a terminal. It is plain in each, with or without colour, who wrote what."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kgtrace.evidence.effects import say_details
from kgtrace.evidence.sentences import absent_name, beside_reference, counted, percent, say_coded, say_dates
from kgtrace.evidence.studies import is_reported, say_source
from kgtrace.files.progress import printable
from kgtrace.llm.address import NO_MODEL
from kgtrace.llm.interface import compact
from kgtrace.runs.estimate import Estimate
from kgtrace.runs.summary import RunSummary, why_not_kept
from kgtrace.schema import AbsentEvidence, CodeEvidence, Direction, Item, PathEvidence, Trace

_COLOURS: dict[Direction, str] = {"raises": "red", "lowers": "green", "neutral": "yellow"}
_SOURCES = {"stated": "as the model stated it", "logprobs": "from the model's logprobs", "steps": "from the steps"}


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style=style)


def authorship(trace: Trace) -> Text:
    if trace.from_prior:
        words = "No language model and no label was used. The steps are known risk factors, which need not be causes."
    elif trace.model == NO_MODEL and trace.risk is not None:
        words = "No language model was used. The steps are the risk model's largest contributions, which are no causes."
    elif trace.model == NO_MODEL:
        words = "No language model was used. kgtrace wrote the sentences, and a rule of thumb weighed and decided."
    elif trace.score_only:
        words = f"{trace.model} gave a probability and no reasoning. The verdict is whether it reaches a threshold."
    elif trace.start is not None:
        words = f"{trace.model} wrote the sentences after 'model:', and gave each a factor. These decide the verdict."
    elif any(step.author == "model" for step in trace.steps):
        words = f"{trace.model} wrote the sentences after 'model:', and gave the weights and the verdict."
    else:
        words = (
            f"{trace.model} chose the findings, weighed each (raises, lowers, neutral) and gave the verdict. "
            "The sentences are not its words: kgtrace wrote them from the record and the graph."
        )
    return _text(words, "dim")


def say_verdict(trace: Trace) -> str:
    lacking = "None: the record cannot tell" if trace.undecided else "None: the case failed"
    return {True: "Yes", False: "No", None: lacking}[trace.verdict]


def say_outcome(trace: Trace) -> str:
    when, follow_up = trace.horizon or "at the next visit", trace.follow_up
    if follow_up is None or follow_up.ending == "horizon":
        return {True: f"Coded {when}", False: f"Not coded {when}", None: "Not known"}[trace.label]
    endings = {"event": "Coded", "death": "Died without it", "lost": "Not known: lost to follow-up"}
    return f"{endings[follow_up.ending]} after {counted(follow_up.days, 'day')}"


def question_of(trace: Trace) -> str:
    return f"Will {trace.target_name or trace.target} be coded {trace.horizon or 'if the patient is seen again'}?"


def render_trace(trace: Trace) -> RenderableType:
    visits = f"{counted(trace.visits, 'visit')} on record" if trace.visits else None
    about = filter(None, [trace.age is not None and f"age {trace.age}", trace.sex, visits, trace.split])
    rows = Table.grid(padding=(0, 2))
    rows.add_column(min_width=8, no_wrap=True)
    rows.add_column(overflow="fold")
    for left, right in _rows(trace):
        rows.add_row(Text("  ") + left, right)
    index = f"{'on' if trace.at else 'visit'} {trace.visit_id}"
    return Group(
        _text(f"Patient {trace.patient_id}, {index} ({', '.join(map(str, about))})", "dim"),
        _text(question_of(trace), "bold"),
        rows,
        Text(),
    )


def _rows(trace: Trace) -> Iterator[tuple[Text, Text]]:
    if trace.hinted:
        yield _text("HINTED", "bold magenta"), _text("The model was told the outcome. This is no prediction.")
    if trace.seen_by_student:
        yield _text("SEEN", "bold magenta"), _text("The student was trained on this patient. This is no prediction.")
    for call in trace.tool_calls:
        result = call.error or (f"found {', '.join(call.found)}" if call.found else "no new evidence")
        yield _text("tool", "dim"), _text(f"{call.tool} {compact(call.arguments)}: {result}", "dim")
    known, shown = trace.evidence.by_id(), set()
    for step in trace.steps:
        by_model = step.author == "model"
        words = _text(f"model: {step.text}", "italic cyan") if by_model else _text(step.text)
        size = f" Odds \u00d7{step.factor:g}." if step.factor and step.factor != 1 else ""
        yield _text(step.direction, _COLOURS[step.direction]), words + _text(f"{size} [{', '.join(step.cites)}]", "dim")
        for cite in step.cites:
            # A sentence from a template already spells out its codes.
            if cite in known and cite not in shown and (by_model or isinstance(known[cite], PathEvidence)):
                shown.add(cite)
                yield Text(), _text(f"{cite}: {spell(known[cite], trace)}", "dim")
    for problem in trace.problems:
        yield _text("problem", "bold red"), _text(f"{problem.kind}: {problem.detail}")
    if trace.risk is not None:
        by = "from known rates, not calibrated to this cohort" if trace.from_prior else "by the risk model"
        yield _text("Risk", "bold"), _text(f"{beside_reference(trace.risk, trace)}, {by}")
    yield _text("Verdict", "bold"), _verdict(trace)
    checked = "The trace has problems" if trace.problems else "The trace passed the verifier"
    checked = "There are no steps to check" if trace.score_only else checked
    checked = "There is no verdict to check" if trace.undecided else checked
    fate = "kept" if trace.kept else f"not kept ({why_not_kept(trace)})"
    yield _text("Outcome", "dim"), _text(f"{say_outcome(trace)}. {checked}; {fate}.", "dim")


def reasoning_of(trace: Trace) -> str:
    """The steps and the verdict as plain text. It names no model and no outcome."""
    steps = [
        f"{number}. [{step.direction}] {step.text} ({', '.join(step.cites)})"
        for number, step in enumerate(trace.steps, 1)
    ]
    return "\n".join([*steps, f"Verdict: {say_verdict(trace)}"])


def _verdict(trace: Trace) -> Text:
    words = _text(say_verdict(trace), "bold")
    line = f"; Yes begins at {percent(trace.yes_from)}" if trace.yes_from else ""
    if trace.calibrated_probability is not None:
        risk = beside_reference(trace.calibrated_probability, trace)
        words += Text(f"  (the model's calibrated risk is {risk}{line})", "not bold")
    elif trace.probability is not None and trace.probability_source:
        kind = _SOURCES[trace.probability_source] + ", before the hint" * (trace.unhinted_verdict is not None)
        words += Text(f"  (probability of Yes {percent(trace.probability)}, {kind}, not calibrated{line})", "not bold")
    return words


def spell(item: Item, trace: Trace) -> str:
    if isinstance(item, CodeEvidence):
        return say_coded(item, trace.visits or item.visits).removesuffix(".") + say_dates(item, trace.dates)
    if isinstance(item, AbsentEvidence):
        return f"{absent_name(item, trace.target_name or trace.target)} is not coded"
    arrows = {True: " -[{}]-> ", False: " <-[{}]- ", None: " -[{}]- "}
    hops = zip(item.edges, item.nodes[1:], strict=False)
    walk = "".join(arrows[edge.forward].format(edge.relation) + node.name for edge, node in hops)
    sources = ", ".join(dict.fromkeys(edge.source for edge in item.edges))
    studies = "".join(f" {say_source(edge)}." for edge in item.edges if is_reported(edge))
    details = "".join(f"; {said}" for edge in item.edges if edge.effect and (said := say_details(edge.effect)))
    return f"{item.nodes[0].name}{walk} (source: {sources}{details}){studies}"


def render_summary(summary: RunSummary) -> RenderableType:
    table = Table(box=None, pad_edge=False)
    for name in ("Target", "Label", "Cases", "Kept", "Not kept"):
        table.add_column(name, justify="right" if name in ("Cases", "Kept") else "left", overflow="fold")
    for target, labels in summary.targets.items():
        for number, (label, tally) in enumerate(labels.items()):
            reasons = ", ".join(f"{count} {reason}" for reason, count in tally.not_kept.items())
            table.add_row(_text("" if number else target), label, f"{tally.cases:,}", f"{tally.kept:,}", _text(reasons))
    lines = [f"{counted(summary.cases, 'case')}: {summary.verified:,} passed the verifier; {summary.kept:,} kept."]
    if tokens := summary.tokens:
        lines.append(
            f"{tokens['calls']:,} model calls read {tokens['prompt']:,} tokens and wrote {tokens['completion']:,}. "
            f"Tool calls: {summary.tool_calls:,}, or {summary.tool_calls / max(summary.cases, 1):.1f} a case. "
            f"Repaired: {summary.repaired:,}. Hinted: {summary.hinted:,}."
        )
    if summary.no_probability:
        lines.append(f"The model gave no probability for {counted(summary.no_probability, 'case')}.")
    if summary.stated_probability:
        lines.append(f"For {counted(summary.stated_probability, 'case')} the model stated its probability in words.")
    if summary.undecided:
        lines.append(
            f"No verdict or risk for {counted(summary.undecided, 'case')}: the record cannot tell. Each says why."
        )
    if summary.seen_by_student:
        lines.append(f"The student was trained on the patients of {counted(summary.seen_by_student, 'case')}.")
    if summary.failed:
        lines.append(f"{counted(summary.failed, 'case')} failed. Run the same command to try again.")
    done = Group(table, Text(), *map(Text, lines))
    if not summary.requests:
        return done
    onward = (
        f"Waiting for replies: {counted(summary.waiting + summary.failed, 'case')}. Run these requests, which are "
        "patient data. Put the replies in the same folder, as a .jsonl file, and run this command again."
    )
    files = (Text(f"  {printable(str(file))}", overflow="ignore", no_wrap=True) for file in summary.requests)
    return Group(*[done] * bool(summary.cases), Text(onward), *files)


def render_estimate(estimate: Estimate) -> RenderableType:
    return Text(
        f"{estimate.cases:,} cases, {estimate.cases_left:,} of them still to do.\n"
        f"About {estimate.calls:,} model calls, reading about {estimate.prompt_tokens:,} tokens "
        f"and writing about {estimate.completion_tokens:,}.\n"
        f"With every tool call, repair and retry: up to {estimate.most_calls:,} calls.\n"
        "Nothing was written, and no model was called."
    )
