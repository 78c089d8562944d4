"""The commands that look at inputs: fetch and cohort."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kgtrace.apps.cli.options import (
    Json,
    Patients,
    flags_of,
    print_json,
    print_result,
)
from kgtrace.settings import LabelSettings, TargetSettings


def fetch(
    names: Annotated[
        list[str],
        Argument(metavar="NAME...", help="What to download: primekg, mondo, phecodes, epidemiology or mdiec."),
    ],
    to: Annotated[Path | None, Option(metavar="DIR", help="Where to put it. [default: the cache]")] = None,
    url: Annotated[str | None, Option(help="A mirror of the file, of a folder of files, or of mdiec's record.")] = None,
) -> None:
    """Download public data, check it, and print its path."""
    from kgtrace.files import downloads
    from kgtrace.files.progress import note

    def check(file: Path) -> object:
        from kgtrace.cohort.phecodes import read_phecode_file
        from kgtrace.graph.obo import read_obo
        from kgtrace.graph.published_files import read_published
        from kgtrace.graph.sssom import read_sssom

        if file.name.startswith("phecode"):
            return read_phecode_file(file)
        if file.name.endswith(".sssom.tsv"):
            return read_sssom(file)
        return read_obo(file) if file.suffix == ".obo" else read_published(file)

    for name, download in [(name, downloads.find_download(name)) for name in names]:
        note(f"{name}: {download.notice}")
        print(downloads.fetch(name, to, url, check))


@flags_of(TargetSettings, LabelSettings)
def cohort(
    patients: Patients,
    json: Json = False,
    **settings: Any,
) -> None:
    """Count a cohort's patients, visits, pairs and positives."""
    from kgtrace.apps.cli.tables import render_cohort
    from kgtrace.cohort.layouts import load_cohort

    summary = load_cohort(patients, **LabelSettings.among(settings)).summary(settings["targets"])
    if json:
        print_json(summary.model_dump())
    else:
        print_result(render_cohort(summary))
