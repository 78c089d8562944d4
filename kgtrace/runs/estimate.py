"""What a job would cost, from its real prompts. It calls no model and writes nothing."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kgtrace.agents.chooser import node_questions
from kgtrace.agents.prose import ProsePrompt
from kgtrace.evidence.choices import PATHS_A_TARGET, shortlist_nodes
from kgtrace.files.run_folder import check_resumable
from kgtrace.linking.placement import place
from kgtrace.linking.review import link_question
from kgtrace.llm.address import size_in_name
from kgtrace.llm.interface import CHARACTERS_PER_TOKEN, Message, as_plain_chat
from kgtrace.runs.job import Job
from kgtrace.runs.shared import read_choices
from kgtrace.runs.trace_file import TraceFile
from kgtrace.schema import Frozen, Style

_SAMPLED_VISITS = 30
_TOKENS_A_TURN = 5
# Typical lengths of a reply, in tokens.
_REPLY: dict[Style, int] = {"choices": 45, "prose": 280}
_SHORT_REPLY: dict[Style, int] = {"choices": 5, "prose": 30}
_PRUNING = 150


class Estimate(Frozen):
    """`calls` and the tokens are for a run with no tool call, repair or hinted retry. `most_calls` has all."""

    cases: int
    cases_left: int
    calls: int = 0
    most_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


def _tokens(messages: Sequence[Message]) -> float:
    return sum(len(turn["content"]) / CHARACTERS_PER_TOKEN + _TOKENS_A_TURN for turn in as_plain_chat(messages))


async def estimate_job(job: Job, out: Path | None) -> Estimate:
    settings, context = job.settings, job.context
    earlier = check_resumable(out, job.info) if out else None
    to_do = TraceFile(out, job.cases).left if out and earlier else job.cases.wanted
    left = int(to_do.sum())
    if not (left and job.address):
        return Estimate(cases=len(job.cases), cases_left=left)
    style = job.style(size_in_name(job.address.name))
    tracer = job.tracer(style, read_choices(out) if out else None)

    shared = []
    if not job.borrowed:
        doubtful = [p for p in context.linker.propose(tracer.unlinked(job.cases.titles())) if p.shortlist]
        shared = [_tokens(link_question(proposal)[0]) for proposal in doubtful]
    for target in job.cases.targets_used:
        if target.key not in tracer.choices.targets:
            nodes = shortlist_nodes(target, context.reach(place(target, context.lexicon)), context.lexicon)
            shared += map(_tokens, node_questions(target, tuple(nodes), style))
            shared += [_PRUNING] * (len(nodes) > PATHS_A_TARGET)

    rows = dict.fromkeys((job.cases.wanted.nonzero()[0] // len(job.cases.targets)).tolist())
    visits = [job.cases.visits[row] for row in rows]
    sample = replace(job.cases, visits=visits[:: math.ceil(len(visits) / _SAMPLED_VISITS)])
    await tracer.prepare(sample.targets_used, sample.titles())
    starts, (tool_calls, repairs) = list(map(tracer.begin, sample)), tracer.writer.budget
    writes = not settings.score_only
    # A model that reasons in prose gets its probability from its steps.
    asks = not (writes and isinstance(starts[0].prompt, ProsePrompt))
    asked = ([*s.prompt.question() * asks, *s.prompt.request(None, tool_calls) * writes] for s in starts)
    read = sum(map(_tokens, asked)) / len(starts)
    retries = settings.gives_hints and settings.protocol == "patient" and not job.student
    calls = len(shared) + (asks + writes) * left
    return Estimate(
        cases=len(job.cases),
        cases_left=left,
        calls=calls,
        most_calls=calls + left * writes * (tool_calls + repairs + retries),
        prompt_tokens=round(sum(shared) + read * left),
        completion_tokens=_SHORT_REPLY[style] * len(shared) + (_REPLY[style] * writes + asks) * left,
    )
