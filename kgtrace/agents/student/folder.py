"""A student's folder, and how a model's name leads to it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from kgtrace.agents.calibration import log_odds
from kgtrace.agents.student import STUDENT_PROMPT_VERSION
from kgtrace.agents.student.card import STUDENT_FORMAT, StudentCard
from kgtrace.agents.student.reader import PROBE, Reader
from kgtrace.cohort.cases import split_in
from kgtrace.cohort.cohort import Cohort
from kgtrace.errors import CallError, InputError, ModelError
from kgtrace.files.cache import cache_folder, file_digest, text_digest
from kgtrace.files.private import NO_PRIVATE_PART, Members, key_for, private_folder
from kgtrace.files.progress import warn
from kgtrace.files.run_folder import read_stored
from kgtrace.files.writing import replace_file
from kgtrace.llm.address import Address
from kgtrace.llm.interface import Abilities, Model

CARD_FILE, PATIENTS_FILE, TOKENIZER_FILE = "student.json", "patients.npy", "tokenizer.json"
# In log-odds. Sixteen-bit arithmetic stays well within this.
_DRIFT = 0.5


@dataclass(frozen=True)
class Student:
    """`members` are the patients that it has seen. They are None where its private part is not at hand."""

    folder: Path
    card: StudentCard
    members: Members | None = None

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

    @property
    def evidence_folder(self) -> Path:
        """Its own folder has the links of common codes alone."""
        private = private_folder(self.card.private or "")
        return private if self.card.private and private.is_dir() else self.folder

    def among(self, cohort: Cohort) -> "Student":
        """Without its private part, it still knows its own cohort, of which it may have seen all but the test split."""
        if self.members is not None:
            return self
        if cohort.digest != self.card.cohort:
            warn(NO_PRIVATE_PART.format("student"))
            return self
        ids, seed = cohort.index["patient_id"].unique(), self.card.split_seed
        seen = (p for p in ids if self.card.protocol == "paper" or split_in(cohort, seed, p) != "test")
        return replace(self, members=Members.of(seen))

    def has_seen(self, patient_id: str) -> bool:
        return bool(self.count_trained_on([patient_id]))

    def count_trained_on(self, patient_ids: Iterable[str]) -> int:
        return int(self.members.has(list(set(patient_ids))).sum()) if self.members else 0

    def announce(self) -> None:
        """Lets `vllm/<served_name>` find this folder on this machine, with no --student."""
        replace_file(_announcement(self.served_name), [str(self.folder.resolve())])

    async def check_in_effect(self, model: Model, abilities: Abilities) -> None:
        """A server that runs the base, or other weights, answers as fluently as one that runs the student."""
        if not abilities.logprobs:
            raise ModelError(
                f"This model gives no logprobs of Yes and No, which the student in {self.folder} needs. "
                "It may be another model. Serve the student with `kgtrace serve`."
            )
        theirs, ours = None, self.card.chosen.probe
        with suppress(CallError):
            theirs = (await model.probability(PROBE)).value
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
    if not 1 <= card.prompt_version <= STUDENT_PROMPT_VERSION:
        raise InputError(
            f"The student in {folder} learnt prompt version {card.prompt_version}, and this kgtrace writes version "
            f"{STUDENT_PROMPT_VERSION}. Use kgtrace {card.versions.get('kgtrace')}, which made it, or distil it again."
        )
    weights = "adapter_model.safetensors" if card.has_adapter else "*.safetensors"
    for name in (TOKENIZER_FILE, weights):
        if not any(folder.glob(name)):
            raise InputError(f"The student in {folder} has lost its {name}. Restore it, or distil it again.")
    return Student(folder, card, _members(folder, card))


def _members(folder: Path, card: StudentCard) -> Members | None:
    """Version 1 kept them in its own folder, under no key."""
    file = (private_folder(card.private) if card.private else folder) / PATIENTS_FILE
    if not file.is_file():
        return None
    try:
        stored = np.load(file, allow_pickle=False)
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{file} is damaged. Restore it, or distil the student again.") from error
    return Members.opened(stored, key_for(card.private)) if card.private else Members(stored)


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
