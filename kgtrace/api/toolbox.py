"""The agents' tools and the verifier as plain functions, and the tools in LangChain's form."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from anyio.from_thread import BlockingPortal, start_blocking_portal

from kgtrace.api.links import checked_query, cohort_queries
from kgtrace.api.runs import wait_for
from kgtrace.cohort.cohort import Cohort
from kgtrace.cohort.targets import load_targets
from kgtrace.errors import InputError, KgtraceError
from kgtrace.evidence.chart import Chart
from kgtrace.evidence.choices import PATHS_A_TARGET
from kgtrace.graph.store import Graph, graph_for_patients
from kgtrace.linking.linker import Query
from kgtrace.llm.address import locate
from kgtrace.llm.backends import make_model
from kgtrace.schema import Link, Problem, Record, Route, System, Trace
from kgtrace.settings import ToolSettings, takes
from kgtrace.tools.context import Context
from kgtrace.tools.neighbors import Neighborhood, neighbors
from kgtrace.tools.paths import Paths, paths, prune
from kgtrace.tools.record import RecordPage, record
from kgtrace.tools.registry import TOOLS, of_graph
from kgtrace.tools.state import Patient, ToolState
from kgtrace.tools.studies import Chains, Facts, chains, facts
from kgtrace.tools.tool import R, Tool

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool


class Toolbox:
    """The agents' tools on one graph, for use from Python or LangChain.

    Args:
        graph: A path, or a graph from `load_graph`. Without one, it is the atlas.
        model: A language model that `link` and `prune` consult. If you give one, use `with` or call `close`.
        **options: `xrefs`, `synonyms`, `links`, `embedder`, `protocol`, `base_url` and `allow_remote`, as the flags.

    Example:
        >>> with kgtrace.Toolbox() as tools:
        ...     print(tools.link("E11.9", "icd10").node)
        ...     print(tools.paths("obesity", "heart-failure").paths[0].sentence)
    """

    @takes(ToolSettings)
    def __init__(self, graph: Graph | str | Path | None = None, model: str = "none", **options: Any) -> None:
        asked = ToolSettings.checked(options)
        address = locate(model, asked.base_url, asked.allow_remote)
        self._context = Context.of(graph_for_patients(graph, asked.allow_remote), asked.protocol, asked)
        self._patient: Patient | None = None
        self._portal: BlockingPortal | None = None
        with ExitStack() as stack:
            if address:
                # A model's connections belong to one event loop, so that loop lives as long as the toolbox.
                self._portal = stack.enter_context(start_blocking_portal())
                self._context.model = make_model(address)
                stack.callback(self._portal.call, self._context.model.close)
                self._portal.call(self._context.model.start)
            self._open = stack.pop_all()

    def close(self) -> None:
        """Stop the language model, if there is one."""
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def for_patient(self, cohort: Cohort, patient_id: str, visit_id: str | None = None) -> Self:
        """A toolbox whose `record` reads this patient up to a visit: by default, the last."""
        bound = copy(self)
        position = cohort.position(patient_id, visit_id)
        bound._patient = Patient(patient_id, self._chart_of(cohort.record(position, history=self._history)), position)
        return bound

    def link(self, text: str, system: System | None = None, *, context: str = "") -> Link:
        """The node for a phrase, or with `system` for a code. `context` is text that defines its abbreviations."""
        return self._link([checked_query(text, system, context)])[0]

    def link_all(self, codes: Cohort | Sequence[str], system: System | None = None) -> list[Link]:
        """Links for many codes or phrases, in order; or for each code of a cohort, the commonest first."""
        if isinstance(codes, Cohort):
            return self._link(cohort_queries(codes)[0])
        return self._link([checked_query(text, system) for text in ([codes] if isinstance(codes, str) else codes)])

    def neighbors(self, node: str, relation: str | None = None, limit: int = 12) -> Neighborhood:
        """What the graph joins a node to, the strongest or best known first."""
        return self._call(neighbors, node=node, relation=relation, limit=limit)

    def paths(self, source: str, target: str, limit: int = 3) -> Paths:
        """The best paths from a condition or a drug to a disease, each with a sentence."""
        return self._call(paths, source=source, target=target, limit=limit)

    def prune(self, target: str, paths: Sequence[Route], keep: int = PATHS_A_TARGET) -> Paths:
        """The few of these paths that matter most for the target."""
        return self._call(prune, target=target, paths=paths, keep=keep)

    def facts(self, disorder: str, kind: str = "all", limit: int = 10, **filters: object) -> Facts:
        """`filters` are `condition`, `population`, `since`, `until` and `min_confidence`."""
        return self._call(facts, disorder=disorder, kind=kind, limit=limit, **filters)

    def chains(self, disorder: str, limit: int = 10, **filters: object) -> Chains:
        """Chains of findings from papers that lead to a disorder."""
        return self._call(chains, disorder=disorder, limit=limit, **filters)

    def record(self, search: str | None = None, limit: int = 12) -> RecordPage:
        """The patient's codes, or those that fit `search`. It needs `for_patient`."""
        return self._call(record, search=search, limit=limit)

    def verify(
        self, trace: Trace, cohort: Cohort, targets: str | Path | Sequence[str] | None = None
    ) -> tuple[Problem, ...]:
        """Check a trace afresh against the cohort and the graph. Give `targets` if it is not a built-in one."""
        target = next((t for t in load_targets(targets or trace.target) if t.key == trace.target), None)
        if target is None:
            raise InputError(f"The trace's target {trace.target!r} is not among those given.")
        if trace.verdict is None:
            return trace.problems
        position = cohort.position(trace.patient_id, trace.visit_id)
        chart = self._chart_of(cohort.record(position, history=trace.protocol == "patient"))
        checked = (chart, target, trace.evidence, trace.steps, trace.verdict)
        return self._context.verifier.check(*checked, hinted=trace.hinted, by_risk=trace.risk_verdict)

    def as_langchain(self) -> "list[BaseTool]":
        """Each returns JSON text, and a mistake in its arguments as a message. `record` needs a patient."""
        from langchain_core.tools import StructuredTool, ToolException

        def function_for(tool: Tool[Any]) -> Callable[..., str]:
            def run(**arguments: Any) -> str:
                try:
                    return str(self._call(tool, **arguments).model_dump_json())
                except KgtraceError as error:
                    raise ToolException(str(error)) from error

            return run

        tools = [TOOLS[name] for name in (*of_graph(self._context.graph), *["record"] * bool(self._patient))]
        return [
            StructuredTool(
                name=tool.name,
                description=tool.description,
                args_schema=tool.arguments,
                func=function_for(tool),
                handle_tool_error=True,
                handle_validation_error=str,
            )
            for tool in tools
        ]

    @property
    def _history(self) -> bool:
        return self._context.protocol == "patient"

    def _link(self, queries: Sequence[Query]) -> list[Link]:
        links: list[Link] = self._wait(partial(self._context.linker.link, queries, self._context.model))
        return links

    def _chart_of(self, record: Record) -> Chart:
        queries = [Query(diagnosis.title, diagnosis.system, diagnosis.code) for diagnosis in record.coded]
        codes = ((diagnosis.system, diagnosis.code) for diagnosis in record.coded)
        return Chart(record, dict(zip(codes, self._link(queries), strict=True)), self._context.lexicon)

    def _call(self, tool: Tool[R], **arguments: object) -> R:
        """Citations are numbered within one result."""
        result: R = self._wait(partial(tool, ToolState(self._context, self._patient), arguments))
        return result

    def _wait(self, work: Callable[[], Any]) -> Any:
        return self._portal.call(work) if self._portal else wait_for(work)
