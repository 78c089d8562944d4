"""A teacher's steps on the student's evidence. What the student will not be shown cannot be cited or spoken of."""

import math
import re
from collections.abc import Mapping

from kgtrace.agents.student.reply import misreadings, reasons_to_pass, spelled
from kgtrace.agents.student.view import View
from kgtrace.evidence.ledger import identity
from kgtrace.evidence.verifier import contradictions
from kgtrace.linking.titles import tidy
from kgtrace.linking.words import Stems, stems
from kgtrace.schema import AbsentEvidence, CodeEvidence, Item, Step, Trace

# In log-odds. A student gives no sizes, so a step for less than this would pass noise off as a reason.
_FAINT = 0.2
_ID = re.compile(r"\b[CAP][1-9]\d?\b(?!\.\d)")
_FIGURE = re.compile(r"(?<![\w.])\d+(?:[.-]\d+)*")
_OF_RISK = re.compile(
    r"(?i)risk model|fitted|base rate|baseline|\bodds\b|threshold|statistic|\d ?(%|percent)|by \d\.\d"
)


def restate(trace: Trace, view: View) -> tuple[Step, ...] | None:
    """None if the remaining steps no longer support the verdict."""
    assert trace.verdict is not None
    shown = {identity(item): item.id for item in view.evidence.by_id().values()}
    known = trace.evidence.by_id()
    ids = {item.id: shown[identity(item)] for item in known.values() if identity(item) in shown}
    seen = [name for item in view.evidence.by_id().values() for name in _names(item)] + [stems(view.target.name)]
    unseen = [name for item in known.values() if item.id not in ids for name in _names(item)]
    unseen = [name for name in unseen if name and not any(name <= other for other in seen)]
    # A risk model's last step is its sum, which the student does not have.
    is_sum = trace.risk is not None and trace.model == "none"
    own_steps = trace.steps[: -1 if is_sum or trace.start is not None else None]
    weighty = [step for number, step in enumerate(own_steps) if number == 0 or not _is_aside(step)]
    restated = (_restated(step, known, ids, unseen, view, trace) for step in weighty)
    steps = [step for step in restated if step and not any(misreadings(view, [step]))]
    own = tuple(code.id for code in view.evidence.codes if code.role == "target")
    if is_sum and own and any(contradictions(steps, trace.verdict)) and any(reasons_to_pass(view)):
        # The sum allows for time and for an acute course. This step says so without a number.
        steps.append(spelled(view, own[:1], "lowers"))
    never = tuple(item.id for item in view.evidence.absent if item.is_target)
    if is_sum and never and not trace.verdict and any(contradictions(steps, False)):
        # The sum starts from a low rate, since most people who have not had a disease do not get it.
        steps = [*(step for step in steps if step.cites != never), spelled(view, never, "lowers")]
    # Where the usual rate decided for the teacher, it does so in the student's closing step too.
    is_borne_out = not any(contradictions(steps, trace.verdict)) or (
        any(contradictions(own_steps, trace.verdict)) and trace.start is not None
    )
    return tuple(dict.fromkeys(steps)) if steps and is_borne_out else None


def _restated(
    step: Step, known: Mapping[str, Item], ids: Mapping[str, str], unseen: list[Stems], view: View, trace: Trace
) -> Step | None:
    cites = tuple(ids[cite] for cite in step.cites if cite in ids)
    if step.author == "model" and view.style == "prose":
        words, written = stems(step.text), [word for word in _ID.findall(step.text) if word in known]
        leaks = any(name <= words for name in unseen) or (trace.risk is not None and _OF_RISK.search(step.text))
        figures = set(_FIGURE.findall(_ID.sub("", step.text))) - set(_FIGURE.findall(view.prompt()[0].content))
        if leaks or figures or not ids.keys() >= {*step.cites, *written}:
            return None
        return step.model_copy(
            update={"cites": cites, "factor": None, "text": _ID.sub(lambda m: ids.get(m[0], m[0]), step.text)}
        )
    first = known[step.cites[0]] if step.cites else None
    # Without its caveat, an artefact of coding would be learnt as protection.
    is_artefact = isinstance(first, CodeEvidence) and first.artefact in ("crowding", "recodes-target", "contradicted")
    is_faint = isinstance(first, CodeEvidence) and first.role == "other" and len(cites) == 1 and _is_faint(first)
    return spelled(view, cites, step.direction) if first and first.id in ids and not (is_artefact or is_faint) else None


def _is_aside(step: Step) -> bool:
    """A model's step that barely moves its odds, and that no path bears out."""
    is_tied = any(cite.startswith("P") for cite in step.cites)
    return step.factor is not None and abs(math.log(step.factor)) < _FAINT and not is_tied


def _is_faint(code: CodeEvidence) -> bool:
    return code.contribution is not None and abs(code.contribution) < _FAINT


def _names(item: Item) -> list[Stems]:
    if isinstance(item, AbsentEvidence):
        return [stems(item.node.name)]
    title = [stems(tidy(item.title))] if isinstance(item, CodeEvidence) and item.title else []
    return title + [stems(node.name) for node in item.nodes]
