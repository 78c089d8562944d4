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
    """Train a small model, the student, on a run's traces. If `out` holds an unfinished training, it is resumed.

    Args:
        run: The folder of the teacher's run. It needs training and validation cases.
        out: The student's folder.
        base: The model to start from: a Hugging Face id, or a folder.
        recipe: A built-in recipe's name, or a YAML file of settings.
        answers: Another run on the same patients, from which the student learns its probabilities.
        **options: The flags of `kgtrace distill`. They override the recipe.

    Returns:
        The content of `student.json`. Under `accelerate launch`, every process but the first gets None.

    Example:
        >>> card = kgtrace.distill("run", "student", recipe="smollm2-cpu")  # doctest: +SKIP
    """
    settings = (read_recipe(recipe) if recipe else {}) | options | ({"base": str(base)} if base else {})
    if "base" not in settings:
        raise InputError(
            "Name the model to train with --base, such as HuggingFaceTB/SmolLM2-135M-Instruct, or a --recipe."
        )
    more = Path(answers).expanduser() if answers else None
    return run_distillation(Path(run).expanduser(), Recipe.checked(settings), Path(out).expanduser(), more)
