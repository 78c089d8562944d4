"""A task's options as `-T` delivers them, and the user's mistakes as Inspect should show them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from click import ClickException
from inspect_ai.model import Model, get_model

from kgtrace.api.demo.inputs import demo_patients
from kgtrace.errors import KgtraceError
from kgtrace.extras import needs_extra
from kgtrace.files.progress import note, printable
from kgtrace.graph.store import ATLAS


class TaskError(ClickException, KgtraceError):
    """Inspect's command line is built on click, which prints this kind without a traceback."""


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        with needs_extra():
            yield
    except KgtraceError as error:
        raise TaskError(printable(str(error))) from None


def chosen_model() -> Model | None:
    """None where the task is made in Python before `eval` is given its model."""
    try:
        return get_model()
    except ValueError:
        return None


def inputs_or_demo(patients: str | None, graph: str | None, what: str = "patients") -> tuple[str | Path, str | Path]:
    if not patients:
        note(
            f"No -T {what} was given, so this is the demo: its data is synthetic, and its figures say nothing of care."
        )
    return patients or demo_patients(), graph or ATLAS


def listed(value: str | Sequence[str] | None) -> list[str]:
    return [] if value is None else [value] if isinstance(value, str) else list(map(str, value))
