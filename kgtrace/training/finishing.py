"""Writes a student's folder: after training, or with its adapter merged into the base."""

import shutil
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from kgtrace.errors import InputError
from kgtrace.files.writing import drafting, replace_file
from kgtrace.llm.hub import forbid_hub_kernels, model_folder
from kgtrace.metrics.scores import TITLES
from kgtrace.risk.model import patient_hashes
from kgtrace.runs import write_document
from kgtrace.student.card import StudentCard
from kgtrace.student.folder import CARD_FILE, PATIENTS_FILE, Student
from kgtrace.tracing.shared import CHOICES_FILE
from kgtrace.training.teaching import Teaching


def finish(card: StudentCard, teaching: Teaching, tokenizer: Any, weights: Path, out: Path) -> None:
    shutil.copytree(weights, out, dirs_exist_ok=True)
    tokenizer.save_pretrained(out)
    shutil.copyfile(teaching.run / CHOICES_FILE, out / CHOICES_FILE)
    patients = {trace.patient_id for trace in (*teaching.training, *teaching.validation)}
    np.save(out / PATIENTS_FILE, np.sort(patient_hashes(patients)))
    _describe(card, out)


def merge_student(student: Student, out: Path) -> None:
    card = student.card
    if not card.has_adapter:
        raise InputError(f"{student.folder} holds whole weights already, and has no adapter to merge.")
    with drafting(out) as draft:
        forbid_hub_kernels()
        import transformers
        from peft import PeftModel

        transformers.logging.disable_progress_bar()
        # Added into sixteen-bit weights, much of an adapter would be rounded away.
        base = transformers.AutoModelForCausalLM.from_pretrained(model_folder(card.base), dtype="float32")
        PeftModel.from_pretrained(base, student.folder).merge_and_unload().save_pretrained(draft)
        transformers.AutoTokenizer.from_pretrained(student.folder).save_pretrained(draft)
        for name in (CHOICES_FILE, PATIENTS_FILE):
            shutil.copyfile(student.folder / name, draft / name)
        _describe(card.model_copy(update={"merged": True}), draft)


def _describe(card: StudentCard, folder: Path) -> None:
    """The card comes last: a folder that has it is whole."""
    folder.chmod(0o700)
    text = Path(__file__).with_name("model_card.md.jinja").read_text("utf-8")
    template = jinja2.Template(text, trim_blocks=True, undefined=jinja2.StrictUndefined)
    replace_file(folder / "README.md", [template.render(card=card, titles=TITLES), "\n"])
    write_document(folder / CARD_FILE, card)
