"""Faithfulness: how far the probability moves without the cited codes, beside as many codes drawn at random."""

import random

from kgtrace.cohort.cohort import Code
from kgtrace.errors import CallError
from kgtrace.runs.tracer import Tracer
from kgtrace.schema import Case, Frozen, Record, Trace


class Shifts(Frozen):
    """Absolute changes in the probability."""

    cited: float
    random: float


def cited_codes(trace: Trace) -> set[Code]:
    """Citing a path cites the codes that it starts from. With those goes the path."""
    cites = {cite for step in trace.steps for cite in step.cites}
    starts = {path.nodes[0] for path in trace.paths if path.id in cites}
    return {(code.system, code.code) for code in trace.codes if code.id in cites or not starts.isdisjoint(code.nodes)}


def random_codes(record: Record, count: int, draw: random.Random) -> set[Code]:
    """From the whole record, so that a trace which cites all of it gains nothing over chance."""
    return {(found.system, found.code) for found in draw.sample(record.events, count)}


async def shifts(tracer: Tracer, case: Case, trace: Trace) -> Shifts | None:
    """None where there is no probability to move, or no code is cited."""
    before, cited = trace.best_probability if tracer.writer.context.model else trace.risk, cited_codes(trace)
    if before is None or not cited:
        return None
    drawn = random_codes(case.record, len(cited), random.Random(repr(case.key)))
    without_cited, without_drawn = [await _probability_without(tracer, case, codes) for codes in (cited, drawn)]
    if without_cited is None or without_drawn is None:
        return None
    return Shifts(cited=abs(before - without_cited), random=abs(before - without_drawn))


async def _probability_without(tracer: Tracer, case: Case, codes: set[Code]) -> float | None:
    left = tuple(found for found in case.record.events if (found.system, found.code) not in codes)
    task = tracer.begin(case.model_copy(update={"record": case.record.model_copy(update={"events": left})}))
    prompt = task.prompt
    if (model := tracer.writer.context.model) is None:
        return prompt.breakdown.risk if prompt.breakdown else None
    try:
        return await tracer.writer.chance(task, model)
    except CallError:
        return None
