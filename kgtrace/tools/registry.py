"""Every tool, and the subsets that the trace agent, the chat, `Toolbox` and MCP offer."""

from collections.abc import Collection, Mapping
from typing import Any

from kgtrace.errors import InputError
from kgtrace.graph.store import Graph
from kgtrace.tools.cohort import cohort, patients_at_risk
from kgtrace.tools.explaining import explain
from kgtrace.tools.glossary import define
from kgtrace.tools.history import changes, risk_over_time
from kgtrace.tools.measurements import measurements
from kgtrace.tools.neighbors import neighbors
from kgtrace.tools.paths import paths, prune
from kgtrace.tools.patients import enter_patient, select_patient, source
from kgtrace.tools.quality import model_quality
from kgtrace.tools.record import link, record
from kgtrace.tools.risks import risk, top_risks
from kgtrace.tools.state import ToolState
from kgtrace.tools.studies import chains, facts
from kgtrace.tools.tool import Result, Tool
from kgtrace.tools.visits import person, summary, visits
from kgtrace.tools.what_if import what_if

TOOLS: dict[str, Tool[Any]] = {
    tool.name: tool
    for tool in (
        *(link, neighbors, paths, prune, facts, chains),
        *(record, measurements, person, visits, summary, top_risks, risk, explain, risk_over_time, what_if, changes),
        *(cohort, patients_at_risk, model_quality, select_patient, enter_patient, source, define),
    )
}
OF_GRAPH = ("link", "neighbors", "paths", "prune")
OF_ONE_PATIENT = (
    *("record", "measurements", "person", "visits", "summary"),
    *("top_risks", "risk", "explain", "risk_over_time", "what_if", "changes"),
)
OF_COHORT = ("cohort", "patients_at_risk", "model_quality")
OF_CHAT = (*OF_ONE_PATIENT, *OF_COHORT, "select_patient", "enter_patient", "paths", "neighbors", "source", "define")


def of_graph(graph: Graph) -> tuple[str, ...]:
    """The tools on papers join where the graph has the relations of the literature."""
    has_papers = {edge.relation for edge in graph.edge_kinds} & {"risk_factor_of", "treatment_for", "characteristic_of"}
    return (*OF_GRAPH, "facts", "chains") if has_papers else OF_GRAPH


async def call_tool(state: ToolState, name: str, arguments: Mapping[str, object], offered: Collection[str]) -> Result:
    if name not in offered:
        raise InputError(f"There is no tool {name[:40]!r} here. There are: {', '.join(offered)}.")
    result: Result = await TOOLS[name](state, arguments)
    return result
