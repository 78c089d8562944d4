"""The commands that answer questions: chat, web and mcp."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from kgtrace.apps.cli.options import (
    Json,
    ModelOption,
    OptionalGraph,
    flags_of,
    given,
    print_json,
    print_result,
    without,
)
from kgtrace.errors import InputError
from kgtrace.settings import ChatSettings

OptionalPatients = Annotated[
    Path | None, Argument(metavar="[PATIENTS]", help="A MIMIC folder, or a table of diagnoses.", show_default=False)
]


@flags_of(ChatSettings)
def chat(
    patients: OptionalPatients = None,
    graph: OptionalGraph = None,
    model: ModelOption = "none",
    patient: Annotated[str | None, Option(metavar="ID", help="Whom to ask about.")] = None,
    ask: Annotated[str | None, Option(metavar="QUESTION", help="Answer this, and stop.")] = None,
    json: Json = False,
    **settings: Any,
) -> None:
    """Ask about a patient's risk. With no arguments, it opens the demo."""
    options = without(given(**locals()), "patient", "ask", "json")
    if json and ask is None:
        raise InputError("--json needs a question. Pass it with --ask.")
    import asyncio

    from kgtrace.api.chat_service import running
    from kgtrace.api.demo.chat import DEMO_PATIENT, setup_or_demo
    from kgtrace.apps.cli.terminal import answer_with_progress, converse, render_answer

    setup = setup_or_demo(**options)
    if patient is not None:
        setup.resources.patient(patient)

    async def talk() -> bool:
        async with running(setup) as service:
            conversation = service.converse(DEMO_PATIENT if setup.is_demo and patient is None else patient)
            if ask is None:
                await converse(conversation, model)
                return True
            answer = await answer_with_progress(conversation, ask)
            print_json(answer.model_dump(mode="json")) if json else print_result(*render_answer(answer))
            return answer.outcome != "failed"

    if not asyncio.run(talk()):
        raise Exit(2)


@flags_of(ChatSettings)
def web(
    patients: OptionalPatients = None,
    graph: OptionalGraph = None,
    model: ModelOption = "none",
    run: Annotated[Path | None, Option("--run", metavar="RUN", help="A run whose traces to browse.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="On 127.0.0.1. 0 takes any that is free.")] = 8765,
    browser: Annotated[bool, Option("--browser/--no-browser", help="Open the page, when run in a terminal.")] = True,
    **settings: Any,
) -> None:
    """Serve the page for patients, the chat and a run's traces. With no arguments, it opens the demo."""
    options = without(given(**locals()), "run", "port", "browser")
    from kgtrace.api.demo.chat import demo_folder, setup_or_demo
    from kgtrace.apps.web.runs import RunIndex
    from kgtrace.apps.web.server import serve_page
    from kgtrace.files.ports import listen

    with listen(port) as listening:
        index = RunIndex(run) if run else None
        setup = None if run and not (patients or graph) else setup_or_demo(**options)
        serve_page(
            setup, index or (RunIndex(demo_folder() / "run") if setup and setup.is_demo else None), listening, browser
        )


@flags_of(ChatSettings, without=("student", "tools_by", "base_url"))
def mcp(
    graph: OptionalGraph = None,
    patients: OptionalPatients = None,
    share_patients: Annotated[
        bool, Option("--share-patients", help="Let the assistant read the cohort. It may send it to another machine.")
    ] = False,
    **settings: Any,
) -> None:
    """Offer the tools to an assistant, by MCP.

    It speaks over standard input and output.
    """
    options = without(given(**locals()), "share_patients", "patients")
    if share_patients and patients is None:
        raise InputError("--share-patients needs a cohort. Give PATIENTS too.")
    from kgtrace.api.chats import chat_setup
    from kgtrace.apps.mcp import serve_tools
    from kgtrace.files.progress import warn

    if not share_patients and (patients or settings["risk"]):
        warn(
            "Without --share-patients, the cohort and the risk model are not opened, and only graph tools are offered."
        )
    setup = chat_setup(patients, **options) if share_patients else chat_setup(None, **without(options, "risk"))
    serve_tools(setup.resources)
