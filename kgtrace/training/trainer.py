"""TRL's trainer over trees of tokens. It checks on validation cases, keeps the best weights, and resumes."""

import math
import os
import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from accelerate.utils import gather_object
from datasets import Dataset
from huggingface_hub import constants
from peft import LoraConfig
from transformers import PrinterCallback, TrainerCallback, set_seed
from trl.trainer.sft_config import SFTConfig
from trl.trainer.sft_trainer import SFTTrainer

from kgtrace.agents.student.card import STUDENT_FORMAT, Checkpoint, Scored
from kgtrace.errors import ModelError
from kgtrace.files.progress import note, progress_bar
from kgtrace.files.run_folder import read_stored, write_document
from kgtrace.files.writing import drafting
from kgtrace.llm.precision import uses_bfloat16
from kgtrace.metrics.scores import Floats
from kgtrace.schema import Frozen
from kgtrace.training.base import Base
from kgtrace.training.packing import collate, logprobs_of
from kgtrace.training.recipe import Recipe

Rows = Sequence[dict[str, Any]]
Judge = Callable[[Floats, int], Checkpoint]
SAVE_EVERY_SECONDS = 120.0
_PROGRESS_FILE, _WHOLE = "progress.json", "whole"


class Progress(Frozen):
    """What a killed training needs besides the trainer's own checkpoint. The best weights are in `best-<step>`."""

    format: int = STUDENT_FORMAT
    best: Checkpoint | None = None
    untuned: Scored | None = None
    losses: dict[int, float] = {}
    seconds: float = 0


class OneDeviceConfig(SFTConfig):
    @property
    def n_gpu(self) -> int:
        """A process trains on one GPU. Seeing several, transformers would multiply the batch and use DataParallel."""
        return min(int(super().n_gpu), 1)


class TreeTrainer(SFTTrainer):
    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        return -(logprobs_of(model, inputs) * inputs["weights"]).sum()


def make_trainer(base: Base, recipe: Recipe, rows: Rows, work: Path) -> TreeTrainer:
    on_gpu = torch.cuda.is_available()
    if (visible := torch.cuda.device_count()) > 1 and "RANK" not in os.environ:
        note(f"Training on the first of {visible} GPUs. To use them all, run it with `accelerate launch -m kgtrace`.")
    # TRL reports each training to the hub. The environment variable is read at import, which may be past.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    set_seed(recipe.seed)
    settings = OneDeviceConfig(
        output_dir=str(work),
        num_train_epochs=recipe.epochs,
        max_steps=recipe.max_steps or -1,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=recipe.visits_per_step,
        learning_rate=recipe.rate_for(base.parameters),
        warmup_steps=0.03,
        seed=recipe.seed,
        bf16=uses_bfloat16(),
        use_cpu=not on_gpu,
        activation_checkpointing=on_gpu,
        ddp_find_unused_parameters=False,
        # Examples were fitted to the length, and counted. TRL would cut them without a word.
        max_length=None,
        dataset_kwargs={"skip_prepare_dataset": True},
        remove_unused_columns=False,
        dataloader_pin_memory=on_gpu,
        save_strategy="no",
        save_total_limit=2,
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    adapter = LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules="all-linear", task_type="CAUSAL_LM")
    trainer = TreeTrainer(
        model=base.load(recipe.method),
        args=settings,
        data_collator=collate,
        train_dataset=Dataset.from_list(list(rows)),
        processing_class=base.tokenizer,
        peft_config=None if recipe.method == "full" else adapter,
    )
    # The loss is a sum over one tree, so the trainer is to average it over a step's trees.
    trainer.model_accepts_loss_kwargs = False
    trainer.remove_callback(PrinterCallback)
    return trainer


class Validation(NamedTuple):
    """`judge` is given the log-odds of Yes for the `questions`, and the step.

    The base is also asked them `as_usual`, in the prompt of a model that is no student.
    """

    questions: Rows
    as_usual: Rows
    judge: Judge
    checks: int


def train(trainer: TreeTrainer, validation: Validation) -> Progress:
    work = Path(trainer.args.output_dir or "")
    saved = sorted(
        (mark.parent for mark in work.glob(f"checkpoint-*/{_WHOLE}")), key=lambda f: int(f.name.split("-")[1])
    )
    leads = trainer.is_world_process_zero()
    if saved and leads:
        note(f"Carrying on from step {saved[-1].name.split('-')[1]}.")
    with progress_bar(shown=leads) as bar:
        watch = _Watch(trainer, work, validation, bar)
        trainer.add_callback(watch)
        try:
            trainer.train(resume_from_checkpoint=str(saved[-1]) if saved else None)
        except (torch.OutOfMemoryError, MemoryError) as error:
            raise ModelError("Training ran out of memory. Try --method qlora, or a lower --max-length.") from error
    return watch.progress


class _Watch(TrainerCallback):
    def __init__(self, trainer: TreeTrainer, work: Path, validation: Validation, bar: Any) -> None:
        self._trainer, self._work = trainer, work
        self._checking, self._as_usual, self._judge, self._checks = validation
        self._bar, self._file, self._leads = bar, work / _PROGRESS_FILE, trainer.is_world_process_zero()
        stored = self._file.read_bytes() if self._file.exists() else b"{}"
        self.progress = read_stored(stored, Progress, STUDENT_FORMAT, str(self._file))
        self._saved_at = time.monotonic()

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step == 0 and self.progress.untuned is None:
            tried = [self._judge(self._odds(rows), 0) for rows in (self._checking, self._as_usual) if rows]
            self._record(untuned=Scored.model_validate(dict(max(tried, key=lambda scored: scored.merit))))
        self._task = self._bar.add_task("Steps", total=state.max_steps, completed=state.global_step)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        step, steps = state.global_step, state.max_steps
        self._bar.update(self._task, completed=step)
        is_check = step in {math.ceil(steps * number / self._checks) for number in range(1, self._checks + 1)}
        if is_check and step not in self.progress.losses:
            self._check(step, steps)
        # Every process must save at the same step, so the first one's clock decides.
        due = gather_object([time.monotonic() - self._saved_at >= SAVE_EVERY_SECONDS])[0]
        control.should_save = step < steps and (due or is_check)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._trainer.accelerator.wait_for_everyone()
        self._record()
        if self._leads:
            (self._work / f"checkpoint-{state.global_step}" / _WHOLE).touch()
            if not self._bar.console.is_terminal:
                note(f"Step {state.global_step:,} of {state.max_steps:,}, after {self.progress.seconds / 60:.0f} min.")

    def _check(self, step: int, steps: int) -> None:
        checked, best = self._judge(self._odds(self._checking), step), self.progress.best
        better = best is None or checked.loss < best.loss
        if self._leads:
            auroc = f", AUROC {checked.scores['auroc']}" if "auroc" in checked.scores else ""
            note(f"Step {step:,} of {steps:,}: validation loss {checked.loss:.4f}{auroc}.")
            if better:
                shutil.rmtree(self._work / f"best-{step}", ignore_errors=True)
                with drafting(self._work / f"best-{step}") as draft:
                    self._trainer.accelerator.unwrap_model(self._trainer.model).save_pretrained(draft)
        self._record(best=checked if better else best, losses=self.progress.losses | {step: checked.loss})
        if self._leads and better and best:
            shutil.rmtree(self._work / f"best-{best.step}", ignore_errors=True)

    def _record(self, **changes: object) -> None:
        seconds, self._saved_at = self.progress.seconds + time.monotonic() - self._saved_at, time.monotonic()
        self.progress = self.progress.model_copy(update=changes | {"seconds": seconds})
        if self._leads:
            write_document(self._file, self.progress)

    def _odds(self, rows: Rows) -> Floats:
        accelerator, model = self._trainer.accelerator, self._trainer.model
        assert model is not None
        own = list(enumerate(rows))[accelerator.process_index :: accelerator.num_processes]
        task, found = self._bar.add_task("Validation", total=len(own)), []
        model.eval()
        for number, row in own:
            with torch.no_grad():
                tree = {name: value.to(accelerator.device) for name, value in collate([row]).items()}
                yes, no = logprobs_of(model, tree).view(-1, 2).T
            found.append((number, (yes - no).tolist()))
            self._bar.advance(task)
        model.train()
        self._bar.remove_task(task)
        return np.array([odds for _, some in sorted(gather_object(found)) for odds in some])
