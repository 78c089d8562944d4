"""The commands that look at inputs: fetch, cohort and link."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kgtrace.cli.options import (
    AllowRemote,
    BaseUrl,
    DateOrderOption,
    Embedder,
    GraphOption,
    Json,
    ModelOption,
    Patients,
    ProtocolOption,
    SystemOption,
    Targets,
    given,
    print_json,
    print_result,
)


def fetch(
    names: Annotated[list[str], Argument(metavar="NAME...", help="What to download: primekg.")],
    to: Annotated[Path | None, Option(metavar="DIR", help="Where to put it. [default: the cache]")] = None,
    url: Annotated[str | None, Option(help="A mirror. The checksum still applies.")] = None,
) -> None:
    """Download public data, check it, and print its path."""
    from kgtrace.files import downloads
    from kgtrace.files.progress import note

    for name, download in [(name, downloads.find_download(name)) for name in names]:
        note(f"{name}: {download.size / 1e6:,.0f} MB. {download.terms}")
        print(downloads.fetch(name, to, url))


def cohort(
    patients: Patients,
    targets: Targets = None,
    system: SystemOption = None,
    date_order: DateOrderOption = None,
    json: Json = False,
) -> None:
    """Count a cohort's patients, visits, pairs and positives."""
    from kgtrace.cli.tables import render_cohort
    from kgtrace.cohort.layouts import load_cohort

    summary = load_cohort(patients, system=system, date_order=date_order).summary(targets)
    if json:
        print_json(summary.model_dump())
    else:
        print_result(render_cohort(summary))


def link(
    codes: Annotated[list[str], Argument(metavar="CODE...", help="Codes; or, without --system, phrases.")],
    graph: GraphOption,
    system: SystemOption = None,
    model: ModelOption = "none",
    protocol: ProtocolOption = "patient",
    embedder: Embedder = None,
    base_url: BaseUrl = None,
    allow_remote: AllowRemote = None,
    json: Json = False,
) -> None:
    """Find the graph's nodes for codes or phrases."""
    from kgtrace.api.toolbox import Toolbox
    from kgtrace.cli.tables import render_links

    options = given(protocol=protocol, embedder=embedder, base_url=base_url, allow_remote=allow_remote)
    with Toolbox(graph, model, **options) as toolbox:
        links = [toolbox.link(code, system) for code in codes]
    if json:
        print_json([found.model_dump() for found in links])
    else:
        print_result(render_links(links))
