"""The commands that make and run a student: distill, export, merge and serve."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from kgtrace.apps.cli.options import (
    Json,
    flags_of,
    given,
    print_json,
    print_result,
)
from kgtrace.training.recipe import Recipe

Run = Annotated[Path, Argument(metavar="RUN", help="A teacher's run, with training and validation cases.")]
StudentFolder = Annotated[Path, Argument(metavar="DIR", help="The folder that `kgtrace distill` wrote.")]
Pairs = Annotated[int | None, Option(min=1, help="Draw this many of the run's training pairs. [default: all]")]
StyleOption = Annotated[
    Literal["auto", "choices", "prose"] | None,
    Option(help="Whether it writes sentences. [default: as its teacher did]"),
]


@flags_of(Recipe)
def distill(
    run: Run,
    out: Annotated[Path, Option(metavar="DIR", help="The student's folder. The same command resumes it.")],
    recipe: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Settings, such as paper-llama-400. Flags override them.")
    ] = None,
    answers: Annotated[
        Path | None,
        Option(metavar="RUN", help="Learn probabilities from this run, such as a risk model's on more cases."),
    ] = None,
    json: Json = False,
    **settings: Any,
) -> None:
    """Fine-tune a small model on a run's traces, and calibrate it."""
    from kgtrace.api import students
    from kgtrace.apps.cli.tables import render_student
    from kgtrace.files.progress import note

    if card := students.distill(run, out, recipe=recipe, answers=answers, **given(settings)):
        print_json(card.model_dump(mode="json", exclude={"definitions"})) if json else print_result(
            render_student(card)
        )
        note(f"Use it as --model hf/{out}, or with: kgtrace serve {out}")


def export(
    run: Run,
    out: Annotated[Path, Option(metavar="FILE.jsonl", help="A new file.")],
    style: StyleOption = None,
    train_size: Pairs = None,
    seed: Annotated[int, Option(help="Draws the pairs.")] = 0,
) -> None:
    """Write kept traces as chat JSON Lines, for another trainer.

    Only those of training patients are written.
    """
    from kgtrace.files.progress import note
    from kgtrace.files.writing import check_output
    from kgtrace.training.chat_export import export_chats
    from kgtrace.training.teaching import read_teaching

    check_output(out, [".jsonl", ".ndjson"])
    teaching = read_teaching(run, train_size, None, seed)
    counts = export_chats(teaching, teaching.usual_style if style is None or style == "auto" else style, out)
    note(f"Wrote {out}. {'; '.join(f'{name}: {count:,}' for name, count in counts.items()).capitalize()}.")


def merge(student: StudentFolder, out: Annotated[Path, Option(metavar="DIR", help="A new folder.")]) -> None:
    """Merge a student's adapter and its base into one model."""
    from kgtrace.agents.student.folder import load_student
    from kgtrace.files.progress import note
    from kgtrace.files.writing import check_output
    from kgtrace.training.finishing import merge_student

    check_output(out)
    merge_student(load_student(student), out)
    note(f"Use it as --model hf/{out}, or with: kgtrace serve {out}")


def serve(
    student: StudentFolder,
    more: Annotated[list[str] | None, Argument(metavar="[-- VLLM_FLAG...]", help="Passed on to vLLM.")] = None,
    port: Annotated[int, Option(min=1, max=65535, help="On 127.0.0.1.")] = 8000,
    vllm: Annotated[
        Path | None, Option(metavar="ENV", envvar="KGTRACE_VLLM", help="vLLM's environment. [default: on the PATH]")
    ] = None,
    json: Json = False,
) -> None:
    """Serve a student with vLLM, until Ctrl-C."""
    from kgtrace.agents.student.folder import load_student
    from kgtrace.files.progress import note
    from kgtrace.training.serving import find_vllm, serving

    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(load_student(student), find_vllm(vllm), port, more or ()) as served:
        note("It is healthy. Ctrl-C stops it. In Inspect, write --model-base-url for --base-url.")
        if json:
            print_json({"model": served.model, "base_url": served.base_url})
        else:
            print(f"--model {served.model} --base-url {served.base_url}")
        sys.stdout.flush()
        served.wait()
    note("vLLM has stopped.")
