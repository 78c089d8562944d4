"""Faithfulness: how far the probability moves without the cited codes, beside as many codes drawn at random."""

import random

from kgtrace.cohort.cohort import Code
from kgtrace.schema import Frozen, Record, Trace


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
    return {(found.system, found.code) for found in draw.sample(record.diagnoses, count)}
