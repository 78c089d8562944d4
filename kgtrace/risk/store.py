"""A risk model's folder: JSON and plain arrays, with checksums. Nothing in it is executed."""

import json
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from kgtrace.errors import InputError
from kgtrace.files.cache import SEAL, check_seal, file_digest, seal
from kgtrace.files.writing import drafting
from kgtrace.risk.card import RISK_FORMAT, Card
from kgtrace.risk.comorbidity import Comorbidities
from kgtrace.risk.descriptions import TIES, Descriptions
from kgtrace.risk.histories import TERMS
from kgtrace.risk.model import Fit, RiskModel
from kgtrace.risk.weights import Weights
from kgtrace.runs import read_stored, write_document

CARD_FILE, NAMES_FILE, ARRAYS_FILE = "model.json", "names.json", "arrays.npz"
_NESTED = {"weights": Weights, "comorbidities": Comorbidities}
_OF_MODEL = ("chronic", "trained_on", "validated_on")


def save_model(model: RiskModel, folder: Path) -> None:
    described, fits = model.descriptions, list(map(_flattened, model.fits))
    arrays: dict[str, Any] = {name: np.stack([fit[name] for fit in fits]) for name in fits[0]}
    arrays |= {name: getattr(model, name) for name in _OF_MODEL}
    names = {"terms": TERMS, "ties": TIES, "groups": model.group_names, "codes": described.codes}
    with drafting(folder) as draft:
        draft.mkdir(mode=0o700)
        write_document(draft / CARD_FILE, model.card)
        (draft / NAMES_FILE).write_text(json.dumps(names | {"memberships": described.groups}), "utf-8")
        np.savez_compressed(draft / ARRAYS_FILE, ties=described.ties, meanings=described.meanings, **arrays)
        seal(draft)


def _flattened(fit: Fit) -> dict[str, Any]:
    nested = {f"{part}.{name}": array for part in _NESTED for name, array in getattr(fit, part).__dict__.items()}
    return nested | {name: array for name, array in fit.__dict__.items() if name not in _NESTED}


def read_card(folder: Path) -> Card:
    if not (folder / CARD_FILE).is_file():
        raise InputError(f"{folder} holds no risk model. Give the folder that `kgtrace fit --out` wrote.")
    return read_stored((folder / CARD_FILE).read_bytes(), Card, RISK_FORMAT, str(folder / CARD_FILE))


def load_model(folder: Path) -> RiskModel:
    card = read_card(folder)
    try:
        check_seal(folder)
        names = json.loads((folder / NAMES_FILE).read_bytes())
        with np.load(folder / ARRAYS_FILE, allow_pickle=False) as file:
            arrays = dict(file)
        codes = [(system, code) for system, code in names["codes"]]
        described = Descriptions(codes, names["memberships"], arrays["ties"], arrays["meanings"])
        fits = [_fit(arrays, number) for number in range(len(arrays["thresholds"]))]
        return RiskModel(card, described, names["groups"], fits=fits, **{name: arrays[name] for name in _OF_MODEL})
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"The risk model in {folder} is damaged ({error}). Restore it, or fit it again.") from error


def _fit(arrays: dict[str, Any], number: int) -> Fit:
    parts = {
        part: kind(**{field.name: arrays[f"{part}.{field.name}"][number] for field in fields(kind)})
        for part, kind in _NESTED.items()
    }
    return Fit(**parts, **{field.name: arrays[field.name][number] for field in fields(Fit) if field.name not in parts})


def model_digest(folder: Path) -> str:
    return file_digest(folder / SEAL)
