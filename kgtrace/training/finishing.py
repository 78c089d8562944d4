"""Writes a student's folder: after training, or with its adapter merged into the base."""

import secrets
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from kgtrace.agents.student.card import STUDENT_FORMAT, StudentCard
from kgtrace.agents.student.folder import CARD_FILE, PATIENTS_FILE, Student
from kgtrace.errors import InputError
from kgtrace.files.private import Members, key_for, private_draft
from kgtrace.files.run_folder import write_document
from kgtrace.files.writing import drafting, replace_file
from kgtrace.llm.hub import forbid_hub_kernels, model_folder
from kgtrace.metrics.disclosure import FEWEST_PATIENTS
from kgtrace.metrics.scores import TITLES
from kgtrace.runs.shared import CHOICES_FILE, read_choices
from kgtrace.training.teaching import Teaching


def finish(card: StudentCard, teaching: Teaching, tokenizer: Any, weights: Path, out: Path) -> StudentCard:
    shutil.copytree(weights, out, dirs_exist_ok=True)
    tokenizer.save_pretrained(out)
    traces = teaching.seen
    codes: dict[object, set[str]] = defaultdict(set)
    for trace in traces:
        for found in (*trace.codes, *(trace.given.opening if trace.given else ())):
            codes[found.system, found.code].add(trace.patient_id)
    choices = read_choices(teaching.run)
    assert choices
    common = [link for link in choices.links if len(codes.get((link.system, link.code), ())) >= FEWEST_PATIENTS]
    write_document(out / CHOICES_FILE, choices.model_copy(update={"links": tuple(common)}))
    card = _with_private_part(card, Members.of(trace.patient_id for trace in traces), teaching.run)
    _describe(card, out)
    return card


def _with_private_part(card: StudentCard, members: Members, evidence: Path) -> StudentCard:
    name = f"student-{secrets.token_hex(12)}"
    key = key_for(name)
    with private_draft(name) as draft:
        np.save(draft / PATIENTS_FILE, members.stored(key))
        shutil.copyfile(evidence / CHOICES_FILE, draft / CHOICES_FILE)
    return card.model_copy(update={"private": name, "format": STUDENT_FORMAT})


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
        shutil.copyfile(student.folder / CHOICES_FILE, draft / CHOICES_FILE)
        if student.members and not card.private:
            card = _with_private_part(card, student.members, student.folder)
        _describe(card.model_copy(update={"merged": True}), draft)


def _describe(card: StudentCard, folder: Path) -> None:
    """The card is written last, so it marks the folder as complete."""
    folder.chmod(0o700)
    text = Path(__file__).with_name("model_card.md.jinja").read_text("utf-8")
    template = jinja2.Template(text, trim_blocks=True, undefined=jinja2.StrictUndefined)
    replace_file(folder / "README.md", [template.render(card=card, titles=TITLES), "\n"])
    write_document(folder / CARD_FILE, card)
