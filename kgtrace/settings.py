"""Each job's settings, stated once. Its flags, keywords, `-T` options and kgtrace.toml keys are made from these."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, cast, get_args

from pydantic import BeforeValidator, Field, ValidationError
from pydantic.fields import FieldInfo

from kgtrace.errors import InputError, did_you_mean, first_fault
from kgtrace.schema import Frozen, Protocol, Split, Style, System

F = TypeVar("F", bound=Callable[..., Any])
DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
Precision = Literal["auto", "float32", "bfloat16", "int8"]
DateOrder = Literal["dmy", "mdy", "ymd"]


def setting(default: Any, description: str, metavar: str | None = None, *flags: str, **limits: Any) -> Any:
    """`flags` are its names on the command line, where they are not its own."""
    return Field(default, description=description, json_schema_extra={"metavar": metavar, "flags": [*flags]}, **limits)


def _several(given: object) -> object:
    return [given] if isinstance(given, str | Path) else given


def _as_text(given: object) -> object:
    """TOML, YAML and Python have dates of their own."""
    return given.isoformat()[:10] if isinstance(given, date) else str(given) if isinstance(given, int) else given


def split_at_commas(given: object) -> object:
    if not isinstance(entries := _several(given), list | tuple):
        return given
    return [part.strip() for entry in entries for part in str(entry).split(",")]


Files = Annotated[tuple[Path, ...], BeforeValidator(_several)]
Several = Annotated[tuple[str, ...], BeforeValidator(_several)]


class Settings(Frozen):
    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        """None stands for the default, unless the setting itself can be None."""
        fields = cls.model_fields
        for name in sorted(given.keys() - fields.keys()):
            raise InputError(f"A setting is wrong. There is no {name!r}.{did_you_mean(name, fields)}")
        kept = {n: v for n, v in given.items() if v is not None or type(None) in get_args(fields[n].annotation)}
        try:
            return cls.model_validate(kept)
        except ValidationError as error:
            raise InputError(f"A setting is wrong. {first_fault(error)}.") from error

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if name in cls.model_fields and value is not None}

    @classmethod
    def within(cls, given: Mapping[str, Any]) -> Self:
        """From a command's options, of which these are a part."""
        return cls.checked(cls.among(given))


def as_keyword(name: str, field: FieldInfo) -> Parameter:
    default = None if field.is_required() else field.default
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=field.annotation)


def takes(
    *kinds: type[Settings], without: Collection[str] = (), shown: Callable[[str, FieldInfo], Parameter] = as_keyword
) -> Callable[[F], F]:
    """Names the settings that a function takes as `**options`, for `help`, Typer and Inspect to read."""

    def name_them(function: F) -> F:
        own = signature(function)
        kept = [found for found in own.parameters.values() if found.kind != Parameter.VAR_KEYWORD]
        fields = {name: field for kind in kinds for name, field in kind.model_fields.items()}
        added = [shown(name, field) for name, field in fields.items() if name not in (*own.parameters, *without)]
        vars(function)["__signature__"] = own.replace(parameters=[*kept, *added])
        function.__annotations__ |= {parameter.name: parameter.annotation for parameter in added}
        return function

    return name_them


class RecordSettings(Settings):
    """How to read patients. What is left out is as the source has it, or as a model was fitted."""

    system: System | None = setting(None, "The code system, where the input does not say.")
    date_order: DateOrder | None = setting(None, "How to read a date like 03/04/2020.")
    columns: Several | dict[str, str] | None = setting(
        None, "Your columns, as in patient_id=MRN,visit=DOS,code=DX*.", "ROLE=NAME"
    )
    code_map: Path | None = setting(None, "A table from local codes to ICD or SNOMED.", "FILE")
    restore_zeros: bool = setting(False, "Pad ICD-9 codes whose leading zeros a spreadsheet dropped.")
    visit_type: Several | None = setting(
        None, "inpatient, emergency, outpatient, self-report, death, other or all.", "TYPE"
    )
    with_: Several | None = setting(None, "Add drugs, procedures or measurements to the record.", "KIND")
    people: Path | None = setting(None, "A row a person: sex, birth, observation, death and subgroups.", "FILE")

    @property
    def records(self) -> dict[str, Any]:
        """Those that were given, as keywords of `load_cohort`."""
        return LabelSettings.among(self.model_dump(exclude_defaults=True))


class LabelSettings(RecordSettings):
    """Also who is a case and when, and what counts as the outcome."""

    at: Annotated[str | None, BeforeValidator(_as_text)] = setting(
        None, "One case a person: on a date, at the `start` or `end` of observation, or at a first diagnosis.", "WHEN"
    )
    washout: int | None = setting(None, "Days of observation that must come before the index.", "DAYS")
    new_onset: bool = setting(False, "Only cases that do not have the target yet.")
    min_gap: int | None = setting(None, "Count no visit that comes sooner than this.", "DAYS")
    horizon: int | None = setting(None, "The risk within this time, with death as a competing event.", "DAYS")


class RemoteSettings(Settings):
    allow_remote: Annotated[tuple[str, ...], BeforeValidator(split_at_commas)] = setting(
        (), "Another machine to which patient data may be sent.", "HOST"
    )


class ServerSettings(RemoteSettings):
    base_url: str | None = setting(None, "The model server's address.", "URL")


class EmbedderSettings(Settings):
    embedder: str = setting(DEFAULT_EMBEDDER, "A sentence-transformers model.", "ID")


class LinkSettings(EmbedderSettings):
    xrefs: Files = setting((), "Cross references from codes, in SSSOM. A file or a folder.", "FILE")
    synonyms: Files = setting((), "An OBO ontology whose synonyms help to link.", "FILE")
    links: Path | None = setting(None, "Corrected links, as from `kgtrace link --export`.", "FILE")


class TargetSettings(Settings):
    targets: str | Path | list[str] | None = setting(
        None, "Names or codes with commas (gout, I50, ccs:108), all, or a YAML file. [default: ten]", "T"
    )


class ProtocolSettings(Settings):
    protocol: Protocol = setting("patient", "Ours, or the published recipe.")


class SplitSettings(ProtocolSettings):
    split_seed: int = setting(0, "Assigns patients to splits.")


class DrawSettings(SplitSettings):
    train_size: int | None = setting(None, "Draw this many training pairs.", ge=0)
    validation_size: int | None = setting(None, "Draw this many validation pairs.", ge=0)
    seed: int = setting(0, "Draws the samples. It moves no patient between splits.")


class Sampling(DrawSettings):
    """Which visits become cases. Sizes count visits."""

    test_size: int | None = setting(None, "Draw this many test pairs. A teacher needs 0.", ge=0)
    split: Split | Literal["all"] = setting("all", "Whose visits.")
    visits: Literal["pairs", "last", "all"] = setting("pairs", "pairs: those with a next one.")
    oversample: float | None = setting(
        None, "Leave out other cases at random, until this share has the outcome. Scores undo it.", "SHARE", gt=0, lt=1
    )


class ToolSettings(ServerSettings, LinkSettings, ProtocolSettings):
    pass


class FitSettings(LabelSettings, RemoteSettings, LinkSettings, DrawSettings, TargetSettings):
    split: Split | Literal["all"] | None = setting(
        None, "Read these patients alone. [default: train, with validation for thresholds]"
    )
    without_graph: bool = setting(False, "Leave the graph and the atlas out, to see what they add.")


class MineSettings(LabelSettings):
    name: str = setting("mined", "The source that edges name, such as your hospital.", "TEXT", min_length=1)
    population: str = setting("patients of a mined cohort", "Whom the findings are of, in words.", "TEXT", min_length=1)
    split: Split | Literal["all"] = setting("train", "Whose visits.")
    split_seed: int = setting(0, "Assigns patients to splits.")


class ClusterSettings(RemoteSettings):
    scheduler: str | None = setting(None, "Run on this Dask scheduler's workers.", "ADDRESS")


class ReplicaSettings(ClusterSettings):
    base_url: Several = setting((), "The model server's address. Give it once for each replica.", "URL")
    concurrency: int = setting(8, "Model calls at once, on each worker.", ge=1, le=1024)


class PredictSettings(LabelSettings, ClusterSettings):
    all_visits: bool = setting(False, "Every visit, and not each patient's last.")


def _shares(given: object) -> object:
    """7.5% is 0.075."""
    entries = split_at_commas(given if isinstance(given, str) else [*given] if isinstance(given, Iterable) else [given])
    try:
        shares = [
            round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)
            for text in cast(list[str], entries)
        ]
    except ValueError:
        shares = []
    if not 0 < len(shares) <= 20 or not all(0 < share < 1 for share in shares):
        raise ValueError("give up to 20 risks between 0 and 1, as in 0.05,0.1 or 5%,10%")
    return shares


class FigureSettings(Settings):
    thresholds: Annotated[tuple[float, ...], BeforeValidator(_shares)] = setting(
        (0.05, 0.1, 0.2), "Risks at which to give sensitivity and PPV, with commas.", "RISKS"
    )
    resamples: int = setting(500, "Of the patients, for the intervals.", "N", ge=20, le=10_000)


class ReportSettings(LabelSettings, RemoteSettings, FigureSettings):
    split: Literal["test", "validation", "all"] | None = setting(
        None, "Whose cases. [default: test in the cohort that the model was fitted on, else all]"
    )
    other_people: bool = setting(False, "These are other people, though some have the ids of training patients.")
    recalibrate: Path | None = setting(None, "Also write the model, recalibrated to these patients.", "DIR")


class FittedSettings(TargetSettings):
    risk: Path | None = setting(None, "A risk model, whose targets are then the default.", "DIR")
    student: Path | None = setting(None, "A served student's folder, for its prompt, evidence and calibration.", "DIR")


class ChatSettings(RecordSettings, ServerSettings, LinkSettings, FittedSettings):
    tools_by: Literal["auto", "model", "router"] = setting(
        "auto", "Who picks the tools. auto: the model, if it passes a short trial."
    )


class TraceSettings(LabelSettings, ReplicaSettings, LinkSettings, Sampling, FittedSettings):
    model: str
    limit: int | None = setting(None, "Stop after this many cases.", ge=1)
    evidence: Path | None = setting(None, "Reuse a run's links and choices.", "DIR")
    batch: Path | None = setting(None, "Write the model's requests here as batch files, and read its replies.", "DIR")
    calibration: Path | None = setting(None, "Calibrate on the validation cases of this run of the same model.", "RUN")
    score_only: bool = setting(False, "Give the probability, and write no reasoning.")
    without_graph: bool = setting(False, "Leave the graph and the atlas out, to see what they add.")
    style: Literal["auto"] | Style = setting("auto", "auto: prose from 6 billion parameters up.")
    hints: bool | None = setting(None, "Hint training cases. [default: under --protocol paper]")
    tool_calls: int | None = setting(None, "Tool calls a case. [default: 2; 4 with prose]", ge=0, le=20)
    precision: Precision = setting("auto", "The number type of an hf/ model.")

    @property
    def gives_hints(self) -> bool:
        """Unless told, only as published: a model that is told the outcome overstates its evidence to reach it."""
        return self.protocol == "paper" if self.hints is None else self.hints


class WalkSettings(Settings):
    """RDF2Vec's. A small graph gets more walks, since its nodes would else be seen too little."""

    dimensions: int = setting(200, "Of a vector.", ge=2, le=1024)
    walks: int | None = setting(None, "From each node. [default: 10, and up to 100 in a small graph]", ge=1, le=500)
    depth: int = setting(4, "Edges in a walk.", ge=1, le=16)
    epochs: int = Field(5, ge=1, le=100)
    seed: int = setting(0, "Draws the walks.", ge=0, lt=2**32)
