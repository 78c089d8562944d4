"""The commands that fit a risk model and predict with it."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from kgtrace.cli.options import (
    AllowRemote,
    Embedder,
    GraphOption,
    Json,
    Links,
    OptionalGraph,
    Patients,
    ProtocolOption,
    Scheduler,
    Seed,
    SplitSeed,
    Synonyms,
    Targets,
    TrainSize,
    ValidationSize,
    Xrefs,
    given,
    print_json,
    print_result,
)
from kgtrace.cli.records import reads_patients


@reads_patients(labels=True)
def fit(
    patients: Patients,
    graph: GraphOption,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the model.")],
    targets: Targets = None,
    protocol: ProtocolOption = "patient",
    split: Annotated[
        Literal["train", "validation", "test", "all"] | None,
        Option(help="Read these patients alone. [default: train, with validation for thresholds]"),
    ] = None,
    train_size: TrainSize = None,
    validation_size: ValidationSize = None,
    seed: Seed = 0,
    split_seed: SplitSeed = 0,
    xrefs: Xrefs = None,
    synonyms: Synonyms = None,
    links: Links = None,
    embedder: Embedder = None,
    allow_remote: AllowRemote = None,
    json: Json = False,
    **records: Any,
) -> None:
    """Fit a calibrated risk model with exact contributions."""
    options = given(**locals())
    del options["json"]
    from kgtrace.api import risk
    from kgtrace.cli.tables import render_card
    from kgtrace.files.progress import note

    card = risk.fit(**options)
    print_json(card.model_dump(mode="json", exclude={"definitions"})) if json else print_result(render_card(card))
    note(f"Use it with --risk {out}, in kgtrace predict or kgtrace trace.")


@reads_patients(labels=False)
def predict(
    patients: Patients,
    risk: Annotated[Path, Option(metavar="DIR", help="The folder that `kgtrace fit` wrote.")],
    out: Annotated[Path, Option(metavar="FILE.csv", help="Where to write the risks.")],
    graph: OptionalGraph = None,
    all_visits: Annotated[bool, Option("--all-visits", help="Every visit, and not each patient's last.")] = False,
    scheduler: Scheduler = None,
    allow_remote: AllowRemote = None,
    **records: Any,
) -> None:
    """Write each patient's risk of each target."""
    options = given(**locals())
    del options["out"]
    from kgtrace.api.risk import predict
    from kgtrace.files.progress import note
    from kgtrace.risk.predictions import check_replaceable, write_predictions

    check_replaceable(out)
    risks = predict(**options)
    write_predictions(risks, out)
    note(f"Wrote {risks.height:,} risks to {out}.")
