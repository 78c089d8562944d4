"""Distillation from start to end. After any interruption, the same command resumes it."""

import math
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from kgtrace.agents.case_prompt import untuned_question
from kgtrace.agents.student import STUDENT_PROMPT_VERSION
from kgtrace.agents.student.card import Checkpoint, StudentCard
from kgtrace.agents.student.folder import CARD_FILE, load_student
from kgtrace.agents.student.reader import PROBE, REPLY_TOKENS, Reader
from kgtrace.errors import InputError
from kgtrace.evidence.subject import Topic
from kgtrace.files.cache import file_digest, text_digest
from kgtrace.files.drafts import clear_drafts
from kgtrace.files.folders import Folder, Layout
from kgtrace.files.modes import close_to_others, writing_privately
from kgtrace.files.progress import note, warn
from kgtrace.files.run_folder import RUN_FILE, RunInfo, begin_run, check_resumable
from kgtrace.llm.interface import Message
from kgtrace.metrics.disclosure import is_small
from kgtrace.runs.shared import CHOICES_FILE, read_choices
from kgtrace.schema import Record
from kgtrace.training.examples import Examples, make_examples
from kgtrace.training.finishing import finish
from kgtrace.training.recipe import Recipe
from kgtrace.training.teaching import Teaching, read_teaching, with_answers

if TYPE_CHECKING:
    from kgtrace.metrics.scores import Floats

WORK_FOLDER = "checkpoints"
_IN_WORK_FOLDER = ("checkpoint-[0-9]*", "best-[0-9]*", "progress.json", "README.md")
_LAYOUT = Layout(
    RUN_FILE,
    {RUN_FILE: RunInfo},
    state=(WORK_FOLDER,),
    results=("README.md", CHOICES_FILE, "*.safetensors", "adapter_config.json", "config.json", "tokenizer*.json"),
    alone=True,
)
_LIBRARIES = ("kgtrace", "trl", "peft", "torch", "transformers")


def run_distillation(run: Path, recipe: Recipe, out: Path, answers: Path | None = None) -> StudentCard | None:
    """None in every process of an `accelerate launch` but the first."""
    leads = os.environ.get("RANK", "0") == "0"
    # Nothing is written to a finished student, so its owner may have edited its README.
    if leads and not ((out / CARD_FILE).exists() and (out / RUN_FILE).exists()):
        _LAYOUT.check(out)
    teaching = read_teaching(run, recipe.train_size, recipe.validation_size, recipe.seed)
    if answers:
        teaching = with_answers(
            teaching, read_teaching(answers, recipe.train_size, recipe.validation_size, recipe.seed)
        )
    teaching.check_can_teach(needs_kept=recipe.examples in ("all", "kept"), only_kept=recipe.examples == "kept")
    info = _info(teaching, recipe)
    if check_resumable(out, info) and (out / CARD_FILE).exists():
        clear_drafts(out)
        note(f"{out} already holds this student.")
        return load_student(out).card if leads else None
    with ExitStack() as stack:
        return _train(teaching, recipe, info, out, stack.enter_context(_LAYOUT.opened(out)) if leads else None)


def _info(teaching: Teaching, recipe: Recipe) -> RunInfo:
    if not (teaching.run / CHOICES_FILE).is_file():
        raise InputError(
            f"{teaching.run} has lost its {CHOICES_FILE}, which a student needs. Restore it, or trace again."
        )
    traces = text_digest(*(text_digest(trace.model_dump_json()) for trace in teaching.seen))
    return RunInfo(
        settings={"command": "distill", **recipe.model_dump(mode="json")},
        inputs={
            "traces": traces,
            "evidence": file_digest(teaching.run / CHOICES_FILE),
            "prompts": str(STUDENT_PROMPT_VERSION),
        },
        sources=teaching.info.sources,
        versions={name: version(name) for name in _LIBRARIES},
    )


def _train(teaching: Teaching, recipe: Recipe, info: RunInfo, out: Path, held: Folder | None) -> StudentCard | None:
    """Only the first process has `held`, and writes the student."""
    from kgtrace.evidence.breakdown import chance
    from kgtrace.training.base import find_base
    from kgtrace.training.calibrating import calibrate
    from kgtrace.training.packing import Speller, pack

    base = find_base(recipe.base, recipe.method)
    style = teaching.usual_style if recipe.style == "auto" else recipe.style
    length = min(recipe.max_length, base.longest or recipe.max_length)
    reader = Reader(base.tokenizer.backend_tokenizer, length)
    examples = make_examples(
        teaching, recipe, style, reader.fitted, lambda text: reader.count(text) < REPLY_TOKENS[style]
    )
    counts = _counts(teaching, examples, recipe, length)
    speller = Speller(base.tokenizer, reader.plain)
    rows = pack(speller.training(examples), length)
    checking = pack([*speller.checking(examples.validation), [speller.question(PROBE)]], length)
    usual = list(map(speller.question, [*_untuned_questions(teaching, examples), PROBE]))
    as_usual = (
        pack([usual], length) if max(len(lesson.tokens) for lesson in usual) <= (base.longest or math.inf) else []
    )
    counts["tokens an epoch"] = sum(len(row["input_ids"]) for row in rows)
    base.check_memory(recipe.method, max(len(row["input_ids"]) for row in rows))
    if held:
        note("; ".join(f"{name}: {count:,}" for name, count in counts.items()).capitalize() + ".")
        begin_run(out, info)
        if (out / WORK_FOLDER).exists():
            close_to_others(out / WORK_FOLDER)

    from kgtrace.training.trainer import Validation, make_trainer, train

    def judge(odds: "Floats", step: int) -> Checkpoint:
        return calibrate(examples, odds[:-1], step, probe=chance(odds[-1]))

    with writing_privately():
        progress = train(
            make_trainer(base, recipe, rows, out / WORK_FOLDER), Validation(checking, as_usual, judge, recipe.checks)
        )
    if not held:
        return None
    assert progress.best
    of_run = {name: teaching.info.settings.get(name) for name in ("protocol", "split_seed")}
    card = StudentCard.model_validate(
        of_run
        | {
            "prompt_version": STUDENT_PROMPT_VERSION,
            "style": style,
            "base": base.name,
            "method": recipe.method,
            "parameters": base.parameters,
            "max_length": length,
            "explains": bool(examples.rationales),
            "without_graph": bool(teaching.info.settings.get("without_graph")),
            "reads_effects": bool(teaching.info.inputs.get("atlas")),
            "teacher": teaching.teacher,
            "sources": teaching.info.sources,
            "visits": teaching.info.settings,
            "pairs_seen": teaching.pairs_seen,
            "cohort": teaching.info.inputs["patients"],
            "counts": {name: count for name, count in counts.items() if not is_small(count)},
            "settings": recipe.model_dump(mode="json") | {"learning_rate": recipe.rate_for(base.parameters)},
            "chosen": progress.best,
            "untuned": progress.untuned,
            "losses": progress.losses,
            "training_seconds": progress.seconds,
            "versions": info.versions,
            "definitions": [teaching.targets[key] for key in examples.base_rates],
        }
    )
    with held.publishing(last=CARD_FILE) as draft:
        card = finish(card, teaching, base.tokenizer, out / WORK_FOLDER / f"best-{progress.best.step}", draft)
    _remove_checkpoints(out / WORK_FOLDER)
    if card.untuned and card.chosen.merit <= card.untuned.merit:
        warn(card.against_base)
    return card


def _untuned_questions(teaching: Teaching, examples: Examples) -> Iterator[list[Message]]:
    choices = read_choices(teaching.run)
    assert choices
    for view in (answer.view for answer in examples.validation):
        record = Record(events=(), visits=view.visits, age=view.age, sex=view.sex, at=view.at)
        topic = Topic(view.target, choices.targets[view.target.key])
        yield untuned_question(topic, record, replace(view, opening=()).evidence)


def _remove_checkpoints(work: Path) -> None:
    """The folder stays if someone has put a file of their own in it."""
    for path in [path for pattern in _IN_WORK_FOLDER for path in work.glob(pattern)]:
        if path.is_file() or path.is_symlink():
            path.unlink()
        elif path.name.partition("-")[2].isdecimal():
            shutil.rmtree(path)
    with suppress(OSError):
        work.rmdir()


def _counts(teaching: Teaching, examples: Examples, recipe: Recipe, length: int) -> dict[str, int]:
    if not (examples.answers and examples.validation):
        raise InputError(f"No example fits in {length} tokens beside the room for its reply. Raise --max-length.")
    if recipe.examples in ("all", "kept") and len({example.is_high for example in examples.rationales}) < 2:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in examples.counts.items())
        raise InputError(
            f"The rationales that are left are not of both classes ({reasons}). "
            "Trace more visits, or pass --examples answers."
        )
    return {
        "training pairs": teaching.pairs("train"),
        "validation pairs": teaching.pairs("validation"),
        "answers": len(examples.answers),
        "rationales": len(examples.rationales),
        "hinted rationales": sum(example.trace.hinted for example in examples.rationales),
        **examples.counts,
    }
