"""Distilling a run's traces into a student."""

from pathlib import Path
from typing import Any

from kgtrace.agents.student.card import StudentCard
from kgtrace.errors import InputError
from kgtrace.settings import takes
from kgtrace.training.distilling import run_distillation
from kgtrace.training.recipe import Recipe, read_recipe


@takes(Recipe)
def distill(
    run: str | Path,
    out: str | Path,
    *,
    base: str | Path | None = None,
    recipe: str | Path | None = None,
    answers: str | Path | None = None,
    **options: Any,
) -> StudentCard | None:
    """Train a student into the folder `out`, or carry on there, and give its `student.json`.

    `answers` is another run on the same patients, from which it learns its probabilities.
    Options override the recipe. Under `accelerate launch`, every process but the first gives None.
    """
    settings = (read_recipe(recipe) if recipe else {}) | options | ({"base": str(base)} if base else {})
    if "base" not in settings:
        raise InputError(
            "Name the model to train with --base, such as HuggingFaceTB/SmolLM2-135M-Instruct, or a --recipe."
        )
    more = Path(answers).expanduser() if answers else None
    return run_distillation(Path(run).expanduser(), Recipe.checked(settings), Path(out).expanduser(), more)
