"""What a student writes: a line a step. No grammar holds it to that.

A line is `C1 P1 raises`, or in prose `raises: She has [C1 P1] asthma, which ...`.
"""

import re
from collections.abc import Iterator, Sequence

from kgtrace.agents.student.inline_cites import with_cites, without_cites
from kgtrace.agents.student.view import View
from kgtrace.errors import CallError
from kgtrace.evidence.sentences import absent_name, capitalised, say_coded, say_replaced, say_tie, say_uncoded
from kgtrace.schema import AbsentEvidence, CodeEvidence, Direction, PathEvidence, Problem, Step

ANSWERS = {True: "Yes", False: "No"}
_STEP = re.compile(r"(?P<cites>(?:[CAP]\d+ )*)(?P<direction>raises|lowers|neutral)(?:: (?P<text>.+))?")


def write_reply(view: View, steps: Sequence[Step]) -> str:
    """Only a student of prose learns the sentences. For any other, code writes them."""
    if view.style == "choices":
        return "\n".join(f"{' '.join(step.cites)} {step.direction}" for step in steps)
    return "\n".join(
        f"{step.direction}: {with_cites(' '.join(step.text.split()), step.cites, view.evidence)}" for step in steps
    )


def read_reply(view: View, text: str) -> tuple[Step, ...]:
    """A student of prompt version 1 ends with Yes or No. It is its probability that decides."""
    lines = [line.strip() for line in text.strip().splitlines() if line.strip() not in ANSWERS.values()]
    found = [match for line in lines if (match := _STEP.fullmatch(line)) and (match["cites"] or match["text"])]
    if not found or len(found) < len(lines):
        raise CallError(f"the student's reply is not a list of steps: {text[:80]!r}")
    steps = []
    for match in found:
        said, inline = without_cites(match["text"] or "")
        cites = tuple(dict.fromkeys([*match["cites"].split(), *inline]))
        step = Step.model_validate({"cites": cites, "direction": match["direction"], "text": said, "author": "model"})
        steps.append(step if step.text else spelled(view, cites, step.direction))
    return tuple(dict.fromkeys(steps))


def spelled(view: View, cites: tuple[str, ...], direction: Direction) -> Step:
    return Step(cites=cites, direction=direction, text=" ".join(_sentences(view, cites, direction)), author="template")


def misreadings(view: View, steps: Sequence[Step]) -> Iterator[Problem]:
    """Sentences from code are true whatever is cited. What can be wrong is how the citations are put together."""
    known = view.evidence.by_id()
    for number, step in enumerate(steps, 1):
        items = [known[cite] for cite in step.cites if cite in known and step.author == "template"]
        starts = {node for item in items if isinstance(item, CodeEvidence) for node in item.nodes}
        for item in items:
            if isinstance(item, PathEvidence) and item.nodes[0] not in starts:
                yield Problem(kind="wrong-citation", detail=f"step {number} cites {item.id}, but not its code")
            if isinstance(item, AbsentEvidence) and item.is_target and step.direction == "raises":
                yield Problem(kind="wrong-citation", detail=f"step {number} says that never having it raises the risk")


def _sentences(view: View, cites: tuple[str, ...], direction: Direction) -> Iterator[str]:
    known, name = view.evidence.by_id(), view.target.name
    items = [known[cite] for cite in cites if cite in known]
    if not items:
        yield "The evidence has no such item."
    for item in items:
        if isinstance(item, PathEvidence):
            yield say_tie(item, item.score)
        elif isinstance(item, AbsentEvidence):
            yield say_uncoded(absent_name(item, name), view)
        else:
            yield say_coded(item, view.visits, item.status)
            if item.role == "replaces-target":
                yield say_replaced(name)
    if direction == "lowers" and any(isinstance(item, CodeEvidence) and item.role == "target" for item in items):
        yield from reasons_to_pass(view)


def reasons_to_pass(view: View) -> Iterator[str]:
    """Why a target that has been coded may not be coded again."""
    if not any(code.role == "target" and code.when == "index" for code in view.evidence.codes):
        yield f"No code of {view.target.name} is given at this visit."
    if view.target.course == "acute":
        yield f"{capitalised(view.target.name)} is an acute illness, which has often passed by the next visit."
