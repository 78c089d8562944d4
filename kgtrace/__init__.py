"""Who will get a disease, and by when, with reasoning that cites the record and a knowledge graph.

The names below are the public interface. Each loads on first use, which keeps the command line quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgtrace.extras import needs_extra

if TYPE_CHECKING:
    from kgtrace.api.estimator import RiskEstimator
    from kgtrace.api.mining import mine_graph
    from kgtrace.api.reports import report
    from kgtrace.api.risk import fit, predict
    from kgtrace.api.runs import estimate, read_traces, trace
    from kgtrace.api.students import distill
    from kgtrace.api.toolbox import Toolbox
    from kgtrace.cohort.layouts import load_cohort
    from kgtrace.errors import KgtraceError
    from kgtrace.graph.store import load_graph
    from kgtrace.reporting.report import Report
    from kgtrace.schema import Trace
    from kgtrace.study.case_control import case_control_study

__all__ = [
    "KgtraceError",
    "Report",
    "RiskEstimator",
    "Toolbox",
    "Trace",
    "case_control_study",
    "distill",
    "estimate",
    "fit",
    "load_cohort",
    "load_graph",
    "mine_graph",
    "predict",
    "read_traces",
    "report",
    "trace",
]

_HOMES = {
    "KgtraceError": "errors",
    "Report": "reporting.report",
    "RiskEstimator": "api.estimator",
    "Toolbox": "api.toolbox",
    "Trace": "schema",
    "case_control_study": "study.case_control",
    "distill": "api.students",
    "estimate": "api.runs",
    "fit": "api.risk",
    "mine_graph": "api.mining",
    "predict": "api.risk",
    "load_cohort": "cohort.layouts",
    "load_graph": "graph.store",
    "read_traces": "api.runs",
    "report": "api.reports",
    "trace": "api.runs",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kgtrace' has no attribute {name!r}")
    with needs_extra():
        found = getattr(import_module(f"kgtrace.{_HOMES[name]}"), name)
    if not isinstance(found, type):
        # A function may import an optional library only when it runs. pickle finds the wrapper by its module.
        found = needs_extra()(found)
        found.__module__ = __name__
    return globals().setdefault(name, found)
