"""Copies the student of `benchmarks.students` into the package, for the demo.

Usage: python -m scripts.ship_student STUDENT_FOLDER. Only a student of public data may be shipped.
"""

import shutil
import sys
from pathlib import Path

from safetensors.numpy import load_file, save_file

from kgtrace.agents.student.folder import CARD_FILE, load_student
from kgtrace.api.demo.student import SHIPPED
from kgtrace.files.run_folder import write_document
from kgtrace.runs.shared import CHOICES_FILE

WEIGHTS = "adapter_model.safetensors"

if __name__ == "__main__":
    student = load_student(Path(sys.argv[1]))
    SHIPPED.mkdir(exist_ok=True)
    halved = {name: weights.astype("float16") for name, weights in load_file(student.folder / WEIGHTS).items()}
    save_file(halved, SHIPPED / WEIGHTS, metadata={"format": "pt"})
    for name in ("adapter_config.json", CHOICES_FILE):
        shutil.copyfile(student.folder / name, SHIPPED / name)
    write_document(SHIPPED / CARD_FILE, student.card.model_copy(update={"private": None}))
