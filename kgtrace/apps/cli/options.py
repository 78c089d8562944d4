"""The flags that several commands share, and standard output."""

import json
import sys
from functools import partial
from inspect import Parameter
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, cast, get_args, get_origin

from pydantic.fields import FieldInfo
from typer import Argument, Option

from kgtrace.settings import takes

if TYPE_CHECKING:
    from rich.console import RenderableType

Patients = Annotated[Path, Argument(metavar="PATIENTS", help="MIMIC, OMOP, MEDS, FHIR, UK Biobank, or a table.")]
_GRAPH = Option(metavar="G", help="A kg.csv[.gz], a built graph folder, bolt://HOST:PORT, or atlas.")
GraphOption = Annotated[str, _GRAPH]
OptionalGraph = Annotated[str | None, _GRAPH]
ModelOption = Annotated[
    str, Option(metavar="M", help="hf/<id or folder>, vllm/<name>, openai/<name>, ollama/<name> or none.")
]
Json = Annotated[bool, Option("--json", help="Write JSON, and nothing else, to standard output.")]


def _kinds(annotation: Any) -> list[Any]:
    """The members of a union, without their validators."""
    origin = get_origin(annotation)
    if origin not in (Union, UnionType, Annotated):
        return [annotation]
    return [kind for part in get_args(annotation)[: 1 if origin is Annotated else None] for kind in _kinds(part)]


def _as_flag(name: str, field: FieldInfo) -> Parameter:
    """It is None unless given, so that the default stays in one place."""
    kinds, extra = _kinds(field.annotation), cast(dict[str, Any], field.json_schema_extra)
    flag, kind = f"--{name.strip('_').replace('_', '-')}", kinds[0]
    if kind is bool and field.default is None:
        flag += f"/--no-{flag[2:]}"
    elif get_origin(kind) is Literal:
        kind = Literal[tuple(choice for each in kinds for choice in get_args(each))]
    elif get_origin(kind) is tuple:
        kind = list[str] if get_args(kind)[-1] is ... else str
    usual = ",".join(map(str, field.default)) if isinstance(field.default, tuple) else field.default
    is_shown = not (field.is_required() or usual in (None, "") or usual is False)
    option = Option(
        *extra["flags"] or [flag],
        help=f"{field.description}{f' [default: {usual}]' * is_shown}",
        metavar=extra["metavar"],
        case_sensitive=False,
    )
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option])


flags_of = partial(takes, shown=_as_flag)


def given(settings: dict[str, object] | None = None, **options: object) -> dict[str, Any]:
    """What the user set. The rest keep the defaults of the function that is called."""
    return {name: value for name, value in (options | (settings or {})).items() if value is not None}


def without(options: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in names}


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1))


def print_result(*parts: "RenderableType") -> None:
    from rich.console import Console

    # A pipe has no width, and wrapped lines would defeat grep.
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 400)
    with console.capture() as captured:
        console.print(*parts, sep="\n")
    print("\n".join(line.rstrip() for line in captured.get().split("\n")), end="", flush=True)
