"""The demo's language model: the student that docs/benchmarks.md scores. Its adapter ships with kgtrace."""

import shutil
from pathlib import Path

import numpy as np

from kgtrace.agents.student.card import StudentCard
from kgtrace.agents.student.folder import CARD_FILE, PATIENTS_FILE, load_student
from kgtrace.files.cache import cache_folder, cached, file_digest
from kgtrace.llm.hub import model_folder

SHIPPED = Path(__file__).with_name("adapter")


def demo_student() -> Path:
    """A whole student's folder in the cache: the shipped files, and the tokenizer of their base."""

    def build(folder: Path) -> None:
        base = model_folder(StudentCard.model_validate_json((SHIPPED / CARD_FILE).read_bytes()).base)
        for file in (*SHIPPED.iterdir(), *base.glob("tokenizer*.json")):
            shutil.copyfile(file, folder / file.name)
        # It has seen no synthetic patient.
        np.save(folder / PATIENTS_FILE, np.zeros(0, "<u8"))

    folder = cache_folder("demo") / f"student-{file_digest(SHIPPED / CARD_FILE)[:8]}"
    return cached(folder, build, lambda built: load_student(built).folder)
