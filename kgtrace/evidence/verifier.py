"""Checks a trace or a chat answer against its evidence. It is given nothing from the next visit."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise

from kgtrace.cohort.targets import Target
from kgtrace.evidence.answers import Line
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.claims.figures import check_figures
from kgtrace.evidence.claims.naming import check_naming
from kgtrace.evidence.claims.reading import ReadStep
from kgtrace.evidence.claims.sources import Sources
from kgtrace.evidence.claims.things import Things
from kgtrace.evidence.claims.ties import check_ties
from kgtrace.evidence.claims.timing import check_timing
from kgtrace.evidence.claims.values import check_values
from kgtrace.evidence.gather import target_is_uncoded
from kgtrace.evidence.mentions import Mention, find_mentions
from kgtrace.evidence.sentences import say_basis
from kgtrace.evidence.studies import say_source
from kgtrace.graph.store import Graph
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.words import Stems, stems
from kgtrace.schema import Evidence, Node, Problem, Step

_ID = re.compile(r"\b[CAPR][1-9]\d?\b(?!\.\d)")
_NUMBER = re.compile(
    r"(?i)(?<!type )(?<![\w.])(?:[a-z]\d[\w.]*\w|\d+(?:[.,]\d+)*(?: ?(?:%|percent|per cent))?)"
    r"|\b(?:zero|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|half|halve[sd]?|third|quarter"
    r"|twice|doubl\w+|tripl\w+|\w+fold|(?:one|two) (?:in|percent|times))\b"
)
_ADVICE = re.compile(
    r"(?i)\b(?:should|must|ought to|needs? to|consider|recommend\w*|advis\w+|suggest|try)\b[^.]{0,60}"
    r"\b(?:start|stop|tak|prescrib|treat|giv|dos|switch|order|refer|us|increas|reduc|screen|monitor)"
    r"(?:e|es|ed|ing|s|ping)?\b"
    r"|\bI (?:would )?(?:recommend|advise|suggest)\b|^(?:start|stop|prescribe|give|take|treat|switch)\b"
    r"|\d ?(?:mg|mcg|units)\b"
)
_QUOTED_CODE = re.compile(r'"[^"]*" \([\w.]+\)')
_FIGURE = re.compile(r"(?<![\w.])\d+(?:\.\d+%?|%|(?= (?:diagnoses|visits)))|(?<=age of )\d+")
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z])")
_LEAK = re.compile(
    r"""(?ix)
    \bhint(s|ed)?\b(?!\ at) | \bground[- ]truth | (?<!off.)(?<!drug.)\blabel(s|l?ed)?\b | \bhindsight
    | \b(given|provided|known|correct|right|expected|actual|true|stated|revealed|observed)\ (answer|outcome|verdict|result)
    | \b(answer|outcome|verdict)\ (is\ |was\ )?(given|provided|known|revealed|stated)
    | \b(we|i)\ (are|were|am|was|have\ been)\ (told|informed|given) | \bas\ (instructed|told|you\ said)
    | \bwe\ (already\ )?know\b.{0,80}\b(next|follow-up|later|subsequent|will)\b
    | \b(was|were)\ (\w+\ ){0,2}(coded|diagnosed|recorded|found|confirmed|present)\ (at|in|on|during)\ the\ (next|following|subsequent|follow-up)
    | \b(next|following|subsequent|follow-up)\ (visit|admission)\ (\w+\ )?(show(s|ed)|confirm(s|ed)|had|has|record(s|ed)|reveal(s|ed)|did)\b
    | \b(went\ on\ to|later\ developed|turn(s|ed)\ out)\b
    """  # noqa: E501
)


class Verifier:
    def __init__(self, lexicon: Lexicon, graphs: Sequence[Graph] = ()) -> None:
        """A path may also lie in one of the further `graphs`."""
        self._lexicon, self._graphs = lexicon, list(dict.fromkeys([lexicon.graph, *graphs]))
        self._mentions = lru_cache(maxsize=1 << 14)(self._find_mentions)
        self._joins = lru_cache(maxsize=1 << 14)(self._has_edge)

    def check(
        self,
        chart: Chart,
        target: Target,
        evidence: Evidence,
        steps: Sequence[Step],
        verdict: bool,
        *,
        hinted: bool = False,
        by_risk: bool | None = None,
    ) -> tuple[Problem, ...]:
        """`by_risk` is a risk model's verdict. It rests on a sum and a threshold, and not on the steps' signs."""
        problems = (
            *_uncited(steps),
            *_unknown_citations(steps, evidence.by_id(), partial(_spellings, evidence)),
            *self._paths(evidence),
            *_codes(chart, target, evidence),
            *self._conditions(chart, target, evidence, steps),
            *self._claims(chart, target, evidence, steps, verdict),
            *(() if verdict == by_risk else contradictions(steps, verdict)),
            *(_leaks(steps) if hinted else ()),
        )
        return tuple(dict.fromkeys(problems))

    def check_answer(self, lines: Sequence[Line], given: Sequence[Line], question: str) -> tuple[Problem, ...]:
        """Of the chat, whose evidence is the lines that its tools have `given`."""
        known, texts = {cite for line in given for cite in line.cites}, [line.text for line in given]
        problems = [*_unknown_citations(lines, known, lambda: texts)]
        problems += [Problem(kind="no-citation", detail="the answer is empty")] * (not lines)
        for line in lines:
            backing = [other.text for other in given if not other.cites or not set(other.cites).isdisjoint(line.cites)]
            # The question's own numbers may be repeated, as in "under 40", but not as a share.
            backing.append(" ".join(number for number in _numbers_in(question) if not number.endswith("%")))
            problems += self._unsupported(line, known, backing, [*texts, question])
            if _ADVICE.search(line.text) and line.text not in " ".join(texts):
                problems.append(Problem(kind="advice", detail="it gives advice on treatment"))
        return tuple(dict.fromkeys(problems))

    def _unsupported(self, line: Line, ids: set[str], backing: list[str], context: list[str]) -> Iterator[Problem]:
        """A number must stand in a line that its sentence cites, so that it cannot move to another disease."""
        numbers = _numbers_in(line.text) - {cite.lower() for cite in ids}
        for number in sorted(numbers.difference(*map(_numbers_in, backing))):
            yield Problem(kind="wrong-number", detail=f"{number} is not in the tool results that its sentence cites")
        allowed = stems(" ".join(backing if any(number.endswith("%") for number in numbers) else context))
        for mention in self._mentions(line.text):
            if (mention.stance == "claimed" and not line.cites) or not mention.name <= allowed:
                detail = f"nothing that its sentence cites bears out what it says of {mention.text}"
                yield Problem(kind="wrong-citation", detail=detail)

    def _paths(self, evidence: Evidence) -> Iterator[Problem]:
        for path in evidence.paths:
            if len(path.nodes) < 2 or len(path.edges) != len(path.nodes) - 1:
                yield Problem(kind="path-not-in-graph", detail=f"{path.id} does not join its nodes with edges")
                continue
            for (start, end), edge in zip(pairwise(path.nodes), path.edges, strict=True):
                if not self._joins(start, end, edge.relation, edge.forward, edge.source, say_source(edge), edge.effect):
                    detail = f"{path.id}: the graph has no edge {edge.relation} from {start.name} to {end.name}"
                    yield Problem(kind="path-not-in-graph", detail=detail)

    def _has_edge(self, start: Node, end: Node, *said: object) -> bool:
        graphs = (g for g in self._graphs if all(node.id in g and g.node(node.id) == node for node in (start, end)))
        edges = (edge for graph in graphs for edge in graph.edges_between(start, end))
        return any((e.relation, e.forward, e.source, say_source(e), e.effect) == said for e in edges)

    def _find_mentions(self, text: str) -> list[Mention]:
        return list(find_mentions(text, self._lexicon))

    def _conditions(self, chart: Chart, target: Target, evidence: Evidence, steps: Sequence[Step]) -> Iterator[Problem]:
        """In a template, a condition from the evidence may be named freely, but not claimed."""
        for number, step in enumerate(steps, 1):
            # Templates repeat their sentences, so each is read once.
            sentences = _BETWEEN_SENTENCES.split(_without_titles(step.text, evidence)) * (step.author == "template")
            for mention in chain.from_iterable(map(self._mentions, sentences)):
                if mention.stance in ("hedged", "denied") or chart.mentions(mention.name):
                    continue
                names_target = any(mention.name <= stems(name) for name in (target.name, *target.synonyms))
                if names_target and target.label(chart.codes, chart.titles):
                    continue
                in_evidence = names_target or any(mention.name <= name for name in _names_in(evidence))
                if mention.stance == "claimed" or not in_evidence:
                    detail = f"step {number} gives the patient {mention.text!r}, which the record does not code"
                    yield Problem(kind="condition-not-in-record", detail=detail)

    def _claims(
        self, chart: Chart, target: Target, evidence: Evidence, steps: Sequence[Step], verdict: bool
    ) -> Iterator[Problem]:
        if written := [(number, step) for number, step in enumerate(steps, 1) if step.author == "model"]:
            sources = Sources(self._things, chart, target, evidence)
            for step in (ReadStep(*numbered, sources) for numbered in written):
                yield from chain(
                    check_naming(step),
                    check_timing(step),
                    check_values(step),
                    check_figures(step),
                    check_ties(step, verdict),
                )

    @cached_property
    def _things(self) -> Things:
        return Things(self._lexicon)


def _without_titles(text: str, evidence: Evidence) -> str:
    """A title quoted whole is the record's own wording, whatever it names or denies."""
    for code in evidence.codes:
        if code.title:
            text = text.replace(f'"{code.title}"', "It")
    # Whom a study was of says nothing of this patient.
    for study in filter(None, (say_basis(edge) for path in evidence.paths for edge in path.edges)):
        text = text.replace(study, "")
    # Figures name no condition, and without them many steps are the same text, which is read once.
    return _FIGURE.sub("0", text)


def _names_in(evidence: Evidence) -> Iterator[Stems]:
    yield from (stems(item.node.name) for item in evidence.absent)
    yield from (stems(node.name) for path in evidence.paths for node in path.nodes)
    yield from (stems(code.title) for code in evidence.codes if code.title)


def _numbers_in(text: str) -> set[str]:
    """Figures, codes, and amounts in words. A percentage is not the plain number."""
    return {re.sub(r" ?(percent|per cent|%)$", "%", found.lower()).replace(",", "") for found in _NUMBER.findall(text)}


def _uncited(steps: Sequence[Step]) -> Iterator[Problem]:
    if not steps:
        yield Problem(kind="no-citation", detail="there are no steps")
    for number, step in enumerate(steps, 1):
        if not step.cites:
            yield Problem(kind="no-citation", detail=f"step {number} cites nothing")


def _unknown_citations(
    steps: Sequence[Step | Line], known: Container[str], spellings: Callable[[], Iterable[str]]
) -> Iterator[Problem]:
    """An id in the text counts too, unless the evidence spells it: C50 is an ICD-10 code, and C3 is a gene."""
    for number, step in enumerate(steps, 1):
        words = _ID.findall(_QUOTED_CODE.sub("", step.text))
        for cited in (*step.cites, *(word for word in words if not any(word in text for text in spellings()))):
            if cited not in known:
                yield Problem(kind="unknown-citation", detail=f"step {number} cites {cited}, which does not exist")


def _spellings(evidence: Evidence) -> Iterator[str]:
    yield from (f"{code.code} {code.title}" for code in evidence.codes)
    yield from (node.name for path in evidence.paths for node in path.nodes)
    yield from (item.node.name for item in evidence.absent)


def _codes(chart: Chart, target: Target, evidence: Evidence) -> Iterator[Problem]:
    for code in evidence.codes:
        found = chart.find(code.system, code.code)
        if not found or any(getattr(found[0], name) != getattr(code, name) for name in ("title", "when", "measured")):
            yield Problem(kind="code-not-in-record", detail=f"{code.id} ({code.code}) is not so in the record")
    for item in evidence.absent:
        if not target_is_uncoded(chart, target) if item.is_target else chart.has(item.node):
            yield Problem(kind="coded-after-all", detail=f"{item.id} calls {item.node.name} not coded, but it is")


def contradictions(steps: Sequence[Step], verdict: bool) -> Iterator[Problem]:
    directions = {step.direction for step in steps}
    if verdict and "raises" not in directions:
        yield Problem(kind="verdict-contradicted", detail="the verdict is Yes, but no step raises the risk")
    if not verdict and "raises" in directions and "lowers" not in directions:
        yield Problem(kind="verdict-contradicted", detail="the verdict is No, but the steps only raise the risk")


def _leaks(steps: Sequence[Step]) -> Iterator[Problem]:
    for number, step in enumerate(steps, 1):
        if leak := _LEAK.search(_QUOTED_CODE.sub("", step.text)):
            yield Problem(kind="hint-given-away", detail=f"step {number} gives its hint away: {leak[0]!r}")
