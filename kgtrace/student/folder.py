"""A student's folder, and how a model's name leads to it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from kgtrace.errors import InputError
from kgtrace.files.cache import cache_folder, file_digest, text_digest
from kgtrace.files.progress import warn
from kgtrace.files.writing import replace_file
from kgtrace.llm.address import Address
from kgtrace.llm.interface import Model
from kgtrace.risk.model import patient_hashes
from kgtrace.runs import read_stored
from kgtrace.student import STUDENT_PROMPT_VERSION
from kgtrace.student.card import STUDENT_FORMAT, StudentCard, log_odds
from kgtrace.student.reader import PROBE, Reader

CARD_FILE, PATIENTS_FILE, TOKENIZER_FILE = "student.json", "patients.npy", "tokenizer.json"
# In log-odds. Sixteen-bit arithmetic stays well within this.
_DRIFT = 0.5


@dataclass(frozen=True)
class Student:
    folder: Path
    card: StudentCard

    @cached_property
    def digest(self) -> str:
        return file_digest(self.folder / CARD_FILE)

    @property
    def served_name(self) -> str:
        return f"{re.sub(r'[^A-Za-z0-9]+', '-', self.folder.resolve().name).strip('-') or 'student'}-{self.digest[:8]}"

    @cached_property
    def reader(self) -> Reader:
        from tokenizers import Tokenizer

        return Reader(Tokenizer.from_file(str(self.folder / TOKENIZER_FILE)), self.card.max_length)

    def count_trained_on(self, patient_ids: Iterable[str]) -> int:
        seen = np.load(self.folder / PATIENTS_FILE, allow_pickle=False)
        return int(np.isin(patient_hashes(set(patient_ids)), seen).sum())

    def announce(self) -> None:
        """Lets `vllm/<served_name>` find this folder on this machine, with no --student."""
        replace_file(_announcement(self.served_name), [str(self.folder.resolve())])

    async def check_in_effect(self, model: Model) -> None:
        """A server that runs the base, or other weights, answers as fluently as one that runs the student."""
        theirs, ours = (await model.probability(PROBE)).value, self.card.chosen.probe
        if theirs is None or abs(log_odds(theirs) - log_odds(ours)) > _DRIFT:
            warn(
                f"On a fixed question the model gives Yes {'nothing' if theirs is None else f'{theirs:.3f}'}, and the "
                f"student in {self.folder} gave it {ours:.3f}. These are other weights, or in a coarser number type, "
                "so the calibration may not hold."
            )


def load_student(folder: Path) -> Student:
    folder = folder.expanduser()
    if not (folder / CARD_FILE).is_file():
        raise InputError(
            f"{folder} holds no finished student. Give the folder that `kgtrace distill --out` wrote; "
            "if that was stopped, run it again."
        )
    card = read_stored((folder / CARD_FILE).read_bytes(), StudentCard, STUDENT_FORMAT, str(folder / CARD_FILE))
    if card.prompt_version != STUDENT_PROMPT_VERSION:
        raise InputError(
            f"The student in {folder} learnt prompt version {card.prompt_version}, and this kgtrace writes version "
            f"{STUDENT_PROMPT_VERSION}. Use kgtrace {card.versions.get('kgtrace')}, which made it, or distil it again."
        )
    weights = "adapter_model.safetensors" if card.has_adapter else "*.safetensors"
    for name in (PATIENTS_FILE, TOKENIZER_FILE, weights):
        if not any(folder.glob(name)):
            raise InputError(f"The student in {folder} has lost its {name}. Restore it, or distil it again.")
    return Student(folder, card)


def find_student(address: Address | None, given: Path | None) -> Student | None:
    """The one that was named, or that an `hf/` folder holds, or that `kgtrace serve` gave this name."""
    if address is None:
        if given:
            raise InputError(f"--student needs the model that runs it. Pass --model hf/{given}, or serve it.")
        return None
    if given:
        return load_student(given)
    if address.url is None:
        folder = Path(address.name).expanduser()
        return load_student(folder) if (folder / CARD_FILE).is_file() else None
    if not (file := _announcement(address.name)).is_file():
        return None
    folder = Path(file.read_text("utf-8"))
    if not (folder / CARD_FILE).is_file() or (student := load_student(folder)).served_name != address.name:
        raise InputError(f"The student {address.name} is no longer in {folder}. Give its folder with --student.")
    return student


def _announcement(name: str) -> Path:
    return cache_folder("students") / text_digest(name)
