"""The commands that fit a risk model and predict with it."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from kgtrace.apps.cli.options import (
    Json,
    OptionalGraph,
    Patients,
    flags_of,
    given,
    print_json,
    print_result,
    without,
)
from kgtrace.settings import FitSettings, LabelSettings, PredictSettings


@flags_of(FitSettings)
def fit(
    patients: Patients,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the model.")],
    graph: OptionalGraph = None,
    json: Json = False,
    **settings: Any,
) -> None:
    """Fit a calibrated risk model with exact contributions."""
    from kgtrace.api import risk
    from kgtrace.apps.cli.tables import render_card
    from kgtrace.files.progress import note

    card = risk.fit(patients, graph, out, **given(settings))
    print_json(card.model_dump(mode="json", exclude={"definitions"})) if json else print_result(render_card(card))
    note(f"Use it with --risk {out}, in kgtrace predict or kgtrace trace.")


@flags_of(PredictSettings)
def predict(
    patients: Patients,
    risk: Annotated[Path, Option(metavar="DIR", help="The folder that `kgtrace fit` wrote.")],
    out: Annotated[Path, Option(metavar="FILE", help="A .csv, .tsv, .csv.gz, .parquet or .xlsx file.")],
    graph: OptionalGraph = None,
    **settings: Any,
) -> None:
    """Write each patient's risk of each target."""
    options = given(settings, patients=patients, risk=risk, graph=graph)
    from kgtrace.api.inputs import cohort_of
    from kgtrace.api.risk import predict, visits_to_predict
    from kgtrace.files.progress import note
    from kgtrace.files.table_formats import check_room, is_workbook
    from kgtrace.risk.predictions import check_predictions_file, write_predictions
    from kgtrace.risk.store import read_card

    check_predictions_file(out, options.values())
    if is_workbook(out):
        asked, card = PredictSettings.checked(given(settings)), read_card(risk.expanduser())
        cohort = cohort_of(patients, asked, card.visits, labels=False)
        check_room(out, len(visits_to_predict(cohort, asked.all_visits)) * len(card.targets))
        options = without(options, *LabelSettings.model_fields) | {"patients": cohort}
    risks = predict(**options)
    write_predictions(risks, out)
    note(f"Wrote {risks.height:,} risks to {out}.")
